// Package input turns what the user named into a type and a source of records.
package input

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"serbench"
	"serbench/internal/emit"
	"serbench/internal/emit/gotypes"
	"serbench/internal/enums"
	"serbench/internal/gotool"
	"serbench/internal/input/sample"
	"serbench/internal/printable"
	"serbench/internal/progress"
	"serbench/internal/schema"
	"serbench/worker/protocol"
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
	// Delegating is as in [gotype.Loader].
	Delegating map[string]string
	Type       *schema.Type
	// Source is a Go expression for the worker's records.Source, which is given Path.
	Source string
	Path   string
	Files  emit.Files // for the scratch module: the type, if it was inferred

	// Fakes is a Source of made-up values, unless Source is that of a workload.
	Fakes string
	// Constants are those of the named types in a Go type.
	Constants enums.Constants
	// Model is the import path of the type's package, if that isn't the user's.
	Model string
	// Ref names the user's type from anywhere in their module.
	Ref     string
	Program bool // the type is in package main
	// Origin is where the user's type is declared. If it is an alias, Aliased is where its target is.
	Origin, Aliased Origin
	// Sources lists the user's files that the type, its values and their codecs are built from.
	Sources []string

	// Codecs are the user's own.
	Codecs       []schema.Codec
	CodecOrigins map[string]Origin // by name

	// IsMessage is set if protoc-gen-go made the type, though it be taken for a struct.
	IsMessage bool
	// IsMadeUp is set if the records are fakes, or a workload's.
	IsMadeUp bool
	// IsJSON is set if the records at Path are the user's own JSON, and not made from a table.
	IsJSON bool
	// IsProtobuf is set if they are the user's own protobuf bytes.
	IsProtobuf bool
	// Stored is set if a worker has yet to make the file at Path, from stored bytes.
	Stored *Stored

	// Records is how many there are, or 0 if only running the worker will tell.
	Records int
	Values  string // where they come from, in words
	Notes   []string
}

// UseFakes replaces the user's values with made-up ones.
func (in *Input) UseFakes() {
	in.Source, in.Path, in.IsJSON, in.IsProtobuf, in.Stored = cmp.Or(in.Fakes, in.Source), "", false, false, nil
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
	// AsStruct takes a protobuf message for a struct like any other.
	AsStruct bool
	// Baseline is the name of that codec, if the user has given one.
	Baseline string

	Stdin    io.Reader
	Temp     string // a private folder that lasts for the run
	Progress *progress.Reporter
	// Scratch returns the scratch module. A sample can be read without one.
	Scratch func() (*gotool.Scratch, error)
}

// budget returns the most bytes of values to keep.
func (o Options) budget() int {
	if o.CountGiven {
		return largestBudget
	}
	return defaultBudget
}

// Load reads the input.
func (s Spec) Load(ctx context.Context, o Options) (*Input, error) {
	in := new(Input)
	var err error
	if !s.inferred || len(s.Codecs) > 0 {
		err = s.loadGo(ctx, in, o)
	}
	switch {
	case err != nil:
	case s.file != "":
		err = s.loadFile(ctx, in, o)
	case s.isGathered():
		err = s.gather(ctx, in, o)
	}
	return in, err
}

// modelDir is where an inferred type is declared in the scratch module.
const modelDir = "worker/model"

func (s Spec) loadFile(ctx context.Context, in *Input, o Options) error {
	options := sample.Options{
		Count: o.Count, Bytes: o.budget(), Seed: o.Seed, Records: o.Records, Encoding: o.Encoding, Table: o.Table,
		Target: in.Type, Package: cmp.Or(in.Model, gotool.ScratchName+"/"+modelDir), Libraries: o.Libraries,
	}
	if !s.inferred {
		options.Stored = sample.Stored{Path: storedPath(o), HasBaseline: o.Baseline != ""}
		options.Stored.IsOwn = slices.ContainsFunc(s.Codecs, func(c Codec) bool { return c.Name == o.Baseline })
	}
	name, read, err := s.read(ctx, options, o)
	if err != nil {
		return &Error{err}
	}
	if read.IsStored {
		in.setStored(protocol.StoredFile, Shown(name), o)
		in.Stored.Compression = read.Compression
		return nil
	}

	in.Source = fmt.Sprintf("%s[%s](%t)", schema.Qualify(serbench.WorkerPath("records"), "FromJSON"), read.Type.Go, s.inferred)
	in.IsJSON, in.IsProtobuf = read.IsJSON, read.IsBinary
	if t := read.Type; t.Message != nil {
		load := "FromJSON"
		if read.IsBinary {
			load = "FromBinary"
		}
		in.Source = asMessages(t, schema.Qualify(serbench.WorkerPath("records/protorecords"), load)+"["+t.Go+"]")
		in.IsJSON = false // protojson is not for encoding/json to read
	}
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
		place := fmt.Sprintf("%s:%d", name, r.Line)
		if read.IsBinary {
			place = fmt.Sprintf("%s, message %d", name, r.Line)
		}
		_, _ = w.Write(records.Line(place, []byte(r.JSON))) // Flush reports it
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
