// Package export writes the code that was measured as a package for the user to keep.
// It imports its library and the user's type, and nothing of serbench.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/gotool"
	"serbench/internal/input"
	"serbench/internal/layout"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Config says what to export, and where.
type Config struct {
	Source      run.Source
	Entry       catalog.Entry
	Compression unit.Compression
	Baseline    unit.Choice // decides which fields must be written, and which may be
	// Migrates asks for a package that also reads and writes the baseline's format.
	Migrates bool
	Dir      string
	// Check asks only whether Dir is as the export would leave it.
	Check bool

	// These limit the codec while it is verified, as in [run.Config].
	Timeout  time.Duration
	MemoryGB float64
}

func (c Config) row() unit.Choice { return choice{Entry: c.Entry, Compression: c.Compression}.row() }

// A Result says what was exported.
type Result struct {
	Dir, ImportPath string
	Files           []string         // none after a check
	Requires        []string         // the packages for go get, each at its version
	Upgrades        []result.Upgrade // what that will raise in the user's go.mod
	Next            string           // how to put the package to use
	Notes           []string         // on what changed since the last export, and on losses
}

func (r Result) String() string {
	if r.Files == nil {
		return printable.Line(r.Dir) + " is up to date.\n"
	}
	listed := slices.DeleteFunc(slices.Clone(r.Files), func(name string) bool { return strings.HasPrefix(name, "internal/") })
	listed = append(listed, "internal/, with "+printable.Count(len(r.Files)-len(listed), "file"))
	text := fmt.Sprintf("wrote package %s in %s:\n  %s\n", r.ImportPath, printable.Line(r.Dir), strings.Join(listed, "\n  "))
	for _, u := range r.Upgrades {
		what := strings.Replace(u.String(), "the go line", "the go line of your module", 1)
		text += "Note that using it will raise " + what + ".\n"
	}
	if len(r.Requires) == 0 {
		return text + "It needs no library.\n" + r.Next
	}
	return text + "Add its library with:\n\ngo get " + strings.Join(r.Requires, " ") + "\n" + r.Next
}

// An exporter is one export under way.
type exporter struct {
	Config
	runner  run.Runner
	builder *build.Builder
	folder  *folder
	input   *input.Input

	comparedWith  unit.Codec // the baseline, or the default one
	baselineLoses []string   // paths
	tags          string     // the build tags, as in a,b

	signature signature
	old       *choice        // the format that is migrated from, if any
	oldMemory *layout.Memory // if that has generated code
	remarks   []string       // on the stored values, and on what readers in other languages will see

	dictionary []byte
	upgrades   []gotool.Upgrade // that the package needs in the user's go.mod
}

// Run verifies the row on the input's type, tries its package on the bytes of earlier
// exports, and writes it. A refusal changes no file.
func Run(ctx context.Context, r run.Runner, b *build.Builder, c Config) (Result, error) {
	x := &exporter{Config: c, runner: r, builder: b}
	if err := x.load(ctx); err != nil {
		return Result{}, err
	}
	l, err := x.fit(x.Entry)
	if err != nil {
		return Result{}, err
	}
	chosen, losses, err := x.verify(ctx)
	if err != nil {
		return Result{}, err
	}
	if x.upgrades, err = b.Adopt(ctx, x.Entry, x.Compression); err != nil {
		return Result{}, err
	}
	var proving protocol.Proving
	if x.folder.isUnversioned() {
		proving, err = x.takeOver(ctx, chosen, l)
	} else {
		proving.Earlier, err = x.folder.generations()
	}
	if err != nil {
		return Result{}, err
	}
	d, proof, err := x.try(ctx, chosen, l, proving)
	if err != nil {
		return Result{}, err
	}
	warnings, err := x.judge(losses, proof.Rules, l)
	if err != nil {
		return Result{}, err
	}
	files, err := x.files(d, l, proof)
	if err != nil {
		return Result{}, err
	}
	imports, err := x.folder.imports(files)
	if err != nil {
		return Result{}, err
	}

	done := Result{Dir: c.Dir, ImportPath: x.folder.ImportPath}
	if c.Check {
		return done, cmp.Or(x.checkVersions(), x.folder.check(files))
	}
	done.Files, done.Notes = slices.Sorted(maps.Keys(files)), slices.Concat(l.Notes, warnings, x.remarks, x.migrationNotes(proof))
	if done.Next = x.rollout(); d.servesGRPC() {
		done.Next = grpcLines(x.folder.ImportPath)
	}
	if x.dictionary != nil {
		done.Notes = append(done.Notes, x.folder.dictionaryNote(dictionaryFile(x.Compression)))
	}
	if x.Source.AsStruct && x.input.IsMessage && x.Entry.Format.As == "proto" {
		done.Notes = append(done.Notes, "warning: this folder keeps the schema that an earlier export wrote, whose bytes proto.Unmarshal misreads; "+
			"a new folder gets the message's own")
	}
	for _, value := range proof.CannotHold {
		done.Notes = append(done.Notes, fmt.Sprintf("warning: %s %s", c.Entry.Codec, value))
	}
	for _, u := range x.upgrades {
		done.Upgrades = append(done.Upgrades, result.Upgrade(u))
	}
	if done.Requires, err = x.requirements(ctx, imports); err != nil {
		return Result{}, err
	}
	return done, x.folder.write(files)
}

func (x *exporter) load(ctx context.Context) (err error) {
	if x.folder, err = openFolder(x.Dir); err != nil {
		return err
	}
	if !x.Source.Spec.IsGoType() { // the versions that count are those of the module that gets the package
		x.builder.MoveTo(gotool.Place{Home: x.folder.existing})
	}
	last := x.folder.last
	switch {
	case last.Shapes == nil && x.Check:
		return fmt.Errorf("%s holds no export", x.Dir)
	case last.Shapes != nil && last.Format != x.Entry.Format.Name:
		return fmt.Errorf("%s holds an export in %s, whose bytes %s could not read; export to a new folder, and to migrate them add -from old=./%[1]s", filepath.Clean(x.Dir), last.Format, x.Entry.Codec)
	}
	// Bytes may have been stored under the schema that an earlier export wrote for a message.
	x.Source.AsStruct = last.Shapes != nil && last.Message == ""
	if x.input, err = x.runner.Load(ctx, x.Source); err != nil {
		return err
	}
	if err := x.builder.Join(ctx); err != nil {
		return err
	}
	scratch, err := x.builder.Scratch(ctx)
	if err != nil {
		return err
	}
	_, x.tags, _ = strings.Cut(scratch.Env.Tags(), "=")
	x.Entry = catalog.ForInput([]catalog.Entry{x.Entry}, x.input.Type, nil)[0]
	switch {
	case last.Message != "" && x.input.Type.Message == nil:
		return fmt.Errorf("%s holds an export of the protobuf message %s, and the type is none; export to a new folder", x.Dir, last.Message)
	case x.Entry.Refusal(x.input.Type) != "" && !x.Entry.ViaMirror: // verifying will say why
	case x.Entry.ViaMirror:
		return fmt.Errorf("%s would need a second Go type for the message's oneofs, which export does not write", x.Entry.Codec)
	case x.Entry.Adopt != "":
		return fmt.Errorf("there is nothing to export yet for %s: %s", x.Entry.Codec, x.Entry.Adopt)
	}
	if x.input.Program {
		return errors.New("the type is in package main, which no package can import; move it to another first")
	}
	if err := x.planMigration(); err != nil {
		return err
	}
	if err := x.checkStored(ctx); err != nil {
		return err
	}
	if x.Compression.HasDictionary() {
		if x.dictionary, err = x.loadDictionary(ctx); err != nil {
			return err
		}
	}
	x.input.UseFakes()
	return nil
}

// fit fits the type to what the folder has stored.
func (x *exporter) fit(e catalog.Entry) (layout.Layout, error) {
	return x.fitTo(e, x.folder.last.Memory)
}

func (x *exporter) fitTo(e catalog.Entry, memory layout.Memory) (layout.Layout, error) {
	roots := schema.RecordRoots(e.Carried(x.input.Type))
	if e.IsTable() {
		roots = roots[:1]
	}
	if e.Adapter.ByDescriptor { // which has the numbers; the bytes of earlier exports will show a change
		return layout.Layout{Schema: schema.New(roots...), Memory: layout.Memory{Shapes: map[string]layout.Shape{}}}, nil
	}
	l, err := layout.Fit(e, schema.New(roots...), memory, x.folder.hadJSONKey())
	if err != nil {
		return l, stranded(x.row(), err.Error())
	}
	return l, nil
}

// try writes a row's adapter, and proves its package.
func (x *exporter) try(ctx context.Context, c choice, l layout.Layout, proving protocol.Proving) (*draft, protocol.Proof, error) {
	d, err := newDraft(ctx, x.builder, c, x.input, l.Schema, x.folder.ImportPath, "")
	if err == nil {
		err = x.addOld(ctx, d)
	}
	if err != nil {
		return nil, protocol.Proof{}, err
	}
	d.earlier, d.readsEmpty = proving.Earlier, x.folder.readsEmpty()
	proof, err := x.prove(ctx, d, proving)
	proof.New.Codec, proof.New.Constants = c.row().String(), x.input.Constants.Digest()
	return d, proof, err
}

// files returns all that the folder is to hold.
func (x *exporter) files(d *draft, l layout.Layout, proof protocol.Proof) (emit.Files, error) {
	// A compressor may write other bytes on the machine that checks.
	generations := nextGenerations(proof, x.Check)
	d.InputCopied = d.InputCopied || proof.Aliases
	files, err := d.final(x.folder.ImportPath, proof, len(generations), x.generateLine())
	if err != nil {
		return nil, err
	}
	if err := addGenerations(files, generations); err != nil {
		return nil, err
	}
	m := manifest{Codec: x.row().String(), Format: x.Entry.Format.Name, Generations: len(generations), ReadsEmpty: d.readsEmpty, Memory: l.Memory}
	m.Constants, m.Signature, m.From, m.Old = x.input.Constants, x.signature, proof.New.From, x.oldMemory
	if x.dictionary != nil {
		files[dictionaryFile(x.Compression)], m.DictionaryIsScrubbed = x.dictionary, !x.folder.hasOldDictionary()
	}
	if message := x.input.Type.Message; message != nil {
		m.Message = string(message.Descriptor.FullName())
	}
	files[manifestName], err = m.listing(files)
	return files, err
}
