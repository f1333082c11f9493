package export

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/layout"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/internal/schema"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// This file is for a package that also reads the format which it takes over from.

// oldFolder holds that format's package, inside the export.
const oldFolder = "internal/old"

// planMigration finds the old format, and the signature that the package is to have.
func (x *exporter) planMigration() error {
	if x.signature = x.folder.last.Signature; !x.Migrates {
		return nil
	}
	t := x.input.Type
	e, _ := catalog.Find(catalog.ForInput(x.runner.Catalog, t, x.input.Codecs), x.Baseline.Codec)
	x.old = &choice{Entry: e, Compression: x.Baseline.Compression}
	switch {
	case x.Baseline == x.row():
		return fmt.Errorf("-from and -codec are both %s, so there is nothing to migrate", x.row())
	case e.IsTable() || x.Entry.IsTable():
		return errors.New("-from is for single values, and a columnar format has only files; convert those with Read and Write")
	case x.Baseline.Compression.HasDictionary():
		return fmt.Errorf("values in %s cannot be read without their dictionary; give the package that has it, as in -from old=./wire", x.Baseline)
	case e.Refusal(t) != "":
		return fmt.Errorf("%s cannot have written this type: %s", e.Codec, e.Refusal(t))
	case e.ViaMirror || e.Adopt != "" && e.Adapter.Kind != catalog.Own:
		return fmt.Errorf("serbench cannot write a reader of %s for this type; give your own, as in -from old=./wire", e.Codec)
	case x.input.CodecOrigins[e.Name()].ImportPath == x.folder.ImportPath:
		return fmt.Errorf("%s is the old codec itself; export to a new folder", x.Dir)
	}
	needed := newSignature(*x.old, choice{Entry: x.Entry, Compression: x.Compression}, t, x.folder.ImportPath)
	switch {
	case x.signature.Marker != "":
	case x.folder.last.Shapes != nil && (x.signature.isZero() || needed.Marker != ""):
		return fmt.Errorf("%s holds an export that may be in use, and whose values could not be told from those in %s; export to a new folder", x.Dir, x.Baseline)
	default:
		x.signature = needed
	}
	return nil
}

// checkStored refuses a migration that would fail on the user's stored values, if they have given any.
func (x *exporter) checkStored(ctx context.Context) error {
	if x.old == nil || x.input.Stored == nil {
		return nil
	}
	c := run.Config{Source: x.Source, Plan: plan.Config{Baseline: x.Baseline}, Timeout: x.Timeout, MemoryGB: x.MemoryGB}
	before := len(x.input.Notes)
	census, err := x.runner.Census(ctx, c, x.input, x.signature.value())
	const own = "give your own code, as in -from old=./wire"
	switch {
	case err != nil:
		return err
	case census.Misread != nil:
		return fmt.Errorf("your stored values have data for %s, which %s does not read; %s", printable.List(census.Misread, 6), x.Baseline, own)
	case census.Uncompressed > 0:
		return fmt.Errorf("%d of your stored values are not compressed, so a reader of %s would fail on them; %s", census.Uncompressed, x.Baseline, own)
	case census.Ambiguous > 0:
		return fmt.Errorf("%d of your stored values would be taken for values in %s; %s", census.Ambiguous, x.row(), own)
	}
	for _, note := range x.input.Notes[before:] {
		x.remarks = append(x.remarks, "warning: "+note)
	}
	return nil
}

// compareFormats refuses a migration that is not needed, and notes what readers in other languages will see.
func (x *exporter) compareFormats(d *result.Document, row result.Row) error {
	if x.Compression == x.Baseline.Compression && row.HasBaselinesFormat() && row.Switch.Verdict != result.Differs {
		return fmt.Errorf("%s and %s read each other's bytes, so there is nothing to migrate; give -baseline in place of -from", x.row(), x.Baseline)
	}
	for _, f := range row.Findings.Of(finding.Reshaped, finding.GoNames, finding.NotPortable) {
		x.remarks = append(x.remarks, fmt.Sprintf("for readers in other languages: %s %s", row.Codec, d.Explains(row, f)))
	}
	if old := d.Codec(x.Baseline.Codec); old.UnknownFormat || old.CrossLanguage && !old.SelfDescribing {
		x.remarks = append(x.remarks, fmt.Sprintf("for readers in other languages: the fields were not compared, because serbench cannot read %s without its library", old.Name))
	}
	return nil
}

// addOld gives d the package of the old format. That is the library as the user's program calls it, with
// its guard. It refuses no value that the program writes now.
func (x *exporter) addOld(ctx context.Context, d *draft) (err error) {
	if d.signature = x.signature; x.old == nil {
		return nil
	}
	l, err := x.fitOld()
	if err != nil {
		return err
	}
	if d.old, err = newDraft(ctx, x.builder, *x.old, x.input, l.Schema, path.Join(x.folder.ImportPath, oldFolder), path.Join(d.path, oldFolder)); err == nil {
		d.old.isOld = true
	}
	return err
}

// fitOld gives the old format's fields the numbers and keys that they had in the last export.
func (x *exporter) fitOld() (layout.Layout, error) {
	var memory layout.Memory
	if last := x.folder.last; last.From == x.Baseline.String() && last.Old != nil {
		memory = *last.Old
	}
	if !x.old.Entry.Generated() {
		return layout.Layout{}, nil
	}
	l, err := x.fitTo(x.old.Entry, memory)
	x.oldMemory = &l.Memory
	return l, err
}

// addTo adds the old format's package to the files of the export.
func (d *draft) addTo(export emit.Files) error {
	files, err := d.withAPI(d.newAPI(nil, 0), "")
	for name, text := range files {
		export[oldFolder+"/"+name] = text
	}
	return err
}

func (d *draft) hasBatches() bool { return d.Entry.Takes(schema.RecordRoots(d.input.Type)[1].Type) }

// ownAdapter returns the adapter of a user's codec.
func (d *draft) ownAdapter() (emit.Files, error) {
	f := emit.NewFile(d.path)
	f.Doc, f.Taken = "calls the codec that wrote the old values.", emit.ExportedPackageNames()
	for _, root := range schema.RecordRoots(d.input.Type) {
		if marshal, unmarshal, ok := d.Entry.Adapter.Functions.Spell(root.Type); ok {
			f.P("var (\n%s = %s\n%s = %s\n)", privateNames()["Marshal"+root.Name], marshal, privateNames()["Unmarshal"+root.Name], unmarshal)
		}
	}
	text, err := f.Source()
	return emit.Files{mainFile: text}, err
}

// migrationNotes returns what to say of the old format.
func (x *exporter) migrationNotes(proof protocol.Proof) (notes []string) {
	if last := x.folder.last.From; last != "" && last != proof.New.From {
		notes = append(notes, fmt.Sprintf("warning: the package no longer reads %s, so deploy it only once no such value is left.", last))
	}
	if x.old == nil {
		return notes
	}
	if x.folder.last.Shapes != nil && x.folder.last.From == "" {
		notes = append(notes, fmt.Sprintf("warning: the package writes %s again, which its last version cannot read. Call WriteNewFormat(true) as the program starts.", x.Baseline))
	}
	if e := x.old.Entry; e.Generated() && !e.Adapter.ByDescriptor {
		notes = append(notes, fmt.Sprintf("warning: the reader of %s was generated from your type. If other code wrote your values, give that instead, as in -from old=./wire.", e.Codec))
	}
	if proof.OldMisreads {
		notes = append(notes, fmt.Sprintf("warning: %s returns no error for some values in the new format, so a binary from before step 1 would misread them.", x.Baseline))
	}
	return notes
}

// rollout returns the order in which to deploy the package, or "" if it is no migration.
func (x *exporter) rollout() string {
	if x.old == nil {
		return ""
	}
	return strings.NewReplacer("{old}", x.Baseline.String(), "{new}", x.row().String(), "{pkg}", packageName(x.folder.ImportPath)).Replace(`
Deploy it in this order:
  1. Call {pkg}.Marshal and {pkg}.Unmarshal in place of {old}, and deploy that everywhere.
     It reads both formats and still writes {old}, so old and new binaries can run side by side.
  2. Call {pkg}.Shadow(0.01, report) to try {new} on 1% of your live values.
  3. Once every reader has been deployed, call {pkg}.WriteNewFormat(true) from a runtime setting.
     To roll back, set it to false. From here on, never return to a binary from before step 1.
  4. Once every old value has expired or been rewritten, and {pkg}.Reads().Old has stopped growing,
     export again without -from.
`) + x.signature.String() + "\n"
}
