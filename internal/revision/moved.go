package revision

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Declaration is a type, function or variable at the top level of a package.
type Declaration struct {
	Dir, Name string
	IsType    bool

	isAlias bool
	// parts has, for each field of a struct, its name and its tag. Another type is one part.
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
// lacks it: those that have gone from their folders since, and have its name, or else most of its
// fields. If there are none, it is new, unless the error says why that can't be told.
func (c *Checkout) Predecessors(d Declaration) ([]Declaration, error) {
	gone, err := c.removed()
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
	if len(c.absent) > 0 {
		return nil, Errorf("cannot tell whether %s has %s: %s", c.Name, d.Name, c.absentHint())
	}
	return nil, nil
}

// resembles reports whether two types share at least half of their fields.
func (d Declaration) resembles(other Declaration) bool {
	shared := 0
	for _, part := range d.parts {
		if slices.ContainsFunc(other.parts, func(o [2]string) bool { return o[0] == part[0] || o[1] == part[1] && o[1] != "" }) {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(d.parts), len(other.parts)) && 4*shared >= max(len(d.parts), len(other.parts))
}

// removed returns the checkout's declarations that the work tree no longer has in the same
// folder. One that has left an alias behind counts too.
func (c *Checkout) removed() ([]Declaration, error) {
	changed := map[string]bool{}
	var gone []Declaration
	err := filepath.WalkDir(c.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !isSource(entry) || changed[filepath.Dir(path)] || IsVendored(c.Shown(path)) {
			return err
		}
		below, _ := within(c.root, path)
		was, _ := os.ReadFile(path) // a file that can't be read declares nothing
		if is, _ := os.ReadFile(filepath.Join(c.top, below)); bytes.Equal(was, is) {
			return nil
		}
		changed[filepath.Dir(path)] = true
		now := declarations(filepath.Join(c.top, filepath.Dir(below)))
		for _, old := range declarations(filepath.Dir(path)) {
			stays := slices.ContainsFunc(now, func(d Declaration) bool { return d.sameName(old) && !d.isAlias })
			known := slices.ContainsFunc(gone, func(d Declaration) bool { return d.Dir == old.Dir && d.sameName(old) })
			if !stays && !known && !old.isAlias {
				gone = append(gone, old)
			}
		}
		return nil
	})
	return gone, err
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
				if n.Recv == nil {
					all = append(all, Declaration{Dir: dir, Name: n.Name.Name})
				}
			case *ast.ValueSpec:
				for _, name := range n.Names {
					all = append(all, Declaration{Dir: dir, Name: name.Name})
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
		return [][2]string{{types.ExprString(t)}}
	}
	var all [][2]string
	for _, f := range s.Fields.List {
		tag := ""
		if f.Tag != nil {
			tag = f.Tag.Value
		}
		if f.Names == nil {
			all = append(all, [2]string{types.ExprString(f.Type), tag})
		}
		for _, name := range f.Names {
			all = append(all, [2]string{name.Name, tag})
		}
	}
	return all
}
