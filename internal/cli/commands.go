package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/build"
	"serbench/internal/cache"
	"serbench/internal/catalog"
	"serbench/internal/export"
	"serbench/internal/list"
	"serbench/internal/measure"
	"serbench/internal/output"
	"serbench/internal/printable"
	"serbench/internal/redact"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/internal/scratchdir"
	"serbench/internal/suggest"
	"serbench/worker/bench"
)

// withRunner calls f with a runner and its builder, whose temporary folder lasts that long.
func (a *App) withRunner(cmd *cli.Command, f func(run.Runner, *build.Builder) error) error {
	temp, err := scratchdir.Make("")
	if err != nil {
		return err
	}
	defer temp.Remove()
	builder := a.newBuilder(cmd, temp.Path)
	return f(run.Runner{
		Catalog:   a.Catalog,
		Builder:   builder,
		Executor:  measure.Program,
		Stdin:     a.stdin,
		Progress:  a.progress,
		Temp:      temp.Path,
		LeaveNote: temp.LeaveNote,
		Inherited: temp.Inherited,
	}, builder)
}

func (a *App) newBuilder(cmd *cli.Command, temp string) *build.Builder {
	builder := build.New(temp, a.progress)
	builder.Tags = cmd.String("tags")
	builder.StartLimit = cmp.Or(cmd.Duration("timeout"), builder.StartLimit)
	return builder
}

func (a *App) measure(ctx context.Context, cmd *cli.Command) error {
	c, err := a.config(cmd, true)
	if err != nil {
		return err
	}
	_, err = a.runAndShow(ctx, cmd, c)
	return err
}

func (a *App) check(ctx context.Context, cmd *cli.Command) error {
	if takesPackages(cmd) {
		return a.checkModule(ctx, cmd)
	}
	if cmd.IsSet("format") {
		return usage("-format is for packages; for one INPUT, save the result with -output and use serbench report")
	}
	c, err := a.config(cmd, false)
	if err != nil {
		return err
	}
	d, err := a.runAndShow(ctx, cmd, c)
	if err != nil || !cmd.Bool("fail-on-loss") {
		return err
	}
	if d == nil {
		return errors.New("-fail-on-loss: no codec ran, so nothing was checked")
	}
	if losses := d.Losses(); len(losses) > 0 {
		return errors.New("-fail-on-loss: " + printable.List(losses, 10))
	}
	return nil
}

// runAndShow saves and prints whatever a run has to show, even if it was cut short.
func (a *App) runAndShow(ctx context.Context, cmd *cli.Command, c run.Config) (d *result.Document, err error) {
	err = a.withRunner(cmd, func(r run.Runner, _ *build.Builder) (err error) {
		d, err = r.Run(ctx, c)
		return err
	})
	if d == nil {
		return nil, err
	}

	shared := sync.OnceValue(func() *result.Document { return shareable(cmd, d) })
	var saved []string
	var saveErr error
	if c.Folders.Output != "" {
		saved, saveErr = output.SaveResult(c.Folders.Output, shared())
	}
	format, shown := "table", d
	if cmd.Bool("json") {
		format, shown = "json", shared()
	} else if c.Timed && !cmd.Bool("v") && !slices.ContainsFunc(c.Plan.Modes, bench.IsUnderLoad) && (!c.Source.Spec.IsWorkload() || !isShaped(c)) {
		format = "brief"
	}
	printErr := a.print(shown, format, report.Options{Color: a.color, Full: !c.Timed})
	for _, path := range saved {
		a.progress.Note("saved %s", printable.Line(path))
	}
	if saveErr != nil {
		return d, fmt.Errorf("cannot save the results: %w", saveErr)
	}
	return d, errors.Join(err, printErr)
}

// shareable returns d as it may leave the terminal.
func shareable(cmd *cli.Command, d *result.Document) *result.Document {
	if cmd.Bool("show-values") {
		return d
	}
	redacted := redact.Document(d)
	if redacted != d {
		redacted.Advice = advise.Again(redacted, advise.Options{}) // whose text has examples too
	}
	return redacted
}

func (a *App) schema(ctx context.Context, cmd *cli.Command) error {
	c, err := a.config(cmd, false)
	if err != nil {
		return err
	}
	language := cmp.Or(cmd.String("as"), "go")
	if known := append(catalog.Languages(a.Catalog), "go"); !slices.Contains(known, language) {
		return usageError{suggest.Unknown("schema language", language, known)}
	}
	return a.withRunner(cmd, func(r run.Runner, _ *build.Builder) error {
		text, err := r.Schema(ctx, c, language)
		if err == nil {
			_, err = io.WriteString(a.stdout, text)
		}
		return err
	})
}

func (a *App) export(ctx context.Context, cmd *cli.Command) error {
	c, err := a.exportConfig(cmd)
	if err != nil {
		return err
	}
	return a.withRunner(cmd, func(r run.Runner, b *build.Builder) error {
		done, err := export.Run(ctx, r, b, c)
		if err != nil {
			return err
		}
		for _, note := range done.Notes {
			a.progress.Note("%s", printable.Line(note))
		}
		_, err = io.WriteString(a.stdout, done.String())
		return err
	})
}

func (a *App) list(_ context.Context, cmd *cli.Command) error {
	if cmd.NArg() > 0 {
		return usage("list takes no INPUT")
	}
	return list.Write(a.stdout, a.Catalog)
}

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
