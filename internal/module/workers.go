package module

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/gotool"
	"serbench/internal/measure"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Recipe says what a module's worker has besides the types.
type Recipe struct {
	// Builder, if set, takes the place of the module's, as for another version of Go.
	Builder *build.Builder
	Entries []catalog.Entry
	// Edited holds files of the user's that are replaced or added, by absolute path.
	Edited map[string][]byte
	// Files and Fields add to the program, as in [build.ForModule].
	Files  emit.Files
	Fields string
	// Checked holds the libraries that are compiled with checkptr.
	Checked []catalog.Entry
}

// Workers run jobs on the module's types. There is one program, unless some packages cannot share one.
type Workers struct {
	*Module
	// Samples, if set, is a file of swap.Samples.
	Samples  string
	programs map[string]*build.Worker // by the name of each type
}

// Build builds the workers. It gives a reason to each type that cannot be in one.
func (m *Module) Build(ctx context.Context, r Recipe) (*Workers, error) {
	r.Builder = cmp.Or(r.Builder, m.Builder)
	s, err := r.Builder.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	e := m.expose()
	overlay, err := e.overlay(r.Edited)
	if err != nil {
		return nil, err
	}
	undo := s.Checkpoint()
	w := &Workers{Module: m, programs: map[string]*build.Worker{}}
	homes := slices.DeleteFunc(append([]*packages.Package{nil}, m.Packages...), func(p *packages.Package) bool { return len(e.types[p]) == 0 })
	if err = s.Overlay(overlay); err == nil && len(homes) > 0 {
		err = w.build(ctx, r, e, homes)
	}
	return w, errors.Join(err, undo())
}

// build links some packages into one program. If that fails, as it does when one's init function exits, it
// tries each half.
func (w *Workers) build(ctx context.Context, r Recipe, e *exposure, homes []*packages.Package) error {
	program := build.ForModule(w.commonestBaseline(), r.Files, func(f *emit.File) {
		e.writeFields(f, homes)
		f.P("%s", r.Fields)
	})
	worker, err := r.Builder.Build(ctx, program.CheckingPointers(r.Checked), r.Entries)
	if tool, ok := errors.AsType[*gotool.Error](err); ctx.Err() != nil || ok && tool.Offline() {
		return err
	}
	if half := len(homes) / 2; err != nil && half > 0 {
		return cmp.Or(w.build(ctx, r, e, homes[:half]), w.build(ctx, r, e, homes[half:]))
	}
	for t, home := range e.homes {
		switch {
		case !slices.Contains(homes, home):
		case err != nil:
			t.Unchecked = "could not be built into a program: " + err.Error()
		default:
			w.programs[t.Name] = worker
		}
	}
	return nil
}

// commonestBaseline returns the library that is called on the most types.
func (m *Module) commonestBaseline() (commonest unit.Codec) {
	count := map[unit.Codec]int{}
	for _, t := range m.Types {
		if count[t.Baseline]++; count[t.Baseline] > count[commonest] {
			commonest = t.Baseline
		}
	}
	return commonest
}

// Program returns the one that has a type.
func (w *Workers) Program(t *Type) *build.Worker { return w.programs[t.Name] }

// Job returns one for a task, with all that is the same in each.
func (w *Workers) Job(task protocol.Task) protocol.Job {
	const defaultCount = 20
	job := protocol.Job{Task: task, Input: protocol.Input{Count: cmp.Or(w.Count, defaultCount), Seed: w.Seed, Path: w.Samples}, Types: map[string]protocol.Usage{}}
	job.Checking.Codecs, job.Exchange.Declared = map[unit.Codec]protocol.Traits{}, w.constants.Values()
	for _, e := range w.Catalog {
		job.Checking.Codecs[e.Codec] = e.Traits()
	}
	for _, t := range w.Types {
		job.Types[t.Name] = t.Usage()
	}
	return job
}

// Executor returns the one for the jobs of a type's program.
func (w *Workers) Executor(program *build.Worker) measure.Executor {
	return measure.Routed(program.For, func(part *build.Worker) measure.Executor { return measure.Program(part.Paths, w.Limits) })
}

// typesPerProcess keeps the cost of starting a process small, and yet the processes short enough to share the cores.
const typesPerProcess = 6

// Run returns a verdict on each of the units that of gives for each type.
func (w *Workers) Run(ctx context.Context, label string, job protocol.Job, types []*Type, of func(*Type) []unit.Unit) (map[unit.Unit]protocol.Verdict, error) {
	stage := w.Progress.Start(label, time.Duration(len(types))*100*time.Millisecond)
	defer stage.End()
	var mu sync.Mutex
	verdicts, done := map[unit.Unit]protocol.Verdict{}, 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for program, share := range w.Shares(types, typesPerProcess) {
		part := job
		part.Types = map[string]protocol.Usage{}
		for _, t := range share {
			part.Types[t.Name] = job.Types[t.Name]
			for _, u := range of(t) {
				u.Type = t.Name
				part.Units = append(part.Units, u)
			}
		}
		group.Go(func() error {
			err := measure.Verify(ctx, w.Executor(program), part, func(u unit.Unit, v protocol.Verdict) {
				for i, f := range v.Findings {
					v.Findings[i].Path, v.Findings[i].Got, v.Findings[i].Was = schema.Unaliased(f.Path), schema.Unaliased(f.Got), schema.Unaliased(f.Was)
				}
				mu.Lock()
				defer mu.Unlock()
				verdicts[u] = v
			})
			mu.Lock()
			defer mu.Unlock()
			done += len(share)
			stage.Set(float64(done)/float64(len(types)), "")
			return err
		})
	}
	return verdicts, group.Wait()
}

// Shares divides types into those of one program, with at most so many in each share.
func (w *Workers) Shares(types []*Type, most int) iter.Seq2[*build.Worker, []*Type] {
	return func(yield func(*build.Worker, []*Type) bool) {
		byProgram := map[*build.Worker][]*Type{}
		for _, t := range types {
			if program := w.Program(t); program != nil {
				byProgram[program] = append(byProgram[program], t)
			}
		}
		for program, all := range byProgram {
			for share := range slices.Chunk(all, most) {
				if !yield(program, share) {
					return
				}
			}
		}
	}
}
