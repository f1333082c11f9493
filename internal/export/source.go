package export

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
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

// renamePackage changes the package's name, in its comment too.
func (s *source) renamePackage(name string) error {
	opening := "// Package " + s.Name.Name
	if s.Doc == nil || !strings.HasPrefix(s.Doc.List[0].Text, opening) {
		return errors.New("it has no package comment")
	}
	s.replace(s.Doc.Pos(), s.Doc.Pos()+token.Pos(len(opening)), "// Package "+name)
	s.replace(s.Name.Pos(), s.Name.End(), name)
	return nil
}

// renameFunctions gives the file's functions new names, in their comments and calls too.
// It fails if one would be left for other packages to call.
func (s *source) renameFunctions(names map[string]string) error {
	rename := func(name *ast.Ident) {
		if to := names[name.Name]; to != "" && s.function(name.Name) != nil {
			s.replace(name.Pos(), name.End(), to)
		}
	}
	for n := range ast.Preorder(s.File) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv != nil || !n.Name.IsExported() {
				continue
			}
			if names[n.Name.Name] == "" {
				return fmt.Errorf("its function %s is not one that an adapter has", n.Name)
			}
			rename(n.Name)
			if opening := "// " + n.Name.Name; n.Doc != nil && strings.HasPrefix(n.Doc.List[0].Text, opening) {
				s.replace(n.Doc.Pos(), n.Doc.Pos()+token.Pos(len(opening)), "// "+names[n.Name.Name])
			}
		case *ast.CallExpr:
			called := n.Fun
			if generic, ok := called.(*ast.IndexExpr); ok {
				called = generic.X
			}
			if name, ok := called.(*ast.Ident); ok {
				rename(name)
			}
		}
	}
	return nil
}

// dropUnused removes the functions that neither used nor the rest of the file leads to, and
// the imports that only they needed. It adds to used.
func (s *source) dropUnused(used map[string]bool) {
	kept := &ast.File{Name: s.Name}
	unused := slices.Clone(s.Decls)
	for before := -1; before != len(kept.Decls); {
		before = len(kept.Decls)
		unused = slices.DeleteFunc(unused, func(decl ast.Decl) bool {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.Name != "init" && !used[f.Name.Name] {
				return false
			}
			addNames(used, decl)
			kept.Decls = append(kept.Decls, decl)
			return true
		})
	}
	for _, decl := range unused {
		from := decl.Pos()
		if f, ok := decl.(*ast.FuncDecl); ok && f.Doc != nil {
			from = f.Doc.Pos()
		}
		s.replace(from, decl.End(), "")
	}

	before, after := emit.Qualifiers(s.File), emit.Qualifiers(kept)
	for _, spec := range s.Imports {
		name := path.Base(importPath(spec))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if before[name] && !after[name] {
			s.replace(spec.Pos(), spec.End()+1, "")
		}
	}
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return path
}

// moveImports gives each import the path that move returns for it.
func (s *source) moveImports(move func(path string) string) {
	for _, spec := range s.Imports {
		s.replace(spec.Path.Pos(), spec.Path.End(), strconv.Quote(move(importPath(spec))))
	}
}

// stamp marks the file as generated, and sets its language version. That overrules an older
// go line in its module, under which a loop's variables would be shared between its turns.
func (s *source) stamp(version string) {
	text := "//go:build go" + version + "\n\n"
	if !ast.IsGenerated(s.File) {
		text += emit.Header + "\n"
	}
	s.replace(s.FileStart, s.FileStart, text)
}

// ignored reports whether the file is kept out of every build.
func (s *source) ignored() bool {
	return slices.ContainsFunc(s.Comments, func(g *ast.CommentGroup) bool {
		return g.Pos() < s.Package && g.List[0].Text == "//go:build ignore"
	})
}
