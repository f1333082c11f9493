package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/report"
	"serbench/internal/report/html"
	"serbench/internal/result"
	"serbench/internal/suggest"
	"serbench/worker/unit"
)

// This file holds the command that works on a saved result, and builds nothing.

func loadResult(path string) (*result.Document, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, usageError{err}
	}
	d, err := result.Parse(data)
	if err != nil {
		return nil, usage("%s is %w", path, err)
	}
	return d, nil
}

func formats() []string { return []string{"table", "md", "csv", "html", "benchfmt"} }

func (a *App) report(_ context.Context, cmd *cli.Command) error {
	format := strings.ToLower(cmd.String("format"))
	if cmd.NArg() != 1 {
		return usage("report needs one RESULT.json")
	} else if !slices.Contains(formats(), format) {
		return usageError{suggest.Unknown("format", format, formats())}
	}
	f := &flagReader{cmd: cmd}
	assume := f.advice()
	if f.err != nil {
		return f.err
	}
	d, err := loadResult(cmd.Args().First())
	if err != nil {
		return err
	}
	d.SetPlaces()
	var modes []unit.Mode
	for _, g := range d.Groups() {
		modes = append(modes, g.Mode)
	}
	if err := assume.Check(modes); err != nil {
		return usageError{err}
	}
	if cmd.IsSet("baseline") {
		return usage("a result keeps the baseline that it was run with, %s; run it again for another", d.Baseline)
	}
	if !cmd.Bool("json") || len(d.Advice) == 0 || slices.ContainsFunc([]string{"bandwidth", "reads", "require", "for"}, cmd.IsSet) {
		d.Advice = advise.Again(d, assume)
	}

	if cmd.Bool("json") {
		format = "json" // which is the file's own content
	} else if format != "table" {
		d = shareable(cmd, d)
	}
	timed := slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Rounds() > 0 })
	return a.print(d, format, report.Options{Color: a.color, Full: !timed})
}

// print writes a document in one of the [formats], or as "json" or "brief".
func (a *App) print(d *result.Document, format string, table report.Options) (err error) {
	var text []byte
	switch format {
	case "json":
		text, err = d.JSON()
	case "brief":
		text = []byte(report.Brief(d, table))
	case "md":
		text = report.Markdown(d)
	case "csv":
		text = report.CSV(d)
	case "html":
		text, err = html.Render(d)
	case "benchfmt":
		text = report.Benchfmt(d)
	default:
		text = []byte(report.Table(d, table))
	}
	if err == nil {
		_, err = a.stdout.Write(text)
	}
	return err
}
