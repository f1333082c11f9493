package swap

import (
	"go/ast"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"serbench/internal/calls"
	"serbench/worker/unit"
)

// places finds the module's source for the frames of a profile. That was built elsewhere, and perhaps from an
// earlier revision, so its paths and lines need not be the same.
type places struct {
	files    map[string]string        // by package and name, as in example.com/shop/order/store.go
	programs map[string]string        // those of main packages, by the path within the module
	calls    map[string][]*calls.Call // that have types or are in a wrapper, by file
	// declared holds the functions of each file of a main package.
	declared map[string][]string
	module   string
}

func (s *swapper) places() places {
	all := places{map[string]string{}, map[string]string{}, map[string][]*calls.Call{}, map[string][]string{}, s.Packages[0].Module.Path}
	for _, p := range s.Packages {
		for _, file := range p.Syntax {
			name := p.Fset.File(file.Pos()).Name()
			if all.files[p.PkgPath+"/"+filepath.Base(name)] = name; p.Name != "main" {
				continue
			}
			all.programs["/"+filepath.ToSlash(s.Shown(name))] = name
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name != "main" {
					all.declared[name] = append(all.declared[name], f.Name.Name)
				}
			}
		}
	}
	for _, c := range s.Found.Calls {
		if len(c.Uses) > 0 || c.IsWrapped {
			all.calls[c.Position.Filename] = append(all.calls[c.Position.Filename], c)
		}
	}
	return all
}

var symbolParts = regexp.MustCompile(`^((?:[^\[(]*/)?[^./]*)\.(?:\(\*?(\w+)[^)]*\)\.)?(\w+)`)

// fileOf returns the module's file that a frame is in, or "".
func (p places) fileOf(frame profile.Line) string {
	parts := symbolParts.FindStringSubmatch(frame.Function.Name)
	if parts == nil {
		return ""
	}
	if pkg := strings.ReplaceAll(parts[1], "%2e", "."); pkg != "main" {
		return p.files[pkg+"/"+path.Base(frame.Function.Filename)]
	}
	// Every program has a main.go, so its function has to fit too.
	for suffix, name := range p.programs {
		isDeclared := slices.ContainsFunc(p.declared[name], func(declared string) bool { return strings.Contains(frame.Function.Name+".", "."+declared+".") })
		isOnACall := slices.ContainsFunc(p.calls[name], func(c *calls.Call) bool { return int64(c.Position.Line) == frame.Line })
		if strings.HasSuffix("/"+frame.Function.Filename, suffix) && (isDeclared || isOnACall) {
			return name
		}
	}
	return ""
}

func (p places) isInModule(frame profile.Line) bool {
	name := strings.ReplaceAll(frame.Function.Name, "%2e", ".")
	return strings.HasPrefix(name, p.module+".") || strings.HasPrefix(name, p.module+"/") || strings.HasPrefix(name, "main.")
}

// areOf reports whether a profile is of this code. Any two programs may share a name in package main, so there
// it takes most of the functions.
func (p places) areOf(cpu *profile.Profile) bool {
	inMain := map[string]bool{}
	for _, location := range cpu.Location {
		for _, frame := range location.Line {
			name, isFound := frame.Function.Name, p.fileOf(frame) != ""
			switch isMain := strings.HasPrefix(name, "main."); {
			case isFound && !isMain:
				return true
			case isFound || isMain && !strings.HasPrefix(name+".", "main.main."):
				inMain[name] = inMain[name] || isFound
			}
		}
	}
	found := 0
	for _, isFound := range inMain {
		if isFound {
			found++
		}
	}
	return 2*found > len(inMain)
}

// callAt returns the call on a frame's line, or else the nearest one in its function, that does an operation.
func (p places) callAt(frame profile.Line, op unit.Op) (nearest *calls.Call) {
	distance := func(c *calls.Call) float64 { return math.Abs(float64(int64(c.Position.Line) - frame.Line)) }
	symbol := strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(frame.Function.Name) + "."
	for _, c := range p.calls[p.fileOf(frame)] {
		if len(c.Uses) > 0 && !slices.ContainsFunc(c.Uses, func(u calls.Use) bool { return opOf(u) == op }) {
			continue
		}
		if (distance(c) == 0 || strings.Contains(symbol, "."+c.Function+".")) && (nearest == nil || distance(c) < distance(nearest)) {
			nearest = c
		}
	}
	return nearest
}
