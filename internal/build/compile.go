package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/gotool"
	"serbench/internal/proc"
)

// download makes sure that the modules for needs are there, and lists their packages.
func (b *Builder) download(ctx context.Context, needs []string, rows []linked) ([]gotool.Package, error) {
	if packages, err := b.scratch.ListAvailable(ctx, true, needs...); err == nil || ctx.Err() != nil {
		return packages, err
	}
	stage := b.progress.Start("downloading libraries", time.Duration(len(rows)+1)*3*time.Second)
	defer stage.End()
	for i, r := range rows {
		stage.Set(float64(i)/float64(len(rows)+1), r.Module)
		if len(r.Packages()) == 0 {
			continue
		}
		if _, err := b.scratch.ListAvailable(ctx, false, r.Packages()...); err != nil {
			return nil, fmt.Errorf("cannot download the modules for %s (check the network and GOPROXY, or choose other -codecs): %w", r.Name(), err)
		}
	}
	packages, err := b.scratch.ListAvailable(ctx, false, needs...)
	if err != nil {
		return nil, fmt.Errorf("cannot download the worker's modules (check the network and GOPROXY): %w", err)
	}
	return packages, nil
}

// compileLibraries fills Go's build cache, which is nearly all of a first run's
// wait. A library that doesn't compile is left for assemble to pin on its row.
func (b *Builder) compileLibraries(ctx context.Context, needs []string) error {
	stale, err := b.scratch.Stale(ctx, needs...)
	if err != nil {
		return err
	}
	// Compiling takes time in proportion to the source, plus a little per package.
	const perPackage, bytesPerSecond = 20_000, 250_000
	weights, total := map[string]int64{}, int64(0)
	for _, p := range stale {
		weights[p.ImportPath] = perPackage
		for _, name := range p.Files() {
			if info, err := os.Stat(name); err == nil {
				weights[p.ImportPath] += info.Size()
			}
		}
		total += weights[p.ImportPath]
	}
	if total == 0 {
		return nil
	}

	guess := time.Duration(1+total/bytesPerSecond/int64(runtime.GOMAXPROCS(0))) * time.Second
	stage := b.progress.Start("compiling libraries, which is needed once", guess)
	defer stage.End()
	var done int64
	_, _ = b.scratch.Go(ctx, gotool.Command{
		Args: append([]string{"build", "-v", "--"}, needs...),
		Watch: func(pkg string) {
			if weights[pkg] > 0 {
				stage.Set(float64(done)/float64(total), pkg)
				done += weights[pkg]
			}
		},
	})
	return ctx.Err()
}

// assemble runs the generators and links the program, leaving out the rows for
// which either fails.
func (b *Builder) assemble(ctx context.Context, p Program, rows []linked, w *Worker) error {
	generated := slices.DeleteFunc(slices.Clone(rows), func(r linked) bool { return r.emitted.Generate == nil })
	slices.SortStableFunc(generated, func(a, b linked) int { return strings.Compare(a.dir, b.dir) })
	generated = slices.CompactFunc(generated, func(a, b linked) bool { return a.dir == b.dir }) // variants may share an adapter
	const linkSteps = 3                                                                         // compiling and linking take about as long as three generators
	steps := float64(len(generated) + linkSteps)
	stage := b.progress.Start("building the "+p.dir, time.Duration(steps)*time.Second)
	defer stage.End()

	generating, stopWatching := b.watchInits(ctx, p, w.Paths[0])
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	done := 0
	for _, r := range generated {
		group.Go(func() error {
			err := b.generate(generating, r)
			mu.Lock()
			defer mu.Unlock()
			for _, user := range rows {
				if err != nil && user.dir == r.dir {
					w.Missing[user.Codec] = Failure{Reason: "its generator failed: " + err.Error()}
				}
			}
			done++
			stage.Set(float64(done)/steps, "")
			return ctx.Err()
		})
	}
	if err := errors.Join(group.Wait(), stopWatching()); err != nil {
		return err
	}

	if err := b.extendAll(ctx, rows, w); err != nil {
		return err
	}

	missing := func(r linked) bool {
		_, ok := w.Missing[r.Codec]
		return ok
	}
	rows = slices.DeleteFunc(slices.Clone(rows), missing)
	if err := b.link(ctx, p, rows, w.Paths[0]); err == nil || ctx.Err() != nil || errors.Is(err, errInitBlocks) {
		return err
	}
	// Compiling each adapter is much quicker than linking a program for each, and usually enough.
	compiled := map[string]error{}
	for _, r := range rows {
		pkg := strings.Join(r.adapterPackages(), " ")
		if _, done := compiled[pkg]; !done && pkg != "" {
			compiled[pkg] = b.compile(ctx, r.adapterPackages()...)
		}
		if err := compiled[pkg]; err != nil {
			w.Missing[r.Codec] = Failure{Reason: err.Error()}
		}
	}
	if slices.ContainsFunc(rows, missing) {
		rows = slices.DeleteFunc(rows, missing)
		if err := b.link(ctx, p, rows, w.Paths[0]); err == nil || ctx.Err() != nil {
			return err
		}
	}
	if err := b.link(ctx, p, nil, w.Paths[0]); err != nil {
		return fmt.Errorf("a program that only uses the type %w", err)
	}
	for i, r := range rows {
		stage.Set(float64(i)/float64(len(rows)), "trying "+r.Name()+" alone")
		if err := b.link(ctx, p, rows[i:i+1], w.Paths[0]); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			w.Missing[r.Codec] = Failure{Reason: err.Error()}
		}
	}
	if err := b.link(ctx, p, slices.DeleteFunc(rows, missing), w.Paths[0]); err != nil {
		return fmt.Errorf("the codecs work alone, but their program %w", err)
	}
	return nil
}

var errInitBlocks = errors.New("an init function in the type's package, or in one that it imports, has not returned")

// watchInits returns a context for generators, which may run the user's init functions. If they
// are slow, it starts a program with nothing else in it, and ends them if that blocks.
func (b *Builder) watchInits(ctx context.Context, p Program, out string) (_ context.Context, stop func() error) {
	generating, end := context.WithCancel(ctx)
	found := make(chan error, 1)
	watch := time.AfterFunc(min(b.StartLimit, 15*time.Second), func() {
		err := b.link(ctx, p, nil, out)
		if !errors.Is(err, errInitBlocks) {
			found <- nil
			return
		}
		found <- err
		end()
	})
	return generating, func() error {
		defer end()
		if watch.Stop() {
			return nil
		}
		return <-found
	}
}

// stuck is how long a generator may take, compiling included.
const stuck = 5 * time.Minute

func (b *Builder) generate(ctx context.Context, r linked) error {
	ctx, cancel := context.WithTimeout(ctx, stuck)
	defer cancel()
	files, err := r.emitted.Generate(b.scratch.Runner(ctx, r.dir))
	for name, data := range files {
		err = errors.Join(err, b.scratch.Write(map[string][]byte{path.Join(r.dir, name): data}))
	}
	return err
}

// link builds the program with the given rows, and checks that it starts.
func (b *Builder) link(ctx context.Context, p Program, rows []linked, out string) error {
	main, err := p.source(b.scratch.Module, rows)
	if err != nil {
		return err
	}
	if err := b.scratch.Write(map[string][]byte{p.dir + "/main.go": main}); err != nil {
		return err
	}
	if err := b.goBuild(ctx, p, "", out); err != nil {
		return fmt.Errorf("does not compile: %w", err)
	}

	limit := max(b.StartLimit, 2*time.Second) // loading a large program takes a while too
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd, err := proc.Tethered(ctx, out)
	if err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%w after %s (see -timeout)", errInitBlocks, limit)
	} else if err != nil {
		return fmt.Errorf("does not start: %s", proc.Cause(string(output), err))
	}
	return nil
}

// compile builds packages, and keeps nothing.
func (b *Builder) compile(ctx context.Context, packages ...string) error {
	if _, err := b.scratch.Go(ctx, gotool.Command{Args: append([]string{"build", "--"}, packages...)}); err != nil {
		return fmt.Errorf("does not compile: %w", err)
	}
	return nil
}

func (b *Builder) goBuild(ctx context.Context, p Program, layout, out string) error {
	// Debugging information would double the time to link.
	args := []string{"build", "-ldflags=-w " + layout, "-o", out}
	for _, module := range p.checked {
		args = append(args, "-gcflags="+module+"/...=-d=checkptr")
	}
	_, err := b.scratch.Go(ctx, gotool.Command{Args: append(args, "."), Dir: p.dir})
	return err
}

// Adapter emits one row's adapter and runs its generator, and returns all its files.
// The row's libraries must have been built before.
func (b *Builder) Adapter(ctx context.Context, e catalog.Entry, request emit.Request) (emit.Files, error) {
	pkg, err := e.Adapter.Emit(request)
	if err != nil || pkg.Generate == nil {
		return pkg.Files, err
	}
	r := linked{Entry: e, dir: strings.TrimPrefix(request.Path, b.scratch.Module+"/"), emitted: pkg}
	for name, data := range pkg.Files {
		err = errors.Join(err, b.scratch.Write(map[string][]byte{path.Join(r.dir, name): data}))
	}
	if err := errors.Join(err, b.generate(ctx, r)); err != nil {
		return nil, err
	}
	dir, files := os.DirFS(filepath.Join(b.scratch.Dir, r.dir)), emit.Files{}
	return files, fs.WalkDir(dir, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name], err = fs.ReadFile(dir, name)
		}
		return err
	})
}
