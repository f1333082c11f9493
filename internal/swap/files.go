package swap

import (
	"bytes"
	"cmp"
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/imports"

	"serbench/internal/calls"
	"serbench/internal/input/gotype"
	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/worker/protocol"
)

const standardJSON = "encoding/json"

// The names of encoding/json that the added package can have. The first are passed to the library.
func swappedNames() []string {
	return strings.Fields("Marshal MarshalIndent Unmarshal NewEncoder NewDecoder Encoder Decoder")
}

func aliasedTypes() []string {
	return strings.Fields("Delim InvalidUTF8Error InvalidUnmarshalError Marshaler MarshalerError Number RawMessage SyntaxError Token " +
		"UnmarshalFieldError UnmarshalTypeError Unmarshaler UnsupportedTypeError UnsupportedValueError")
}

// forwardedFunctions holds the parameters and results of those that stay with encoding/json.
func forwardedFunctions() map[string]string {
	return map[string]string{
		"Compact":    "(dst *bytes.Buffer, src []byte) error { return json.Compact(dst, src) }",
		"HTMLEscape": "(dst *bytes.Buffer, src []byte) { json.HTMLEscape(dst, src) }",
		"Indent":     "(dst *bytes.Buffer, src []byte, prefix, indent string) error {\nreturn json.Indent(dst, src, prefix, indent)\n}",
		"Valid":      "(data []byte) bool { return json.Valid(data) }",
	}
}

// A rewrite is the part of the patch that is the same for every target: the module's files, with their
// imports pointed at the added package.
type rewrite struct {
	dir, path string // of that package
	edited    map[string][]byte
	// inPlace has the same files with every line where it was, so that the checks report true positions.
	inPlace map[string][]byte
	names   map[string]bool // those that the files use
	// keepsStreams says why Encoders and Decoders stay those of encoding/json, or is "".
	keepsStreams string
	makesStream  string // the same, should a changed file name their types
	stays        []result.NotChecked
}

func newRewrite(m *module.Module) (*rewrite, error) {
	i := slices.IndexFunc(m.Packages, func(p *packages.Package) bool { return p.Module.Dir == m.Root })
	if i < 0 {
		return nil, &module.Error{Reason: "swap changes one module, so run it in that module's folder, on packages of it that compile"}
	}
	r := &rewrite{edited: map[string][]byte{}, inPlace: map[string][]byte{}, names: map[string]bool{}}
	for folder := "internal"; ; folder += "/swapped" {
		r.dir, r.path = filepath.Join(m.Root, filepath.FromSlash(folder), "json"), m.Packages[i].Module.Path+"/"+folder+"/json"
		if source, err := os.ReadFile(filepath.Join(r.dir, "shadow.go")); err == nil && bytes.Contains(source, []byte("func StartShadow(")) {
			return nil, &module.Error{Reason: m.Shown(r.dir) + " is from an earlier swap; to try another library, revert that patch first"}
		}
		if _, err := os.Stat(r.dir); err != nil {
			break
		}
	}
	for _, p := range m.Packages {
		names, err := filepath.Glob(filepath.Join(escapeGlob(p.Dir), "*.go"))
		for _, name := range names {
			err = errors.Join(err, r.add(m, p, name))
		}
		if err != nil {
			return nil, err
		}
		r.keepsStreams = cmp.Or(r.keepsStreams, sharesStreams(m, p))
	}
	if r.names["Encoder"] || r.names["Decoder"] {
		r.keepsStreams = cmp.Or(r.keepsStreams, r.makesStream)
	}
	return r, nil
}

func escapeGlob(dir string) string { return regexp.MustCompile(`[\[*?]`).ReplaceAllString(dir, "[$0]") }

// add rewrites a file if it encodes or decodes with encoding/json, and if it can.
func (r *rewrite) add(m *module.Module, p *packages.Package, name string) error {
	source, err := os.ReadFile(name)
	if err != nil || !bytes.Contains(source, []byte(standardJSON)) {
		return err
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, parser.ParseComments)
	if err != nil {
		return nil //nolint:nilerr // it is in no build that works
	}
	i := slices.IndexFunc(file.Imports, func(spec *ast.ImportSpec) bool { return strings.Trim(spec.Path.Value, "\"`") == standardJSON })
	if i < 0 {
		return nil
	}
	used := namesUsed(file, file.Imports[i])
	isKnown := func(name string) bool {
		return slices.Contains(swappedNames(), name) || slices.Contains(aliasedTypes(), name) || forwardedFunctions()[name] != ""
	}
	why := ""
	switch link, _ := os.Readlink(name); {
	case file.Imports[i].Name.String() == ".":
		why = "it imports encoding/json with a dot"
	case !slices.ContainsFunc(used, func(name string) bool { return slices.Contains(swappedNames(), name) }):
		return nil
	case p.Module.Dir != m.Root:
		why = "it is in another module"
	case link != "":
		why = "it is a symbolic link"
	case ast.IsGenerated(file):
		why = "it is generated"
	case !slices.Contains(p.GoFiles, name) && !strings.HasSuffix(name, "_test.go"):
		why = "build tags leave it out, so it could not be checked"
	case slices.ContainsFunc(used, func(name string) bool { return !isKnown(name) }):
		why = "it uses a part of encoding/json that the added package lacks"
	}
	if position := m.Position(fset.Position(file.Imports[i].Pos())); why != "" {
		r.stays = append(r.stays, result.NotChecked{Position: position, Reason: "this file is not changed, because " + why})
		if slices.Contains(used, "Encoder") || slices.Contains(used, "Decoder") {
			r.keepsStreams = position + " names their types, and is not changed"
		} else if slices.Contains(used, "NewEncoder") || slices.Contains(used, "NewDecoder") {
			r.makesStream = position + " makes one, and is not changed"
		}
		return nil
	}
	for _, name := range used {
		r.names[name] = true
	}
	literal := file.Imports[i].Path
	r.inPlace[name] = slices.Concat(source[:fset.Position(literal.Pos()).Offset], []byte(strconv.Quote(r.path)), source[fset.Position(literal.End()).Offset:])
	r.edited[name], err = withImport(source, file.Imports[i].Name, r.path)
	return err
}

// namesUsed returns the names that a file takes from an import.
func namesUsed(file *ast.File, spec *ast.ImportSpec) (names []string) {
	qualifier := "json"
	if spec.Name != nil {
		qualifier = spec.Name.Name
	}
	for n := range ast.Preorder(file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && x.Name == qualifier && x.Obj == nil { // and not a variable of that name
				names = append(names, selector.Sel.Name)
			}
		}
	}
	return names
}

// withImport returns a file that imports path in place of encoding/json. Only its imports are formatted.
func withImport(source []byte, name *ast.Ident, path string) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	start, end := fset.Position(file.Decls[0].Pos()).Offset, fset.Position(file.Decls[len(file.Decls)-1].End()).Offset
	const clause = "package p\n\n"
	if file, err = parser.ParseFile(fset, "", clause+string(source[start:end]), parser.ParseComments); err != nil {
		return nil, err
	}
	alias := strings.TrimPrefix(name.String(), "<nil>")
	astutil.AddNamedImport(fset, file, alias, path)
	astutil.DeleteNamedImport(fset, file, alias, standardJSON)
	var text bytes.Buffer
	if err := format.Node(&text, fset, file); err != nil {
		return nil, err
	}
	grouped, err := imports.Process("", text.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	grouped = bytes.TrimSpace(bytes.TrimPrefix(grouped, []byte(clause)))
	if bytes.Contains(source[:end], []byte("\r\n")) {
		grouped = bytes.ReplaceAll(grouped, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(source[:start], grouped, source[end:]), err
}

var streamType = regexp.MustCompile(`encoding/json\.(En|De)coder\b`)

// sharesStreams says where a package exchanges an Encoder or a Decoder with code that the patch does not
// reach, or returns "". The added package's own types would not fit there.
func sharesStreams(m *module.Module, p *packages.Package) string {
	var places []string
	mentions := func(o types.Object) bool {
		return o != nil && o.Pkg() != nil && streamType.MatchString(o.Type().String())
	}
	for ident, o := range p.TypesInfo.Uses {
		isPatched := func(p *packages.Package) bool { return p.Types == o.Pkg() && p.Module.Dir == m.Root }
		if mentions(o) && o.Pkg().Path() != standardJSON && !slices.ContainsFunc(m.Packages, isPatched) {
			places = append(places, m.Position(p.Fset.Position(ident.Pos()))+" shares one with another package")
		}
	}
	here, _ := os.Getwd()
	isWholeModule := slices.Contains(m.Patterns, "./...") && here == m.Root && len(m.Coverage().Skipped) == 0
	for ident, o := range p.TypesInfo.Defs {
		if mentions(o) && o.Exported() && p.Name != "main" && (gotype.CanImport("", p.PkgPath) || !isWholeModule) {
			places = append(places, m.Position(p.Fset.Position(ident.Pos()))+" exports one to code that is not changed")
		}
	}
	if places == nil {
		return ""
	}
	return slices.Min(places)
}

// reaches reports whether the patch passes a use of encoding/json on to the library.
func (r *rewrite) reaches(u calls.Use) bool {
	return !u.InDependency && r.edited[u.Library.Filename] != nil && (r.keepsStreams == "" || !u.Features.IsStream() || slices.Contains(u.Features, protocol.Indenting))
}
