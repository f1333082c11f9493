package gotype

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/gotool"
)

// noteMethods records which packages the marshaling methods of one of the user's types call, directly or
// through other functions of their package.
func (l *Loader) noteMethods(t *types.Named) {
	p, isListed := l.listed[t.Obj().Pkg().Path()]
	if !isListed || !l.scratch.Editable(p.Dir) {
		return
	}
	for method := range t.Origin().Methods() {
		if !strings.HasPrefix(method.Name(), "Marshal") && !strings.HasPrefix(method.Name(), "Unmarshal") {
			continue
		}
		if l.functions[p.ImportPath] == nil {
			l.functions[p.ImportPath] = readFunctions(p)
		}
		name := t.Obj().Name() + "." + method.Name()
		for _, path := range l.functions[p.ImportPath].calledBy(name, map[string]bool{}) {
			l.Delegating[path] = cmp.Or(l.Delegating[path], name)
		}
	}
}

// functions holds what each function of a package calls. A method is named as in Type.Method.
type functions map[string]callees

type callees struct{ packages, names []string }

// calledBy returns the import paths of the packages whose functions a function leads to. It goes by names
// alone, so a call of a method counts for every method of that name.
func (all functions) calledBy(name string, seen map[string]bool) []string {
	if seen[name] {
		return nil
	}
	seen[name] = true
	paths := slices.Clone(all[name].packages)
	for other := range all {
		if slices.Contains(all[name].names, other[strings.LastIndex(other, ".")+1:]) {
			paths = append(paths, all.calledBy(other, seen)...)
		}
	}
	return paths
}

func readFunctions(p gotool.Package) functions {
	all := functions{}
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			continue // it has been compiled, so it can only be generated or gone
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body != nil {
				all[receiverOf(f)+f.Name.Name] = calleesOf(f, file)
			}
		}
	}
	return all
}

// receiverOf returns the name of a method's type with a dot after it, or "" for a function.
func receiverOf(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*"), "[")
	return name + "."
}

func calleesOf(f *ast.FuncDecl, file *ast.File) (c callees) {
	for n := range ast.Preorder(f.Body) {
		call, isCall := n.(*ast.CallExpr)
		if !isCall {
			continue
		}
		name, _, _ := strings.Cut(types.ExprString(call.Fun), "[")
		qualifier, _, _ := strings.Cut(name, ".")
		c.names = append(c.names, name[strings.LastIndex(name, ".")+1:])
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if qualifier != name && (spec.Name.String() == qualifier || spec.Name == nil && strings.Contains(path, qualifier)) {
				c.packages = append(c.packages, path)
			}
		}
	}
	return c
}
