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
)

// places finds the module's source for the frames of a profile. That was built elsewhere, and perhaps from an
// earlier revision, so its paths and lines need not be the same.
type places struct {
	files    map[string][]sourceFile // by their last name, those with the longest paths first
	packages map[string]bool         // as symbols name them
	calls    map[string][]*calls.Call
}

// A sourceFile is one file of the module.
type sourceFile struct {
	name, pkg string
	suffix    string // its path within the module, after a slash
	functions []string
}

func (s *swapper) places() places {
	all := places{map[string][]sourceFile{}, map[string]bool{}, map[string][]*calls.Call{}}
	for _, p := range s.Packages {
		pkg := p.PkgPath
		if p.Name == "main" {
			pkg = "main"
		}
		all.packages[pkg] = true
		for _, syntax := range p.Syntax {
			file := sourceFile{name: p.Fset.File(syntax.Pos()).Name(), pkg: pkg}
			file.suffix = "/" + filepath.ToSlash(s.Shown(file.name))
			for _, decl := range syntax.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && !isInAnyProgram(f.Name.Name) {
					file.functions = append(file.functions, f.Name.Name)
				}
			}
			all.files[path.Base(file.suffix)] = append(all.files[path.Base(file.suffix)], file)
		}
	}
	for _, files := range all.files {
		slices.SortFunc(files, func(a, b sourceFile) int { return len(b.suffix) - len(a.suffix) })
	}
	for _, c := range s.Found.Calls {
		all.calls[c.Position.Filename] = append(all.calls[c.Position.Filename], c)
	}
	return all
}

func isInAnyProgram(function string) bool { return function == "main" || function == "init" }

var (
	symbolPackage = regexp.MustCompile(`^(?:[^\[(]*/)?[^./]*`)
	// decoration is what the compiler adds to the names in the source: type arguments, the star of a
	// receiver, and the number of a loop's body.
	decoration = regexp.MustCompile(`\[[^\[\]]*\]|[(*)]|-range\d+|-fm$`)
)

func packageOf(frame profile.Line) string {
	return strings.ReplaceAll(symbolPackage.FindString(frame.Function.Name), "%2e", ".")
}

// functionOf returns a frame's names between dots, as in .Server.routes.Handler.func1.
func functionOf(frame profile.Line) string {
	name := symbolPackage.ReplaceAllString(frame.Function.Name, "")
	for decoration.MatchString(name) { // brackets nest
		name = decoration.ReplaceAllString(name, "")
	}
	return name + "."
}

// fileOf returns the module's file that a frame is in, or "".
func (p places) fileOf(frame profile.Line) string {
	pkg, files := packageOf(frame), p.files[path.Base(frame.Function.Filename)]
	if !p.packages[pkg] && pkg != "main" {
		return ""
	}
	// Every program has a main.go, and a closure is named after the function that it was inlined into, whatever
	// its package. So the file's path counts first, if its function fits too.
	function := functionOf(frame)
	for _, file := range files {
		isDeclared := slices.ContainsFunc(file.functions, func(declared string) bool { return strings.Contains(function, "."+declared+".") })
		isOnACall := slices.ContainsFunc(p.calls[file.name], func(c *calls.Call) bool { return int64(c.Position.Line) == frame.Line })
		if strings.HasSuffix("/"+frame.Function.Filename, file.suffix) && (isDeclared || isOnACall) {
			return file.name
		}
	}
	if i := slices.IndexFunc(files, func(file sourceFile) bool { return file.pkg == pkg }); i >= 0 && pkg != "main" {
		return files[i].name
	}
	return ""
}

// areOf reports whether a profile is of this code. Any two programs may share a name in package main, so there
// it takes most of the names.
func (p places) areOf(cpu *profile.Profile) bool {
	found, all := map[string]bool{}, map[string]bool{}
	for _, location := range cpu.Location {
		for _, frame := range location.Line {
			isFound, isMain := p.fileOf(frame) != "", packageOf(frame) == "main"
			if isFound && (!isMain || !p.packages["main"]) {
				return true
			}
			name, _, _ := strings.Cut(functionOf(frame)[1:], ".") // of a function, or of a method's type
			if isFound {
				found[name] = true
			}
			if isFound || isMain && !isInAnyProgram(name) {
				all[name] = true
			}
		}
	}
	return 2*len(found) > len(all)
}

// callAt returns a call that fits on a frame's line, or else the nearest one in its function.
func (p places) callAt(frame profile.Line, fits func(*calls.Call) bool) (nearest *calls.Call) {
	distance := func(c *calls.Call) float64 { return math.Abs(float64(int64(c.Position.Line) - frame.Line)) }
	function := functionOf(frame)
	for _, c := range p.calls[p.fileOf(frame)] {
		if fits(c) && (distance(c) == 0 || strings.Contains(function, "."+c.Function+".")) && (nearest == nil || distance(c) < distance(nearest)) {
			nearest = c
		}
	}
	return nearest
}
