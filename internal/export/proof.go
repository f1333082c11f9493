package export

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"serbench/internal/build"
	"serbench/internal/emit"
	"serbench/internal/enums"
	"serbench/internal/measure"
	"serbench/internal/printable"
	"serbench/worker/bench"
	"serbench/worker/check/evolution"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// generationFile is the format of the name of a file that holds a [protocol.Generation].
const generationFile = "testdata/stored/%04d.json"

// prove builds the package and runs it, on the bytes of earlier exports and on new values.
func (x *exporter) prove(ctx context.Context, d *draft, proving protocol.Proving) (protocol.Proof, error) {
	scratch, err := x.builder.Scratch(ctx)
	if err != nil {
		return protocol.Proof{}, err
	}
	dir := path.Join("proof", d.Entry.Folder(), path.Base(d.path))
	pkg, err := d.forProof(scratch.Module + "/" + dir)
	if err != nil {
		return protocol.Proof{}, err
	}
	files := emit.Files{}
	maps.Copy(files, x.input.Files)
	for name, text := range pkg {
		files[dir+"/"+name] = text
	}
	program := build.ForExport(x.input.Type, x.input.Source, files, scratch.Module+"/"+dir,
		build.Exported{IsTable: d.Entry.IsTable(), HasDictionary: d.Compression.HasDictionary(), Migrates: d.old != nil})
	worker, err := x.builder.Build(ctx, program, nil)
	if err != nil {
		return protocol.Proof{}, fmt.Errorf("the package of %s cannot be built: %w", d.row(), err)
	}

	stage := x.runner.Progress.Start("trying the package", 0)
	defer stage.End()
	proving.Traits, proving.Generated, proving.Methods = d.Entry.Traits(), d.Entry.Generated(), d.Entry.MarshalMethods()
	var moves []string
	proving.Moved, moves = enums.Renumbered(x.folder.last.Constants, x.input.Constants)
	proving.Declared, proving.Dictionary = x.input.Constants.Values(), x.dictionary
	if d.old != nil {
		proving.From = d.old.row().String()
	}
	job := protocol.Job{
		Task:    protocol.Prove,
		Input:   protocol.Input{Count: fakeCount, Seed: fakeSeed},
		Units:   []unit.Unit{d.row().In(bench.Message)},
		Proving: proving,
	}
	var verdict protocol.Verdict
	err = measure.Verify(ctx, x.runner.Executor(worker.Paths, x.runConfig().Limits()), job, func(_ unit.Unit, v protocol.Verdict) { verdict = v })
	switch {
	case err != nil:
		return protocol.Proof{}, err
	case verdict.Proof == nil:
		return protocol.Proof{}, fmt.Errorf("the package of %s failed when it was tried: %s", d.row(), verdict.Err)
	case len(verdict.Proof.Broken) > 0:
		why := printable.List(brokenWords(verdict.Proof.Broken), 4)
		if len(moves) > 0 {
			why = printable.List(moves, 4) + " (" + enums.Remedy + "): " + why
		}
		return protocol.Proof{}, stranded(d.row(), why)
	case verdict.Proof.Confused != "":
		return protocol.Proof{}, fmt.Errorf("a package cannot read both %s and %s: %s", proving.From, d.row(), verdict.Proof.Confused)
	case len(verdict.Proof.New.Streams) == 0:
		return protocol.Proof{}, fmt.Errorf("the package of %s could not read a file that it wrote", d.row())
	}
	return *verdict.Proof, nil
}

// stranded returns the refusal of an export that would harm stored bytes.
func stranded(row unit.Choice, why string) error {
	return fmt.Errorf("%s would not read the bytes of an earlier export correctly: %s; export to a new folder for a new version of the format", row, why)
}

func brokenWords(broken finding.List) []string {
	var parts []string
	for i, d := range broken { // each generation may show the same
		if slices.IndexFunc(broken, func(o finding.Finding) bool { return o.Path == d.Path }) == i {
			parts = append(parts, evolution.Describe(d))
		}
	}
	return parts
}

// generations returns what the earlier exports kept, oldest first.
func (f *folder) generations() ([]protocol.Generation, error) {
	var all []protocol.Generation
	for n := 1; n <= f.last.Generations; n++ {
		name := fmt.Sprintf(generationFile, n)
		data, err := f.readUnedited(name)
		var g protocol.Generation
		if err == nil {
			err = json.Unmarshal(data, &g)
		}
		if err != nil {
			return nil, fmt.Errorf("the bytes that an earlier export kept in %s are needed to test this one; restore them: %w", f.Dir, err)
		}
		all = append(all, g)
	}
	return all, nil
}

// nextGenerations returns those that the export keeps. The new one is among them if it could
// show something that the others don't. With sameIsEnough, other bytes alone don't count.
func nextGenerations(p protocol.Proof, sameIsEnough bool) []protocol.Generation {
	known := false
	for _, g := range slices.Backward(p.Earlier) {
		if g.Codec != p.New.Codec || g.From != p.New.From && p.New.From != "" || g.Shape != p.New.Shape || g.Constants != p.New.Constants {
			break
		}
		known = known || sameIsEnough || !p.Steady || reflect.DeepEqual(g.Messages, p.New.Messages)
	}
	if known {
		return p.Earlier
	}
	return append(p.Earlier, p.New)
}

func addGenerations(files emit.Files, all []protocol.Generation) error {
	for i, g := range all {
		var text strings.Builder
		enc := json.NewEncoder(&text)
		enc.SetEscapeHTML(false)
		enc.SetIndent("", " ")
		if err := enc.Encode(g); err != nil {
			return err
		}
		files[fmt.Sprintf(generationFile, i+1)] = []byte(text.String())
	}
	return nil
}
