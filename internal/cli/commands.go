package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/cache"
	"serbench/internal/catalog"
	"serbench/internal/emit/gotypes"
	"serbench/internal/output"
	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/report/html"
	"serbench/internal/result"
	"serbench/internal/schema"
)

// action wraps a command that takes an INPUT.
func (a *App) action(command func(context.Context, *session) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		o, err := a.options(cmd)
		if err != nil {
			return err
		}
		temp, err := os.MkdirTemp("", "serbench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temp)
		// The go command compares paths as text.
		if temp, err = filepath.Abs(temp); err != nil {
			return err
		}
		if temp, err = filepath.EvalSymlinks(temp); err != nil {
			return err
		}
		s := &session{options: o, progress: a.progress, temp: temp}
		defer s.close()
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.load(ctx, a.stdin); err != nil {
			return err
		}
		return command(ctx, s)
	}
}

func (a *App) measure(ctx context.Context, s *session) error {
	s.output = cmp.Or(s.output, "results")
	return a.finish(s, report.Options{Color: a.color}, s.run(ctx, true))
}

func (a *App) check(ctx context.Context, s *session) error {
	s.cpus = []int{0}
	if err := a.finish(s, report.Options{Color: a.color, Full: true}, s.run(ctx, false)); err != nil || !s.failOnLoss {
		return err
	}
	var bad []string
	for _, r := range s.doc.Rows {
		if text := r.Codec + " is " + string(r.Status); r.Status != result.Exact && r.Status != result.Equivalent && !slices.Contains(bad, text) {
			bad = append(bad, text)
		}
	}
	if len(bad) > 0 {
		return errors.New("-fail-on-loss: " + printable.List(bad, 10))
	}
	return nil
}

// finish saves and prints whatever a run has to show, even if err cut it short.
func (a *App) finish(s *session, style report.Options, err error) error {
	if s.doc == nil || len(s.doc.Rows) == 0 {
		return err
	}
	if s.doc.Interrupted = err != nil; err != nil && !errors.Is(err, context.Canceled) {
		s.note("The run ended early: " + err.Error())
	}
	err = cmp.Or(err, s.refused)
	s.doc.Advice = advise.For(s.doc, s.advice)
	document, jsonErr := s.doc.JSON()
	if jsonErr != nil {
		return jsonErr
	}
	page, pageErr := html.Render(s.doc)
	err = cmp.Or(err, pageErr)

	// Saving comes first: a closed pipe on standard output ends the program.
	var saved []string
	var saveErr error
	if s.output != "" {
		saved, saveErr = output.Save(s.output, s.doc.Started, files(s.doc, document, page))
	}
	text := string(document)
	if !s.json {
		text = report.Table(s.doc, style)
	}
	_, printErr := io.WriteString(a.stdout, text)
	for _, path := range saved {
		a.progress.Note("saved %s", printable.Line(path))
	}
	if s.kept != "" {
		a.progress.Note("kept the generated code and encoded bytes in %s", printable.Line(s.kept))
	}
	if saveErr != nil {
		return fmt.Errorf("cannot save the results: %w", saveErr)
	}
	return errors.Join(err, printErr)
}

func files(d *result.Document, document, page []byte) []output.File {
	return slices.DeleteFunc([]output.File{
		{Prefix: "result_", Suffix: ".json", Data: document},
		{Prefix: "report_", Suffix: ".html", Data: page},
		{Prefix: "benchmarks_", Suffix: ".txt", Data: report.Benchfmt(d)},
		{Prefix: "serialization_results_", Suffix: ".csv", Data: report.SerializationCSV(d)},
		{Prefix: "redis_results_", Suffix: ".csv", Data: report.RedisCSV(d)},
		{Prefix: "symmetry_results_", Suffix: ".csv", Data: report.SymmetryCSV(d)},
	}, func(f output.File) bool { return f.Data == nil })
}

func (a *App) schema(ctx context.Context, s *session) error {
	in := s.input
	if i := slices.IndexFunc(a.Catalog, func(e catalog.Entry) bool { return e.Format.As == s.as }); i >= 0 {
		e := a.Catalog[i]
		if why := e.Refusal(in.Type); why != "" {
			return fmt.Errorf("%s cannot express the type: %s", e.Format.Name, why)
		}
		_, err := io.WriteString(a.stdout, e.Format.Schema(schema.New(schema.RecordRoots(in.Type)...)))
		return err
	}
	if in.Records == 0 {
		if err := s.countRecords(ctx); err != nil {
			return err
		}
	}
	declarations, err := gotypes.Describe(in.Type)
	if err != nil {
		return err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "// %s: %s\n\n%s", plainCount(in.Records), printable.Line(in.Values), declarations)
	for _, note := range in.Notes {
		a.progress.Note("note: %s", printable.Line(note))
	}
	_, err = io.WriteString(a.stdout, out.String())
	return err
}

// plainCount counts records without separators, for scripts to read.
func plainCount(n int) string { return strings.ReplaceAll(printable.Count(n, "record"), ",", "") }

func (a *App) clean(_ context.Context, cmd *cli.Command) error {
	if cmd.NArg() > 0 {
		return usage("clean takes no INPUT")
	}
	c, err := cache.Open()
	if err != nil {
		return err
	}
	freed, err := c.Clean()
	fmt.Fprintf(a.stdout, "removed %.1f MB from %s\n", float64(freed)/1e6, printable.Line(c.Dir))
	return err
}
