// Package build turns a type and a choice of rows into a worker program.
//
// It downloads and compiles only the libraries of those rows. A row that can't be
// built is left out, and the worker is built from the others. Workers are cached
// by everything that goes into them, the user's own source included.
package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"serbench"
	"serbench/internal/cache"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/input/gotype"
	"serbench/internal/progress"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// A Builder builds workers in one scratch module.
type Builder struct {
	// StartLimit is how long the init functions of a program may take.
	StartLimit time.Duration

	temp     string
	progress *progress.Reporter
	home     string
	env      []string

	scratch *gotool.Scratch
	cache   cache.Cache
	self    []byte // the hash of this program, whose code shapes the generators' output
}

// New returns a Builder that works in the folder temp, which the caller removes.
func New(temp string, p *progress.Reporter) *Builder {
	return &Builder{StartLimit: time.Minute, temp: temp, progress: p}
}

// At makes b take home for the current folder, with some more settings for the go command.
func (b *Builder) At(home string, env ...string) *Builder {
	b.home, b.env = home, env
	return b
}

// Scratch returns the scratch module. It is made when it is first needed, so that faults
// in a sample are reported before those of the machine.
func (b *Builder) Scratch(ctx context.Context) (*gotool.Scratch, error) {
	if b.scratch != nil {
		return b.scratch, nil
	}
	toolchain, err := gotool.Find(ctx, b.home, b.env...)
	if err != nil {
		return nil, err
	}
	if b.cache, err = cache.Open(); err != nil {
		return nil, err
	}
	if b.self, err = hashExecutable(); err != nil {
		return nil, err
	}

	// The worker packages get a lasting folder, as Go's build cache goes by path.
	sum, err := cache.Sum(serbench.Sources())
	if err != nil {
		return nil, err
	}
	sources, ok := b.cache.Get(cache.Key(sum))
	if !ok {
		if sources, err = b.cache.Put(cache.Key(sum), func(dir string) error { return os.CopyFS(dir, serbench.Sources()) }); err != nil {
			return nil, err
		}
	}
	b.scratch, err = gotool.NewScratch(toolchain, b.temp, sources)
	return b.scratch, err
}

func hashExecutable() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	h := sha256.New()
	_, err = io.Copy(h, f)
	return h.Sum(nil), err
}

// A Worker is a built program.
type Worker struct {
	// Paths has its executable in each of its layouts.
	Paths []string
	// Env holds the settings that it was built with.
	Env gotool.Env
	// Missing says why a row is not in the program.
	Missing map[unit.Codec]Failure

	key     string // of all that went into it
	sources string // the folder of its generated code
	rows    []row
}

// A Failure is why a row could not be built.
type Failure struct {
	Unsupported bool // the library can't express the type, so nothing was tried
	Reason      string
}

// Build returns the program with as many of the rows as can be built.
func (b *Builder) Build(ctx context.Context, p Program, entries []catalog.Entry) (_ *Worker, err error) {
	s, err := b.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	if p, err = p.withTwin(s.Module, entries); err != nil {
		return nil, err
	}
	w := &Worker{Env: s.Env, Missing: map[unit.Codec]Failure{}}
	sources := map[string][]byte{}
	maps.Copy(sources, p.files)
	var rows []row
	for _, e := range entries {
		r, failure := p.plan(s.Module, e)
		if failure != nil {
			w.Missing[e.Codec] = *failure
			continue
		}
		rows = append(rows, r)
		for name, data := range r.emitted.Files {
			sources[r.dir+"/"+name] = data
		}
	}
	if sources[p.dir+"/main.go"], err = p.source(s.Module, rows); err != nil {
		return nil, err
	}

	needs, err := b.imports(sources, rows)
	if err != nil {
		return nil, err
	}
	packages, err := b.download(ctx, needs, rows)
	if err != nil {
		return nil, err
	}
	h := sha256.New()
	fmt.Fprintf(h, "%x %d\n", b.self, p.copies)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(h, "%s %d\n%s", name, len(sources[name]), sources[name])
	}
	if err := s.Fingerprint(h, packages); err != nil {
		return nil, err
	}
	if err := s.Write(p.files); err != nil { // export needs them even if the worker is cached
		return nil, err
	}
	w.rows = rows
	w.key = cache.Key(h.Sum(nil))
	if dir, ok := b.cache.Get(w.key); ok {
		w.Paths, w.sources = p.executables(dir), filepath.Join(dir, "src")
		return w, nil
	}

	if err := s.Write(sources); err != nil {
		return nil, err
	}
	if err := b.compileLibraries(ctx, needs); err != nil {
		return nil, err
	}
	w.Paths, w.sources = p.executables(filepath.Dir(s.Dir)), filepath.Join(s.Dir, p.dir)
	refused := len(w.Missing)
	undo := s.Checkpoint()
	defer func() { err = errors.Join(err, undo()) }() // what a row adds to other packages is for this program alone
	if err := b.assemble(ctx, p, rows, w); err != nil {
		return nil, err
	}
	if err := b.linkCopies(ctx, p, w); err != nil {
		return nil, err
	}
	if len(w.Missing) > refused {
		return w, nil // a failure may pass, so it is not kept
	}
	_, err = b.cache.Put(w.key, func(dir string) error { return w.copyTo(dir, p) })
	return w, err
}

// Prober returns the worker that puts the rows through the probes.
func (b *Builder) Prober(ctx context.Context, entries []catalog.Entry) (*Worker, error) {
	cases := serbench.WorkerPath("probe/cases")
	s, err := b.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	l, err := gotype.Load(ctx, s, false, gotype.Ref{Package: cases})
	if err != nil {
		return nil, err
	}
	return b.Build(ctx, ForProbes(schema.Qualify(cases, "All"), l.Structs(cases)), entries)
}

// imports returns the packages outside the scratch module that a program needs.
func (b *Builder) imports(sources map[string][]byte, rows []row) ([]string, error) {
	var paths []string
	for _, r := range rows {
		paths = append(paths, r.Packages()...)
	}
	for name, data := range sources {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, data, parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); !strings.HasPrefix(path, b.scratch.Module+"/") {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// copyTo fills a cache entry with the program and its generated code.
func (w *Worker) copyTo(dir string, p Program) error {
	for i, to := range p.executables(dir) {
		program, err := os.ReadFile(w.Paths[i])
		if err != nil {
			return err
		}
		if err := os.WriteFile(to, program, 0o700); err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(dir, "src"), os.DirFS(w.sources))
}
