package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/compare"
	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/report/html"
	"serbench/internal/result"
	"serbench/internal/suggest"
)

// This file holds the commands that work on saved results, and build nothing.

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
	if cmd.IsSet("baseline") {
		return usage("a result keeps the baseline that it was run with, %s; run it again for another", d.Baseline)
	}
	if len(d.Advice) == 0 || slices.ContainsFunc([]string{"bandwidth", "reads", "require"}, cmd.IsSet) {
		d.Advice = advise.For(d, assume)
	}

	if cmd.Bool("json") {
		format = "json"
	}
	timed := slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Rounds() > 0 })
	return a.print(d, format, report.Options{Color: a.color, Full: !timed})
}

// print writes a document in one of the [formats], or as "json".
func (a *App) print(d *result.Document, format string, table report.Options) (err error) {
	var text []byte
	switch format {
	case "json":
		text, err = d.JSON()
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

func (a *App) compare(_ context.Context, cmd *cli.Command) error {
	if cmd.NArg() != 2 {
		return usage("compare needs OLD.json and NEW.json")
	}
	limit, err := strconv.ParseFloat(strings.TrimSuffix(cmd.String("fail-over"), "%"), 64)
	if cmd.IsSet("fail-over") && (err != nil || !(limit >= 0) || limit > 0 && limit < 1 && !strings.HasSuffix(cmd.String("fail-over"), "%")) {
		return usage("-fail-over must be a percentage, as in 10%%")
	}
	before, err := loadResult(cmd.Args().Get(0))
	if err != nil {
		return err
	}
	after, err := loadResult(cmd.Args().Get(1))
	if err != nil {
		return err
	}
	changes := compare.Results(before, after)
	if _, err := io.WriteString(a.stdout, report.Comparison(changes, a.color)); err != nil {
		return err
	}
	if len(changes.Rows) == 0 {
		return errors.New("the results have no row in common")
	}
	if worse := changes.Regressions(limit / 100); cmd.IsSet("fail-over") && len(worse) > 0 {
		return fmt.Errorf("worse than -fail-over allows: %s", printable.List(worse, 10))
	}
	return nil
}
