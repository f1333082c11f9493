package export

import (
	"context"
	"fmt"
	"go/ast"
	"go/version"
	"maps"
	"path"
	"slices"
	"strings"

	"serbench/internal/catalog"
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

// requirements returns those of the imported packages that are a library's, each with the
// version that was tried, and a warning if getting them will raise the module's go line.
func (x *exporter) requirements(ctx context.Context, imports []string) (packages []string, warning string, err error) {
	pinned, err := catalog.PinnedVersions()
	if err != nil {
		return nil, "", err
	}
	scratch, err := x.builder.Scratch(ctx)
	if err != nil {
		return nil, "", err
	}
	listed, err := scratch.List(ctx, true, imports...)
	if err != nil {
		return nil, "", err
	}
	needed := x.folder.goLine
	for _, p := range listed {
		if p.Module == nil || p.Module.Version == "" || pinned[p.Module.Path] == "" || !slices.Contains(imports, p.ImportPath) {
			continue
		}
		packages = append(packages, p.ImportPath+"@"+p.Module.Version)
		// Older go lines were only advice.
		if v := p.Module.GoVersion; version.Compare("go"+v, "go"+needed) > 0 && version.Compare("go"+v, "go1.21") >= 0 {
			needed = v
			warning = fmt.Sprintf("go get will raise the go line of your module from %s to %s, which %s needs.", x.folder.goLine, v, p.Module.Path)
		}
	}
	slices.Sort(packages)
	return packages, warning, nil
}
