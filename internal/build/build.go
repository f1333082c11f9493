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
	"sync"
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
	// Tags, if set, are the build tags to use in place of those in GOFLAGS.
	Tags string

	temp     string
	progress *progress.Reporter
	place    gotool.Place

	scratch *gotool.Scratch
	cache   cache.Cache
	self    []byte // the hash of this program, whose code shapes the generators' output

	// upgrades holds what each codec and compressor was found to need; see [Builder.Build].
	upgrades   map[string][]gotool.Upgrade
	conditions map[string]bool // whether each that was tried holds at the user's versions
}

// New returns a Builder that works in the folder temp, which the caller removes.
func New(temp string, p *progress.Reporter) *Builder {
	return &Builder{StartLimit: time.Minute, temp: temp, progress: p, upgrades: map[string][]gotool.Upgrade{}, conditions: map[string]bool{}}
}

// MoveTo makes b look for the user's code in another place. It must come before all other work.
func (b *Builder) MoveTo(place gotool.Place) { b.place = place }

// Scratch returns the scratch module. It is made when it is first needed, so that faults
// in a sample are reported before those of the machine.
func (b *Builder) Scratch(ctx context.Context) (*gotool.Scratch, error) {
	if b.scratch != nil {
		return b.scratch, nil
	}
	toolchain, err := gotool.Find(ctx, b.place)
	if err != nil {
		return nil, err
	}
	if b.Tags != "" {
		toolchain.Env.GOFLAGS += " -tags=" + strings.Join(strings.Fields(strings.ReplaceAll(b.Tags, ",", " ")), ",")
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
	if b.scratch, err = gotool.NewScratch(toolchain, b.temp, sources); err != nil {
		return nil, err
	}
	return b.scratch, b.useStandardLibrary()
}

// Join makes all later work use the user's module and its versions, if there is a module.
func (b *Builder) Join(ctx context.Context) error {
	s, err := b.Scratch(ctx)
	if err != nil {
		return err
	}
	return s.Join(ctx)
}

var hashExecutable = sync.OnceValues(func() ([]byte, error) {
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
})

// buildOne returns the program with as many of the rows as can be built, at the versions that
// the scratch module has now.
func (b *Builder) buildOne(ctx context.Context, p Program, entries []catalog.Entry) (_ *Worker, err error) {
	s := b.scratch
	w := &Worker{Env: s.Env, Missing: map[unit.Codec]Failure{}}
	if p, err = p.withMirror(s.Module, entries); err != nil {
		return nil, err
	}
	sources, err := p.sources(s.Module, entries, w)
	if err != nil {
		return nil, err
	}
	needs, err := b.imports(sources, w.rows)
	if err != nil {
		return nil, err
	}
	packages, err := b.download(ctx, needs, w.rows)
	if err != nil {
		return nil, err
	}
	if edited, err := b.useVendoredEdits(ctx, packages); err != nil {
		return nil, err
	} else if edited {
		if packages, err = b.download(ctx, needs, w.rows); err != nil {
			return nil, err
		}
	}
	w.describe(s, packages)
	h := sha256.New()
	fmt.Fprintf(h, "%x %d %s\n", b.self, p.copies, p.checked)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		fmt.Fprintf(h, "%s %d\n%s", name, len(sources[name]), sources[name])
	}
	if err := s.Fingerprint(h, packages); err != nil {
		return nil, err
	}
	if err := s.Write(p.files); err != nil { // export needs them even if the worker is cached
		return nil, err
	}
	w.key = cache.Key(h.Sum(nil))
	if dir, ok := b.cache.Get(w.key); ok {
		return w, w.open(dir, p)
	}

	if err := s.Write(sources); err != nil {
		return nil, err
	}
	if err := b.compileLibraries(ctx, needs); err != nil {
		return nil, err
	}
	w.Paths, w.sources = p.executables(b.temp), filepath.Join(s.Dir, p.dir)
	undo := s.Checkpoint()
	defer func() { err = errors.Join(err, undo()) }() // what a row adds to other packages is for this program alone
	if err := b.assemble(ctx, p, w.rows, w); err != nil {
		return nil, err
	}
	if err := b.linkCopies(ctx, p, w); err != nil {
		return nil, err
	}
	store := b.cache
	if w.hasPassingFailure() {
		store = cache.Cache{Dir: b.temp}
	}
	dir, err := store.Put(w.key, func(dir string) error { return w.save(dir, p) })
	if err != nil {
		return nil, err
	}
	return w, w.open(dir, p)
}

// Prober returns the worker that puts the rows through the probes.
func (b *Builder) Prober(ctx context.Context, entries []catalog.Entry) (*Worker, error) {
	cases := serbench.WorkerPath("check/probe/cases")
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
func (b *Builder) imports(sources map[string][]byte, rows []linked) ([]string, error) {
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
