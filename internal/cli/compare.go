package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/build"
	"serbench/internal/compare"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/printable"
	"serbench/internal/redact"
	"serbench/internal/report"
	"serbench/internal/revision"
	"serbench/internal/run"
	"serbench/internal/schema"
	"serbench/internal/suggest"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

func (a *App) compare(ctx context.Context, cmd *cli.Command) error {
	if cmd.IsSet("rev") && takesPackages(cmd) {
		return a.gateModule(ctx, cmd)
	}
	text := cmd.String("fail-over")
	limit, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if cmd.IsSet("fail-over") && (err != nil || !(limit >= 0) || limit > 0 && limit < 1 && !strings.HasSuffix(text, "%")) {
		return usage("-fail-over must be a percentage, such as 10%%")
	}
	format, known := strings.ToLower(cmd.String("format")), []string{"table", "md"}
	if !slices.Contains(known, format) {
		return usageError{suggest.Unknown("format", format, known)}
	}

	changes, cause := a.comparison(ctx, cmd)
	if ctx.Err() != nil || cause != nil && format != "md" && !cmd.Bool("json") {
		return cmp.Or(cause, ctx.Err())
	}
	if cause != nil { // a pull request still gets its comment
		why := schema.Unaliased(cause.Error())
		if _, isInput := errors.AsType[*input.Error](cause); isInput && cmd.IsSet("data") && hidesValues(cmd) {
			why = redact.Message(why)
		}
		changes = compare.Failed(changes.Title, errors.New(why))
	}
	isGate, limitText := cmd.IsSet("fail-over"), ""
	if isGate {
		changes.Limit(limit / 100)
		limitText = fmt.Sprintf("%g%%", limit)
	}
	changes.Conclude(limitText)
	if err := cmp.Or(a.printComparison(changes, format, cmd.Bool("json")), cause); err != nil {
		return err
	}

	switch worse := changes.Worse(); {
	case len(changes.Rows) == 0 && !cmd.IsSet("rev"):
		return errors.New("the results have no codec in common")
	case changes.Passed || !isGate && len(changes.Rows) > 0:
		return nil
	case len(worse) > 0:
		return errors.New("the gate failed: " + listFindings(worse))
	}
	return usage("the gate could not compare: %s", listFindings(changes.Findings))
}

// hidesValues reports whether the comparison is in a form that gets shared.
func hidesValues(cmd *cli.Command) bool {
	return !cmd.Bool("show-values") && (cmd.Bool("json") || strings.EqualFold(cmd.String("format"), "md"))
}

func listFindings(findings []compare.Regression) string {
	var texts []string
	for _, f := range findings {
		texts = append(texts, f.Text)
	}
	return printable.List(texts, 3)
}

func (a *App) printComparison(changes compare.Report, format string, asJSON bool) (err error) {
	switch {
	case asJSON:
		enc := json.NewEncoder(a.stdout)
		enc.SetIndent("", "  ")
		err = enc.Encode(changes)
	case format == "md":
		_, err = io.WriteString(a.stdout, report.ComparisonMarkdown(changes))
	default:
		_, err = io.WriteString(a.stdout, report.Comparison(changes, a.color))
	}
	return err
}

// comparison returns what changed. If there is an error, the report has only its title.
func (a *App) comparison(ctx context.Context, cmd *cli.Command) (changes compare.Report, err error) {
	title := "Two results"
	if cmd.IsSet("rev") {
		title = compare.Title(input.Shown(cmd.Args().First()), cmd.String("rev"), "")
		changes, err = a.compareRevisions(ctx, cmd)
	} else {
		changes, err = compareResults(cmd)
	}
	changes.Title = cmp.Or(changes.Title, title)
	return changes, err
}

func compareResults(cmd *cli.Command) (compare.Report, error) {
	if cmd.NArg() != 2 || cmd.IsSet("was") {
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
	if hidesValues(cmd) {
		before, after = redact.Document(before), redact.Document(after)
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
		c.Source.Spec.Modes = []unit.Mode{bench.Message}
	}
	var earlier run.Earlier
	if was := cmd.String("was"); strings.EqualFold(was, "none") {
		earlier.IsNew = true
	} else if ref, ok := gotype.ParseRef(was); ok {
		earlier.Was = &ref
	} else if cmd.IsSet("was") {
		return changes, usage("-was must be a Go type, such as ./old/order.Order, or none")
	}
	err = a.withRunner(cmd, func(current run.Runner, _ *build.Builder) (err error) {
		if earlier.Checkout, err = revision.Open(ctx, cmd.String("rev"), current.Temp); err != nil {
			return err
		}
		return a.withRunner(cmd, func(r run.Runner, _ *build.Builder) error {
			earlier.Runner = r
			found, err := current.Beside(ctx, c, earlier)
			if hidesValues(cmd) {
				found = found.Redacted()
			}
			if err == nil {
				changes = found.Report(input.Shown(c.Source.Spec.Name))
			}
			return err
		})
	})
	return changes, err
}
