package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/emit/gotypes"
	"serbench/internal/input"
	"serbench/internal/measure"
	"serbench/internal/printable"
	"serbench/internal/protoc"
	"serbench/internal/schema"
	"serbench/support/migrate"
	"serbench/worker/protocol"
)

// Schema returns the input's type in one of the [catalog.Languages], or else as Go
// declarations below the number of records.
func (r Runner) Schema(ctx context.Context, c Config, language string) (string, error) {
	in, err := r.Load(ctx, c.Source)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(r.Catalog, func(e catalog.Entry) bool { return e.Format.As == language }); i >= 0 && language != "" {
		e := catalog.ForInput(r.Catalog, in.Type, nil)[i]
		if e.Adapter.ByDescriptor {
			return describeType(in.Type)
		}
		if why := e.Refusal(in.Type); why != "" {
			return "", fmt.Errorf("%s cannot express the type: %s", e.Format.Name, why)
		}
		return e.Format.Schema(schema.New(schema.RecordRoots(e.Carried(in.Type))...)), nil
	}

	if in.Stored != nil {
		if _, err := r.Census(ctx, c, in, migrate.Signature{}); err != nil {
			return "", err
		}
	} else if in.Records == 0 {
		d, err := r.describe(ctx, c, in)
		if err != nil {
			return "", err
		}
		in.Records = d.Records
		in.Notes = append(in.Notes, d.Notes...)
	}
	declarations, err := describeType(in.Type)
	if err != nil {
		return "", err
	}
	for _, note := range in.Notes {
		r.Progress.Note("note: %s", printable.Line(note))
	}
	count := strings.ReplaceAll(printable.Count(in.Records, "record"), ",", "") // for scripts to read
	return fmt.Sprintf("// %s: %s\n\n%s", count, printable.Line(in.Values), declarations), nil
}

// describeType returns a type for a person to read.
func describeType(t *schema.Type) (string, error) {
	if t.Message != nil {
		return protoc.Describe(t.Message), nil
	}
	return gotypes.Describe(t)
}

// describe asks a worker with no rows about records that only it can load.
func (r Runner) describe(ctx context.Context, c Config, in *input.Input) (protocol.Description, error) {
	worker, err := r.Builder.Build(ctx, build.ForRecords(in.Type, in.Source, in.Files, build.Parts{}), nil)
	if err != nil {
		return protocol.Description{}, err
	}
	s := &session{Runner: r, config: c, input: in}
	return measure.Describe(ctx, s.executor(worker), s.records(c.Source.mostRecords()))
}
