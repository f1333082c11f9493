package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/build"
	"serbench/internal/compare"
	"serbench/internal/input"
	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/revision"
	"serbench/internal/run"
	"serbench/internal/suggest"
	"serbench/worker/unit"
)

func (a *App) compare(ctx context.Context, cmd *cli.Command) error {
	text := cmd.String("fail-over")
	limit, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if cmd.IsSet("fail-over") && (err != nil || !(limit >= 0) || limit > 0 && limit < 1 && !strings.HasSuffix(text, "%")) {
		return usage("-fail-over must be a percentage, as in 10%%")
	}
	format, known := strings.ToLower(cmd.String("format")), []string{"table", "md"}
	if !slices.Contains(known, format) {
		return usageError{suggest.Unknown("format", format, known)}
	}

	var changes compare.Report
	if cmd.IsSet("rev") {
		changes, err = a.compareRevisions(ctx, cmd)
	} else {
		changes, err = compareResults(cmd)
	}
	if err != nil {
		return err
	}
	if cmd.IsSet("fail-over") {
		changes.Limit(limit / 100)
	}
	switch {
	case cmd.Bool("json"):
		enc := json.NewEncoder(a.stdout)
		enc.SetIndent("", "  ")
		err = enc.Encode(changes)
	case format == "md":
		_, err = io.WriteString(a.stdout, report.ComparisonMarkdown(changes))
	default:
		_, err = io.WriteString(a.stdout, report.Comparison(changes, a.color))
	}

	switch {
	case err != nil:
		return err
	case len(changes.Rows) == 0 && !cmd.IsSet("rev"):
		return errors.New("the results have no row in common")
	case len(changes.Findings) == 0 || !cmd.IsSet("fail-over"):
		return nil
	}
	var worse []string
	for _, f := range changes.Findings {
		worse = append(worse, f.Text)
	}
	return errors.New("worse than -fail-over allows: " + printable.List(worse, 3))
}

func compareResults(cmd *cli.Command) (compare.Report, error) {
	if cmd.NArg() != 2 {
		return compare.Report{}, usage("compare needs -rev REVISION and a Go type, or OLD.json and NEW.json")
	}
	before, err := loadResult(cmd.Args().Get(0))
	if err != nil {
		return compare.Report{}, err
	}
	after, err := loadResult(cmd.Args().Get(1))
	if err != nil {
		return compare.Report{}, err
	}
	return compare.Results(before, after), nil
}

func (a *App) compareRevisions(ctx context.Context, cmd *cli.Command) (changes compare.Report, err error) {
	c, err := a.config(cmd, true)
	switch {
	case err != nil:
		return changes, err
	case !c.Source.Spec.IsGoType():
		return changes, usage("-rev compares two versions of a Go type, such as ./order.Order; give a sample with -data")
	case len(c.Source.Counts) > 1:
		return changes, usage("-rev takes one -count")
	}
	c.Probed, c.Folders = false, run.Folders{Files: c.Folders.Files}
	if c.Plan.Weigh = nil; len(c.Plan.Modes) == 0 && c.Advice.Uses == nil {
		c.Source.Spec.Modes = []unit.Mode{unit.Message}
	}
	err = a.withRunner(cmd, func(current run.Runner, _ *build.Builder) error {
		checkout, err := revision.Open(ctx, cmd.String("rev"), current.Temp)
		if err != nil {
			return err
		}
		return a.withRunner(cmd, func(earlier run.Runner, b *build.Builder) error {
			b.At(checkout.Home, checkout.GoEnv()...)
			found, err := current.Beside(ctx, c, earlier, checkout)
			if err == nil {
				changes = found.Report(input.Shown(c.Source.Spec.Name))
			}
			return err
		})
	})
	return changes, err
}
