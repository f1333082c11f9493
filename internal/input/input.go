// Package input turns what the user named into a type and a source of records.
package input

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/emit/gotypes"
	"serbench/internal/gotool"
	"serbench/internal/input/gotype"
	"serbench/internal/input/sample"
	"serbench/internal/printable"
	"serbench/internal/progress"
	"serbench/internal/schema"
	"serbench/internal/suggest"
	"serbench/worker/records"
)

// An Error is a fault in what the user gave.
type Error struct {
	Err error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// An Input is a type and its values.
type Input struct {
	Type *schema.Type
	// Source is a Go expression for the worker's records.Source, which is given Path.
	Source string
	Path   string
	Files  emit.Files // for the scratch module: the type, if it was inferred

	// Fakes is a Source of made-up values, unless Source is that of a workload.
	Fakes string
	// Model is the import path of the type's package, if that isn't the user's.
	Model string
	// Ref names the user's type from anywhere in their module.
	Ref     string
	Dir     string // the folder of its package
	Program bool   // the type is in package main

	// IsJSON is set if the records at Path are the user's own JSON, and not made from a table.
	IsJSON bool

	// Records is how many there are, or 0 if only running the worker will tell.
	Records int
	Values  string // where they come from, in words
	Notes   []string
}

// The most JSON that is kept of a sample: by default, and if -count asks for more.
const (
	defaultBudget = 16_000_000
	largestBudget = 256_000_000
)

// Options say how to load an input.
type Options struct {
	Count      int
	CountGiven bool
	Seed       uint64
	Records    string
	Encoding   string
	Table      sample.Table
	Libraries  schema.Libraries

	Stdin    io.Reader
	Temp     string // a private folder that lasts for the run
	Progress *progress.Reporter
	// Scratch returns the scratch module. A sample can be read without one.
	Scratch func() (*gotool.Scratch, error)
}

// Load reads the input.
func (s Spec) Load(ctx context.Context, o Options) (*Input, error) {
	in := new(Input)
	var err error
	if !s.inferred {
		err = s.loadType(ctx, in, o)
	}
	if s.file != "" && err == nil {
		err = s.loadFile(ctx, in, o)
	}
	return in, err
}

func (s Spec) loadType(ctx context.Context, in *Input, o Options) error {
	scratch, err := o.Scratch()
	if err != nil {
		return err
	}
	stage := o.Progress.Start("reading the type", 0)
	defer stage.End()
	if w := s.workload; w != nil {
		in.Records, in.Values, in.Model = o.Count, "generated from the seed", w.ref("").Package
		if s.folder != "" {
			in.Records, in.Values, in.Path = 0, "from the files in "+Shown(s.folder), s.folder
		}
		_, err := o.readType(ctx, scratch, in, w.ref(w.typ), new(w.ref(w.generate)), false)
		return err
	}

	if scratch.Env.InModule() {
		err = scratch.Join()
	} else if first, _, _ := strings.Cut(s.goType.Package, "/"); s.goType.IsFolder() || strings.Contains(first, ".") {
		err = fmt.Errorf("%s is looked up from the current module, but there is no go.mod in this folder or above it", s.Name)
	}
	var l *gotype.Loader
	if err == nil {
		l, err = o.readType(ctx, scratch, in, *s.goType, s.function, true)
	}
	if missing, ok := errors.AsType[*gotype.NotFoundError](err); ok {
		err = fmt.Errorf("%w%s", err, suggest.Hint(missing.Name, missing.Others))
	}
	if tool, ok := errors.AsType[*gotool.Error](err); ok && tool.Offline() {
		return fmt.Errorf("cannot download modules (check the network and GOPROXY): %w", tool)
	} else if err != nil {
		return &Error{err}
	}

	if note := notCompared(in.Type); note != "" {
		in.Notes = append(in.Notes, note)
	}
	in.Ref = gotype.Ref{Package: l.ImportPath(s.goType.Package), Name: s.goType.Name}.String()
	in.Dir = l.Dir(s.goType.Package)
	in.Fakes, in.Program = fakeSource(in.Type, l.Constants), l.IsProgram(s.goType.Package)
	if s.function != nil {
		in.Values = "returned by " + s.function.String()
	} else if s.file == "" {
		in.Source, in.Records = in.Fakes, o.Count
		in.Values = "fake values made up from the seed; give real ones with -data"
	}
	return nil
}

// readType sets the input's type, and its source if a function gives the values.
func (o Options) readType(ctx context.Context, scratch *gotool.Scratch, in *Input, typ gotype.Ref, function *gotype.Ref, nest bool) (*gotype.Loader, error) {
	refs := []gotype.Ref{typ}
	if function != nil {
		refs = append(refs, *function)
	}
	l, err := gotype.Load(ctx, scratch, nest, refs...)
	if err != nil {
		return nil, err
	}
	l.Conventions = o.Libraries.Conventions
	if in.Type, err = l.Type(typ); err != nil {
		return nil, err
	}
	if t := in.Type; t.Is != "" {
		return nil, fmt.Errorf("%s is %s; name a type that holds data", typ, t.Is)
	} else if t.Kind == schema.Struct && len(t.Fields) == 0 {
		return nil, fmt.Errorf("%s has no exported fields, so there is nothing to serialize", typ)
	}
	if function != nil {
		if in.Source, err = l.Function(*function, typ); err != nil {
			return nil, err
		}
	}
	return l, l.Expose()
}

func fakeSource(t *schema.Type, constants map[string][]string) string {
	var source strings.Builder
	fmt.Fprintf(&source, "%s[%s](map[string][]string{\n", schema.Qualify("serbench/worker/fake", "Source"), t.Go)
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		fmt.Fprintf(&source, "%q: %s,\n", name, strings.TrimPrefix(fmt.Sprintf("%#v", constants[name]), "[]string"))
	}
	return source.String() + "})"
}

// notCompared lists the fields that aren't data, or returns "".
func notCompared(root *schema.Type) string {
	var fields []string
	schema.Walk(root, []string{"json"}, func(path string, t *schema.Type) bool {
		prefix := strings.TrimPrefix(path+".", "(record).")
		for _, name := range t.Unexported {
			if len(t.Fields) == 0 {
				break // with nothing else to it, the value is compared whole
			}
			fields = append(fields, prefix+name+" (unexported)")
		}
		for _, f := range t.Ignored {
			fields = append(fields, prefix+f.Name+` (json:"-")`)
		}
		return true
	})
	if len(fields) == 0 {
		return ""
	}
	return "Not compared in the round trips, since they are hidden from JSON: " + printable.List(fields, 20) + "."
}

// modelDir is where an inferred type is declared in the scratch module.
const modelDir = "worker/model"

func (s Spec) loadFile(ctx context.Context, in *Input, o Options) error {
	options := sample.Options{
		Count: o.Count, Bytes: defaultBudget, Seed: o.Seed, Records: o.Records, Encoding: o.Encoding, Table: o.Table,
		Target: in.Type, Package: gotool.ScratchName + "/" + modelDir, Libraries: o.Libraries,
	}
	if o.CountGiven {
		options.Bytes = largestBudget
	}
	name, read, err := s.read(ctx, options, o)
	if err != nil {
		return &Error{err}
	}

	in.Source = fmt.Sprintf("%s[%s](%t)", schema.Qualify("serbench/worker/records", "FromJSON"), read.Type.Go, s.inferred)
	in.IsJSON = read.IsJSON
	in.Notes = append(in.Notes, read.Notes...)
	in.Values = "all that are in " + Shown(name)
	if kept := len(read.Records); kept < read.Total {
		in.Values = fmt.Sprintf("a seeded sample of the %s in %s", printable.Int(read.Total), Shown(name))
		if kept < o.Count {
			in.Values += fmt.Sprintf(", cut to fit %d MB", options.Bytes/1_000_000)
		}
	}
	if s.inferred {
		in.Type, in.Records, in.Model = read.Type, len(read.Records), options.Package
		in.Fakes = fakeSource(in.Type, nil)
		model, err := gotypes.Package(options.Package, in.Type)
		if err != nil {
			return err
		}
		in.Files = emit.Files{modelDir + "/model.go": model}
	}

	in.Path = filepath.Join(o.Temp, "records")
	f, err := os.Create(in.Path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	for _, r := range read.Records {
		_, _ = w.Write(records.Line(fmt.Sprintf("%s:%d", name, r.Line), []byte(r.JSON))) // Flush reports it
	}
	return errors.Join(w.Flush(), f.Close())
}

func (s Spec) read(ctx context.Context, options sample.Options, o Options) (name string, read *sample.Sample, err error) {
	name, r, size := sample.Stdin, o.Stdin, int64(0)
	if s.file != "-" {
		f, err := os.Open(s.file)
		if err != nil {
			return "", nil, err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil {
			size = info.Size()
		}
		name, r = s.file, f
	}
	stage := o.Progress.Start("reading "+printable.Line(name), 0)
	defer stage.End()

	// Reading a pipe or a terminal can block past a Ctrl-C.
	type outcome struct {
		read *sample.Sample
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		read, err := sample.Read(ctx, name, stage.Reader(r, size), options)
		done <- outcome{read, err}
	}()
	select {
	case out := <-done:
		return name, out.read, out.err
	case <-ctx.Done():
		return name, nil, ctx.Err()
	}
}
