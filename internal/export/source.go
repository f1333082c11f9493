package export

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/emit"
)

// A source is a Go file being changed. Its syntax tree says where each change goes, and
// the changes are made to the text, which keeps every comment in its place.
type source struct {
	*ast.File
	text  []byte
	fset  *token.FileSet
	edits []edit
}

type edit struct {
	from, to int
	text     string
}

func parse(name string, text []byte) (*source, error) {
	s := &source{text: text, fset: token.NewFileSet()}
	var err error
	s.File, err = parser.ParseFile(s.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	return s, err
}

// rewrite returns text as change leaves it, formatted.
func rewrite(name string, text []byte, change func(*source) error) ([]byte, error) {
	s, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	if err := change(s); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out []byte
	copied := 0
	for _, e := range s.edits {
		out = append(out, text[copied:e.from]...)
		out = append(out, e.text...)
		copied = e.to
	}
	return format.Source(append(out, text[copied:]...))
}

func (s *source) replace(from, to token.Pos, text string) {
	s.edits = append(s.edits, edit{s.fset.Position(from).Offset, s.fset.Position(to).Offset, text})
}

func (s *source) function(name string) *ast.FuncDecl {
	for _, decl := range s.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.Name == name {
			return f
		}
	}
	return nil
}

// renamePackage changes the package's name, in its comment too, and marks the file as generated.
func (s *source) renamePackage(name string) error {
	opening := "// Package " + s.Name.Name
	if s.Doc == nil || !strings.HasPrefix(s.Doc.List[0].Text, opening) {
		return errors.New("it has no package comment")
	}
	s.replace(s.Doc.Pos(), s.Doc.Pos()+token.Pos(len(opening)), emit.Header+"\n// Package "+name)
	s.replace(s.Name.Pos(), s.Name.End(), name)
	return nil
}

// instantiate puts the type concrete in place of the type parameter T, throughout.
func (s *source) instantiate(concrete string) error {
	generic := map[string]bool{}
	declare := func(name *ast.Ident, params *ast.FieldList) {
		if params.NumFields() == 1 && params.List[0].Names[0].Name == "T" {
			generic[name.Name] = true
			s.replace(params.Pos(), params.End(), "")
		}
	}
	for n := range ast.Preorder(s.File) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			declare(n.Name, n.Type.TypeParams)
		case *ast.TypeSpec:
			declare(n.Name, n.TypeParams)
		}
	}
	if !generic["Marshal"] || !generic["Unmarshal"] {
		return errors.New("it has no Marshal[T any] and Unmarshal[T any]")
	}

	ast.Inspect(s.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			return len(n.Names) != 1 || n.Names[0].Name != "T" // the parameter's own declaration
		case *ast.IndexExpr:
			if name, ok := n.X.(*ast.Ident); ok && generic[name.Name] {
				s.replace(n.Lbrack, n.End(), "")
				return false
			}
		case *ast.Ident:
			if n.Name == "T" {
				s.replace(n.Pos(), n.End(), concrete)
			}
		}
		return true
	})
	return nil
}

// copyInput makes the decoders work on a copy of their bytes.
func (s *source) copyInput() error {
	if s.function("Unmarshal") == nil {
		return errors.New("it has no function Unmarshal")
	}
	for _, name := range []string{"Unmarshal", "UnmarshalBatch"} {
		f := s.function(name)
		if f == nil {
			continue // a generic adapter has none for a batch
		}
		if f.Type.Params.NumFields() == 0 || len(f.Type.Params.List[0].Names) == 0 {
			return fmt.Errorf("its %s has no named parameter", name)
		}
		data, start := f.Type.Params.List[0].Names[0].Name, f.Body.Lbrace+1
		s.replace(start, start, fmt.Sprintf("\n%s = append([]byte(nil), %[1]s...) // the library keeps or overwrites what it is given\n", data))
	}
	return nil
}

// moveImports gives each import the path that move returns for it, and returns those.
func (s *source) moveImports(move func(path string) string) []string {
	var paths []string
	for _, spec := range s.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		path = move(path)
		s.replace(spec.Path.Pos(), spec.Path.End(), strconv.Quote(path))
		paths = append(paths, path)
	}
	return paths
}

// ignored reports whether the file is kept out of every build.
func (s *source) ignored() bool {
	return slices.ContainsFunc(s.Comments, func(g *ast.CommentGroup) bool {
		return g.Pos() < s.Package && g.List[0].Text == "//go:build ignore"
	})
}
