package revision

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Declaration is a type, function or variable at the top level of a package.
type Declaration struct {
	Dir, Name string
	IsType    bool
	// ImportPath is that of its package. It is set only for a declaration of the work tree.
	ImportPath string

	isAlias bool
	// parts has, for each field of a struct, its name and its tag. Any other declaration is one part.
	parts [][2]string
}

// Has reports whether the checkout has a declaration of the work tree in the same folder, under
// any build tags.
func (c *Checkout) Has(d Declaration) bool {
	own, inRepository := c.Counterpart(d.Dir)
	return inRepository && slices.ContainsFunc(declarations(own), d.sameName)
}

func (d Declaration) sameName(other Declaration) bool {
	return d.Name == other.Name && d.IsType == other.IsType
}

// Predecessors returns what a declaration of the work tree may have been in the checkout, which
// lacks it: those that have gone from their folders since, and have its name, or else resemble
// it. If there are none, it is new, unless the error says why that can't be told.
func (c *Checkout) Predecessors(d Declaration) ([]Declaration, error) {
	gone, imported, err := c.removed(d)
	if err != nil {
		return nil, err
	}
	now := slices.DeleteFunc(declarations(d.Dir), func(other Declaration) bool { return !d.sameName(other) })
	resembles := func(old Declaration) bool { return slices.ContainsFunc(now, old.resembles) }
	for _, matches := range []func(Declaration) bool{
		func(old Declaration) bool { return d.sameName(old) && resembles(old) },
		d.sameName,
		resembles,
	} {
		if found := slices.DeleteFunc(slices.Clone(gone), func(old Declaration) bool { return !matches(old) }); len(found) > 0 {
			return found, nil
		}
	}
	if imported != "" {
		return nil, Errorf("cannot tell whether %s is new: %s uses %s, and the work tree no longer does", d.Name, c.Name, imported)
	}
	if len(c.lost) > 0 {
		return nil, Errorf("cannot tell whether %s has %s: %s", c.Name, d.Name, c.absentHint())
	}
	return nil, nil
}

// resembles reports whether two declarations are the same but for their names, or are structs that
// share at least two fields and half of the smaller one's.
func (d Declaration) resembles(other Declaration) bool {
	shared := 0
	for _, part := range d.parts {
		if slices.ContainsFunc(other.parts, func(o [2]string) bool { return o[0] == part[0] || o[1] == part[1] && o[1] != "" }) {
			shared++
		}
	}
	if d.IsType != other.IsType || shared < 2 {
		return d.IsType == other.IsType && len(d.parts) > 0 && slices.Equal(d.parts, other.parts)
	}
	return 2*shared >= min(len(d.parts), len(other.parts)) && 4*shared >= max(len(d.parts), len(other.parts))
}

// removed returns the checkout's declarations that the work tree no longer has in the same folder.
// One that has become an alias, or a wrapper around the package of d, counts too. If a file no
// longer uses another package's type that has the name of d, imported names that.
func (c *Checkout) removed(d Declaration) (gone []Declaration, imported string, err error) {
	reference := regexp.MustCompile(`\b[a-z]\w*\.` + regexp.QuoteMeta(d.Name) + `\b`)
	changed := map[string]bool{}
	err = filepath.WalkDir(c.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !isSource(entry) || IsVendored(c.Shown(path)) {
			return err
		}
		below, _ := within(c.root, path)
		was, _ := os.ReadFile(path) // a file that can't be read declares nothing
		is, _ := os.ReadFile(filepath.Join(c.top, below))
		if bytes.Equal(was, is) {
			return nil
		}
		if used := importedName(was, reference); d.IsType && used != "" && used != importedName(is, reference) {
			imported = used
		}
		changed[filepath.Dir(below)] = changed[filepath.Dir(below)] || bytes.Contains(is, []byte(strconv.Quote(d.ImportPath)))
		return nil
	})
	for _, dir := range slices.Sorted(maps.Keys(changed)) {
		now, usesD := declarations(filepath.Join(c.top, dir)), changed[dir]
		for _, old := range declarations(filepath.Join(c.root, dir)) {
			stays := slices.ContainsFunc(now, func(current Declaration) bool {
				return current.sameName(old) && !current.isAlias && (!usesD || current.resembles(old))
			})
			known := slices.ContainsFunc(gone, func(other Declaration) bool { return other.Dir == old.Dir && other.sameName(old) })
			if !stays && !known && !old.isAlias {
				gone = append(gone, old)
			}
		}
	}
	return gone, imported, err
}

// importedName returns the import path and name of what reference finds in a file, or "".
func importedName(text []byte, reference *regexp.Regexp) string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly)
	for _, match := range reference.FindAll(text, -1) {
		qualifier, name, _ := strings.Cut(string(match), ".")
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); spec.Name.String() == qualifier || strings.Contains(path+"/", "/"+qualifier+"/") {
				return path + "." + name
			}
		}
	}
	return ""
}

func source(n ast.Node) string {
	var text strings.Builder
	_ = printer.Fprint(&text, token.NewFileSet(), n) // it fails only if the writer does
	return text.String()
}

func isSource(entry fs.DirEntry) bool {
	return !entry.IsDir() && strings.HasSuffix(entry.Name(), ".go") && !strings.HasSuffix(entry.Name(), "_test.go")
}

// declarations returns those of a folder, which need not exist.
func declarations(dir string) []Declaration {
	var all []Declaration
	entries, _ := os.ReadDir(dir)
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isSource(e) }) {
		// A file with a syntax error still gives what could be parsed.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if file == nil {
			continue
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.TypeSpec:
				all = append(all, Declaration{Dir: dir, Name: n.Name.Name, IsType: true, isAlias: n.Assign.IsValid(), parts: parts(n.Type)})
			case *ast.FuncDecl:
				if n.Recv == nil && n.Body != nil {
					all = append(all, Declaration{Dir: dir, Name: n.Name.Name, parts: [][2]string{{source(n.Body)}}})
				}
			case *ast.ValueSpec:
				for i, name := range n.Names {
					all = append(all, Declaration{Dir: dir, Name: name.Name})
					if i < len(n.Values) {
						all[len(all)-1].parts = [][2]string{{source(n.Values[i])}}
					}
				}
			}
			return false
		})
	}
	return all
}

func parts(t ast.Expr) [][2]string {
	s, isStruct := t.(*ast.StructType)
	if !isStruct {
		return [][2]string{{source(t)}}
	}
	var all [][2]string
	for _, f := range s.Fields.List {
		tag := ""
		if f.Tag != nil {
			tag = f.Tag.Value
		}
		if f.Names == nil {
			all = append(all, [2]string{source(f.Type), tag})
		}
		for _, name := range f.Names {
			all = append(all, [2]string{name.Name, tag})
		}
	}
	return all
}
