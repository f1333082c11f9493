// Package swap checks and times the replacement of encoding/json across a module, and writes the patch.
//
// The patch adds one package, a copy of support/swapped/json, and points the module's imports at it. What is
// checked is that same code: the module's files are overlaid with their new imports, and worker/swap switches
// between encoding/json and the added package within one program. The tests run on the patch itself.
package swap

import (
	"context"
	"fmt"
	"go/token"
	"go/version"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/pprof/profile"

	"serbench/internal/build"
	"serbench/internal/calls"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/swap"
	"serbench/worker/unit"
)

// A Config says what to try.
type Config struct {
	// Targets are libraries of the catalog, or versions of Go.
	Targets   []string
	Test      bool
	TestFlags []string
	// Data, if set, is a file of JSON values.
	Data    string
	Profile *profile.Profile
	// NewBuilder returns one that has a temporary folder of its own, for another version of Go.
	NewBuilder func(temp string) *build.Builder
}

// Targets returns the libraries that can be targets, and those among them that are tried by default.
func Targets(entries []catalog.Entry) (all, maintained []string) {
	for _, e := range entries {
		if e.Swap != nil {
			all = append(all, e.Name())
		}
		if e.Swap != nil && e.Upkeep.Deprecated() == "" {
			maintained = append(maintained, e.Name())
		}
	}
	return all, maintained
}

// A target is a candidate that is being checked.
type target struct {
	result.Candidate
	name    string
	entry   catalog.Entry // zero for a version of Go
	release string        // of the user's Go
	options map[string]bool
	// fields holds, by option, those that were seen to need it.
	fields   map[string][]string
	modFiles map[string][]byte
	oldLoops []string // see [swapper.findOldLoops]
}

func (t *target) upgrades() (all []gotool.Upgrade) {
	for _, u := range t.Upgrades {
		all = append(all, gotool.Upgrade(u))
	}
	return all
}

// A swapper is one run under way.
type swapper struct {
	*module.Module
	config  Config
	result  *result.Swap
	rewrite *rewrite
	tidy    *bool

	hung    []string
	failing map[testID]string // before the change
	samples string            // the file with the real values, if there are any
	// own holds what each type's baseline has against itself. It is nil until that has been tried.
	own  map[*module.Type]protocol.Verdict
	load *workload
}

func (s *swapper) note(format string, args ...any) {
	s.result.Notes = append(s.result.Notes, fmt.Sprintf(format, args...))
}

// Run tries each target on a module.
func Run(ctx context.Context, m *module.Module, c Config) (_ *result.Swap, err error) {
	s := &swapper{Module: m, config: c, result: &result.Swap{Stays: []result.NotChecked{}}}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	var targets, libraries []*target
	for _, name := range c.Targets {
		t := &target{name: name, release: m.Scratch.Env.Release(), options: map[string]bool{}, fields: map[string][]string{}}
		t.Codec, t.Findings, t.FailedTests, targets = name, []result.Located{}, []result.FailedTest{}, append(targets, t)
		if t.entry, _ = catalog.Find(m.Catalog, unit.ParseCodec(name)); !t.IsGo() && s.fail(ctx, t, "cannot be added to go.mod", s.require(ctx, t)) {
			libraries = append(libraries, t)
		}
	}
	var observed []swap.Observation
	if c.Test {
		if observed, err = s.testBefore(ctx, libraries); err != nil {
			return nil, err
		}
	}
	if err := s.useValues(observed, libraries); err != nil {
		return nil, err
	}
	for _, t := range targets {
		switch {
		case t.IsGo():
			s.fail(ctx, t, "could not be checked", s.tryGo(ctx, t))
		case t.Error == "":
			s.fail(ctx, t, "could not be checked", s.tryLibrary(ctx, t))
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return s.conclude(targets), nil
}

// fail records why a target could not be checked, and reports whether there is no such error.
func (s *swapper) fail(ctx context.Context, t *target, what string, err error) (ok bool) {
	if err != nil && ctx.Err() == nil {
		t.Error = what + ": " + schema.Unaliased(s.Shown(err.Error()))
	}
	return err == nil
}

// prepare keeps only what uses encoding/json, and works out which files change.
func (s *swapper) prepare() (err error) {
	standard := catalog.DefaultBaseline(nil).Codec
	s.Types = slices.DeleteFunc(s.Types, func(t *module.Type) bool { return t.Baseline != standard })
	s.Found.Calls = slices.DeleteFunc(s.Found.Calls, func(c *calls.Call) bool { return !slices.Contains(c.Codecs, standard) })
	if len(s.Found.Calls) == 0 {
		reason := "these packages never call encoding/json, so there is nothing to swap"
		if c := s.Coverage(); len(c.Skipped) > 0 {
			reason = "no package that compiles calls encoding/json, and " + c.NotChecked[0].Reason
		}
		return &module.Error{Reason: reason}
	}
	if s.rewrite, err = newRewrite(s.Module); err != nil {
		return err
	}
	if len(s.rewrite.edited) == 0 && slices.ContainsFunc(s.config.Targets, func(name string) bool { return !version.IsValid(name) }) {
		return &module.Error{Reason: "only dependencies and generated files call encoding/json for these packages, so a patch of the module would change nothing; " +
			"serbench check ./... compares the libraries on their types"}
	}
	if s.config.Profile != nil {
		s.load, err = s.attribute(s.config.Profile)
	}
	return err
}

// conclude gives each target its verdict.
func (s *swapper) conclude(targets []*target) *result.Swap {
	r, notes := s.result, s.result.Notes
	r.Coverage, r.Package, r.Files = s.Coverage(), s.rewrite.path, len(s.rewrite.edited)
	r.Notes, r.Stays = notes, append(r.Stays, s.stays()...)
	_, err := os.Stat(filepath.Join(s.Root, "vendor", "modules.txt"))
	r.Vendored = err == nil
	for _, v := range s.own {
		r.RealTypes += min(v.Real, 1)
	}
	if s.config.Data != "" && r.RealTypes == 0 {
		r.Notes = append(r.Notes, "No value of -data has only the keys of one of the types, so none was used.")
	}
	best := math.Inf(1)
	for _, t := range targets {
		if t.Error == "" && r.CheckedTypes == 0 {
			t.Error = "could not be checked, because none of the types could"
		}
		t.Safe = t.Error == "" && len(t.FailedTests) == 0 && !slices.ContainsFunc(t.Findings, result.Located.IsHarmful)
		cost := math.MaxFloat64
		if t.Time != nil {
			cost = t.Time.Median
		}
		if s.load != nil && t.Error == "" {
			cost = -s.load.predict(&t.Candidate)
		}
		if t.Patch != nil && (len(targets) == 1 || t.Safe && cost < best) {
			r.Chosen, best = t.name, cost
		}
		r.Candidates = append(r.Candidates, t.Candidate)
	}
	if s.load != nil {
		r.Profile = s.load.describe(s.own)
	}
	return r
}

// stays lists the code that the library does not get to run.
func (s *swapper) stays() []result.NotChecked {
	all := slices.Clone(s.rewrite.stays)
	add := func(at token.Position, reason string) {
		if stay := (result.NotChecked{Position: s.Position(at), Reason: reason}); !slices.Contains(all, stay) {
			all = append(all, stay)
		}
	}
	for _, c := range s.Found.Calls {
		for _, u := range c.Uses {
			switch {
			case u.InDependency:
				add(u.Library, "a dependency makes this call")
			case s.rewrite.edited[u.Library.Filename] == nil:
			case !s.rewrite.reaches(u):
				add(u.Library, "Encoders and Decoders are not changed, because "+s.rewrite.keepsStreams)
			case u.Features.Option() != "":
				add(u.Library, "this stream uses "+string(u.Features.Option())+", so the added package leaves it to encoding/json")
			}
		}
	}
	return all
}
