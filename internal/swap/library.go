package swap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/finding"
	"serbench/worker/swap"
	"serbench/worker/unit"
)

// tryLibrary finds the options that a library needs, and then checks, tests and times the patch with them.
func (s *swapper) tryLibrary(ctx context.Context, t *target) (err error) {
	undo := s.Scratch.Checkpoint()
	defer func() { err = errors.Join(err, undo()) }()
	if err := s.Scratch.SetUpgrades(t.upgrades()); err != nil {
		return err
	}
	// Where the outermost call stays on encoding/json, the type's own methods still change.
	codecs := func(typ *module.Type) []unit.Codec {
		if slices.ContainsFunc(typ.Uses, s.rewrite.reaches) {
			return []unit.Codec{{Library: t.name}}
		}
		return []unit.Codec{{Library: t.name, Variant: swap.Nested}}
	}
	w, err := s.build(ctx, t, false)
	if err == nil && len(t.entry.Swap.Options) > 0 {
		if err = s.findOptions(ctx, t, w, codecs); err == nil {
			w, err = s.build(ctx, t, false)
		}
	}
	if err != nil {
		return err
	}
	if err := s.check(ctx, t, w, codecs); err != nil {
		return err
	}
	if err := s.patch(ctx, t); err != nil {
		return err
	}
	if t.BinaryBytes, err = s.addedBytes(ctx, t); err != nil {
		return err
	}
	return s.time(ctx, t, func(typ *module.Type) []side { return []side{{w, typ.Baseline}, {w, codecs(typ)[0]}} })
}

// build returns workers in which the module's calls can switch to the target.
func (s *swapper) build(ctx context.Context, t *target, checksPointers bool) (*module.Workers, error) {
	edited, err := s.rewrite.forwarding(s.Scratch.Module, "")
	files, filesErr := boardFiles(s.Scratch.Module, []*target{t})
	if err := errors.Join(err, filesErr, s.Scratch.Write(files)); err != nil {
		return nil, err
	}
	// A library that doesn't compile is this target's fault, and not that of the types.
	if _, err := s.Scratch.Go(ctx, gotool.Command{Args: []string{"build", "./" + targetsDir}}); err != nil {
		return nil, err
	}
	recipe := module.Recipe{Edited: edited, Files: files, Fields: "Board: " + schema.Qualify(s.Scratch.Module+"/"+targetsDir, "Board") + "(),"}
	if checksPointers {
		recipe.Checked = []catalog.Entry{t.entry}
	}
	return s.workers(ctx, recipe)
}

// workers builds some. The first are also used to find out which types can be checked.
func (s *swapper) workers(ctx context.Context, r module.Recipe) (*module.Workers, error) {
	w, err := s.Build(ctx, r)
	if err != nil {
		return nil, err
	}
	if w.Samples = s.samples; s.own == nil {
		s.own, err = w.TryBaselines(ctx)
	}
	return w, err
}

// report gives the target some findings on a type.
func (s *swapper) report(t *target, typ *module.Type, found finding.List) {
	described := s.Describe(typ)
	for _, f := range found {
		if l := described.Locate(f); f.Step != "" { // and not a change in a round trip, which the baseline has too
			l.IsReal = s.own[typ].Real > 0
			t.add(l)
		}
	}
}

func (s *swapper) findOptions(ctx context.Context, t *target, w *module.Workers, codecs func(*module.Type) []unit.Codec) error {
	verdicts, err := w.FindOptions(ctx, codecs)
	for _, typ := range s.Checked() {
		// If the search died, the check that follows shows why.
		s.report(t, typ, verdicts[unit.Unit{Codec: codecs(typ)[0], Check: unit.FindOptions, Type: typ.Name}].Findings)
	}
	// The patch changes the calls that could not be checked too, and those may need any option.
	coverage := s.Coverage()
	for _, o := range t.entry.Swap.Options {
		if t.options[o.Name()] = t.options[o.Name()] || coverage.CheckedCalls < coverage.Calls; t.options[o.Name()] {
			fields := append([]string{}, t.fields[o.Name()]...)
			slices.SortFunc(fields, func(a, b string) int {
				return cmp.Or(-cmp.Compare(min(strings.Count(a, "."), 2), min(strings.Count(b, "."), 2)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
			}) // fields before whole types
			t.Options = append(t.Options, result.Option{Name: o.Name(), Preserves: o.Preserves, Fields: fields})
		}
	}
	slices.SortStableFunc(t.Options, func(a, b result.Option) int { return cmp.Compare(len(b.Fields), len(a.Fields)) })
	return err
}

func (s *swapper) check(ctx context.Context, t *target, w *module.Workers, codecs func(*module.Type) []unit.Codec) error {
	verdicts, err := w.Compare(ctx, s.Checked(), s.own, codecs)
	if err != nil {
		return err
	}
	checked, err := s.build(ctx, t, true)
	if err != nil {
		return err
	}
	concurrent, err := checked.Concurrently(ctx, codecs)
	for _, typ := range s.Checked() {
		c := codecs(typ)[0]
		s.report(t, typ, append(s.WeighErrors(verdicts[unit.Unit{Codec: c, Check: unit.CompareCalls, Type: typ.Name}].Findings), concurrent[typ][c]...))
	}
	return err
}

// patch writes the patch, makes sure that the module compiles with it, and runs the tests on it.
func (s *swapper) patch(ctx context.Context, t *target) error {
	files, patched, err := s.patched(t)
	if err != nil {
		return err
	}
	if s.findOldLoops(ctx, t, patched); t.oldLoops != nil {
		if files, patched, err = s.patched(t); err != nil {
			return err
		}
	}
	if err := s.compile(ctx, patched); err != nil {
		return fmt.Errorf("the patched module does not compile: %w", err)
	}
	if t.Patch, err = s.unified(ctx, files); err != nil || !s.config.Test {
		return err
	}
	return s.testAfter(ctx, t, patched)
}

func (s *swapper) patched(t *target) (map[string][]byte, goTree, error) {
	files, err := s.patchFiles(t)
	if err != nil {
		return nil, goTree{}, err
	}
	patched, err := tree(s.Module, files)
	return files, patched, err
}

// compile compiles the packages, and links nothing.
func (s *swapper) compile(ctx context.Context, t goTree) error {
	stage := s.Progress.Start("compiling the changed module", 10*time.Second)
	defer stage.End()
	args := []string{"-export", "-f="}
	for _, p := range s.Packages {
		args = append(args, p.PkgPath)
	}
	return t.run(ctx, "list", args...)
}
