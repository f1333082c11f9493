package export

import (
	"context"
	"fmt"
	"go/ast"
	"maps"
	"path"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/input/gotype"
)

// imports returns the packages outside the folder that its files import, or an error if one
// of the files could not be compiled there.
func (f *folder) imports(files emit.Files) ([]string, error) {
	found := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".go" {
			continue
		}
		s, err := parse(name, files[name])
		if err != nil {
			return nil, err
		}
		if err := checkNames(s); err != nil {
			return nil, err
		}
		for _, spec := range s.Imports {
			switch p := importPath(spec); {
			case p == f.ImportPath:
				return nil, fmt.Errorf("%s is the package of the type itself; export to a folder of its own", f.Dir)
			case !gotype.CanImport(path.Join(f.ImportPath, path.Dir(name)), p):
				return nil, fmt.Errorf("a package in %s may not import %s, which is internal; export to a folder beside the type", f.Dir, p)
			case !strings.HasPrefix(p, f.ImportPath+"/"):
				found[p] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// checkNames returns an error if the code uses a name that only a worker can see.
func checkNames(s *source) error {
	for n := range ast.Preorder(s.File) {
		selector, ok := n.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if private, isAlias := gotype.Aliased(selector.Sel.Name); isAlias {
			return fmt.Errorf("the code would have to name the type %s, which other packages cannot; export that type first", private)
		}
	}
	return nil
}

// requirements returns the arguments for go get: those of the imported packages that are a
// library's, each with the version that was tried.
func (x *exporter) requirements(ctx context.Context, imports []string) (packages []string, err error) {
	scratch, err := x.builder.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := scratch.List(ctx, true, imports...)
	if err != nil {
		return nil, err
	}
	for _, p := range listed {
		if p.Module != nil && p.Module.Version != "" && scratch.PinnedModule(p.ImportPath) != "" && slices.Contains(imports, p.ImportPath) {
			packages = append(packages, p.ImportPath+"@"+scratch.Required(p.Module))
		}
	}
	slices.Sort(packages)
	return packages, nil
}

// checkVersions returns an error if the package was tried with a later version of its library than
// the user's module has. A check would otherwise vouch for code that is never built.
func (x *exporter) checkVersions() error {
	z, _ := x.Entry.Compressor(x.Compression)
	for _, u := range x.upgrades {
		if u.Module == x.Entry.Module || u.Module == z.Module {
			return fmt.Errorf("%s cannot be built with your %s %s; run go get %[2]s@%[4]s", x.row(), u.Module, u.From, u.To)
		}
	}
	return nil
}
