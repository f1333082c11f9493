// Package module checks all the types that some packages serialize, in one build.
//
// Package calls finds the types. Each package of the user's gets a file, through an overlay, that exports
// them as values, and one worker then checks them all by reflection. The same steps serve check, the gate
// on an earlier revision, and swap.
package module

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"serbench/internal/build"
	"serbench/internal/calls"
	"serbench/internal/catalog"
	"serbench/internal/enums"
	"serbench/internal/gotool"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/progress"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Config says which packages to work on, and how.
type Config struct {
	Patterns []string
	Seed     uint64
	Count    int // of made-up records for each type, or 0 for the default
	Limits   measure.Limits
	NotEnums []string
	// MayBeEmpty is set if it is no mistake that the patterns match nothing.
	MayBeEmpty bool
}

// Surroundings are what the work needs from the command.
type Surroundings struct {
	Catalog  []catalog.Entry
	Builder  *build.Builder
	Progress *progress.Reporter
	Temp     string
}

// A Module is some packages, and the types that they serialize.
type Module struct {
	Surroundings
	Config
	Scratch *gotool.Scratch
	// Root is the folder of the current module. Positions are relative to it.
	Root     string
	Packages []*packages.Package // those that compile
	Found    calls.Found
	Types    []*Type

	skipped      []result.NotChecked
	skippedPaths []string
	constants    enums.Constants
	implementers []*types.Named
}

// A Type is one that is serialized, with the library that is called on it.
type Type struct {
	Name     string
	Go       types.Type
	Baseline unit.Codec
	Calls    []*calls.Call
	Uses     []calls.Use
	// Unchecked says why it could not be checked, once that is known.
	Unchecked string

	// fields holds the tag and the type of each field that is reachable from it, as in Line.SKU, and the
	// value of each constant.
	fields map[string]field
	// delegating names a part of it that has a marshaling method which calls a library.
	delegating string
}

// Usage returns what a worker has to know about its calls.
func (t *Type) Usage() protocol.Usage {
	usage, plainest := protocol.Usage{Baseline: t.Baseline, Features: t.Features()}, map[protocol.Feature]calls.Features{}
	for _, u := range t.Uses {
		direction := u.Features[0]
		switch other := plainest[direction]; {
		case !u.Features.IsStream():
			usage.Direct = append(usage.Direct, direction)
		case other == nil, u.Features.Option() == "" && (other.Option() != "" || slices.Contains(other, protocol.Indenting)):
			plainest[direction] = u.Features
		}
	}
	usage.Timed = slices.Concat(plainest[protocol.Encoding], plainest[protocol.Decoding])
	return usage
}

// Features returns the parts of the library's API that its calls use.
func (t *Type) Features() (all []protocol.Feature) {
	for _, u := range t.Uses {
		all = append(all, u.Features...)
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// An Error is a mistake in what was asked for.
type Error struct{ Reason string }

func (e *Error) Error() string { return e.Reason }

// IsPattern reports whether an argument names packages, as ./... does, and not a type or a file.
func IsPattern(arg string) bool {
	info, err := os.Stat(arg)
	return strings.HasSuffix(arg, "...") || err == nil && info.IsDir() && (gotype.Ref{Package: arg}).IsFolder()
}

// Load finds the calls in some packages, and their types.
func Load(ctx context.Context, around Surroundings, c Config) (*Module, error) {
	s, err := around.Builder.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	if !s.Env.InModule() {
		return nil, &Error{"there is no go.mod in this folder or above it, so there are no packages to look at"}
	}
	if err := cmp.Or(gotype.CheckGoVersion(runtime.Version(), s.Env.Release()), s.Join(ctx)); err != nil {
		return nil, err
	}
	if !s.Joined() {
		return nil, &Error{"serbench cannot check its own module"}
	}
	stage := around.Progress.Start("finding the calls", 10*time.Second)
	defer stage.End()
	m := &Module{Surroundings: around, Config: c, Scratch: s, Root: s.Env.Root(), constants: enums.Constants{}}
	if err := m.load(ctx); err != nil {
		return nil, err
	}
	m.Found = calls.Find(m.Packages, m.Catalog)
	m.collectTypes()
	m.constants = m.constants.Without(c.NotEnums)
	return m, ctx.Err()
}

func (m *Module) load(ctx context.Context) error {
	if len(m.Patterns) == 0 {
		return nil
	}
	var patterns []string
	for _, pattern := range m.Patterns {
		if (gotype.Ref{Package: pattern}).IsFolder() && !filepath.IsAbs(pattern) {
			pattern, _ = filepath.Abs(filepath.Join(m.Scratch.Home, pattern)) // it fails only if the current folder is gone
		}
		patterns = append(patterns, pattern)
	}
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: m.Scratch.Dir, Env: m.Scratch.Environ(), Mode: packages.LoadSyntax | packages.NeedModule}, patterns...)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	for _, p := range loaded {
		switch {
		case len(p.GoFiles) == 0 && len(p.Errors) > 0 && len(p.IgnoredFiles) == 0:
			return &Error{fmt.Sprintf("cannot load %s: %s", strings.Join(m.Patterns, " "), m.Shown(p.Errors[0].Msg))}
		case len(p.GoFiles) == 0 || !m.Scratch.Editable(p.Dir) || strings.HasPrefix(p.Dir, m.Scratch.Dir):
		case p.IllTyped || len(p.Errors) > 0:
			m.skippedPaths = append(m.skippedPaths, p.PkgPath)
			m.skipped = append(m.skipped, result.NotChecked{Position: cmp.Or(m.Shown(p.Dir+string(filepath.Separator)), "."), Reason: "package " + p.PkgPath + " does not compile: " + m.firstError(p)})
		default:
			m.Packages = append(m.Packages, p)
		}
	}
	if len(m.Packages)+len(m.skipped) == 0 && !m.MayBeEmpty {
		return &Error{strings.Join(m.Patterns, " ") + " matches no package of this module"}
	}
	return nil
}

// firstError returns an error of a package, or else of one that it imports.
func (m *Module) firstError(p *packages.Package) string {
	for p := range packages.Postorder([]*packages.Package{p}) {
		if len(p.Errors) > 0 {
			return m.Shown((&gotool.Error{Output: p.Errors[len(p.Errors)-1].Error()}).Error())
		}
	}
	return "it imports one that does not"
}

// Shown returns a text with its paths relative to the module's folder.
func (m *Module) Shown(text string) string {
	return strings.ReplaceAll(text, m.Root+string(filepath.Separator), "")
}

// Position returns one as in order/store.go:41.
func (m *Module) Position(p token.Position) string {
	return fmt.Sprintf("%s:%d", filepath.ToSlash(m.Shown(p.Filename)), p.Line)
}

// Describe returns a type as a result has it, without any rows.
func (m *Module) Describe(t *Type) result.CheckedType {
	described := result.CheckedType{Name: t.Name, Baseline: t.Baseline, Features: t.Features(), FirstCall: map[protocol.Feature]string{}}
	for i, c := range t.Calls {
		described.CallSites = append(described.CallSites, m.Position(c.Position))
		direction := t.Uses[i].Features[0]
		described.FirstCall[direction] = cmp.Or(described.FirstCall[direction], m.Position(c.Position))
	}
	described.CallSites = slices.Compact(described.CallSites)
	return described
}

// Checked returns the types that nothing has kept from being checked.
func (m *Module) Checked() []*Type {
	return slices.DeleteFunc(slices.Clone(m.Types), func(t *Type) bool { return t.Unchecked != "" })
}

// Coverage says what has been checked so far, and what could not be.
func (m *Module) Coverage() result.Coverage {
	c := result.Coverage{
		Version: result.Version, Go: m.Scratch.Env.Release(), Calls: len(m.Found.Calls), CheckedTypes: len(m.Checked()),
		NotChecked: append([]result.NotChecked{}, m.skipped...), Skipped: m.skippedPaths,
	}
	reasons := map[*calls.Call]string{}
	for _, t := range m.Types {
		for _, call := range t.Calls {
			if t.Unchecked != "" {
				reasons[call] = "its type " + result.ShortName(t.Name) + " " + t.Unchecked
			}
		}
	}
	for _, call := range m.Found.Calls {
		reason := cmp.Or(call.Unresolved, reasons[call])
		if reason == "" && len(call.Uses) == 0 && !call.IsWrapped {
			reason = "no value could be traced to it"
		}
		if reason == "" {
			c.CheckedCalls++
		} else {
			c.NotChecked = append(c.NotChecked, result.NotChecked{Position: m.Position(call.Position), Reason: schema.Unaliased(m.Shown(reason))})
		}
	}
	return c
}
