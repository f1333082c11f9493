package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/build"
	"serbench/internal/module"
	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/internal/suggest"
)

// This file holds check and compare for whole packages.

func takesPackages(cmd *cli.Command) bool {
	return slices.ContainsFunc(cmd.Args().Slice(), module.IsPattern)
}

// moduleConfig reads the flags that bear on packages. It refuses any other that is set, except for those in also.
func moduleConfig(f *flagReader, patterns []string, also ...string) module.Config {
	cmd := f.cmd
	known := append(strings.Fields("count seed tags timeout memory v json show-values format"), also...)
	for _, name := range names(slices.Concat(cmd.Flags, cmd.Root().Flags)) {
		if cmd.IsSet(name) && !slices.Contains(known, name) {
			f.fail("-%s does not apply to %s on packages", name, cmd.Name)
		}
	}
	if format := strings.ToLower(cmd.String("format")); !slices.Contains([]string{"table", "md"}, format) {
		f.fail("%w", suggest.Unknown("format", format, []string{"table", "md"}))
	}
	return module.Config{
		Patterns: patterns, Seed: f.seed(), Count: slices.Max(append(f.positives("count", 10_000), 0)), NotEnums: cmd.StringSlice("not-enums"),
		Limits: run.Config{Source: run.Source{Counts: []int{1}}, Timeout: f.duration("timeout"), MemoryGB: f.gigabytes("memory")}.Limits(),
	}
}

// withModule calls f with the surroundings for a module.
func (a *App) withModule(cmd *cli.Command, f func(module.Surroundings) error) error {
	return a.withRunner(cmd, func(r run.Runner, b *build.Builder) error {
		return f(module.Surroundings{Catalog: a.Catalog, Builder: b, Progress: a.progress, Temp: r.Temp})
	})
}

// printOutline prints an answer in the form that the flags ask for.
func (a *App) printOutline(cmd *cli.Command, o report.Outline, asJSON func() ([]byte, error), lines int) (err error) {
	text := []byte(o.Text(report.Options{Color: a.color, Full: cmd.Bool("v")}, lines))
	if cmd.Bool("json") {
		text, err = asJSON()
	} else if strings.EqualFold(cmd.String("format"), "md") {
		text = []byte(o.Markdown())
	}
	if err == nil {
		_, err = a.stdout.Write(text)
	}
	return err
}

// skipped returns an error if some packages were left out.
func skipped(c result.Coverage) error {
	if len(c.Skipped) == 0 {
		return nil
	}
	return errors.New("these packages do not compile, and were skipped: " + printable.List(c.Skipped, 5))
}

func (a *App) checkModule(ctx context.Context, cmd *cli.Command) error {
	f := &flagReader{cmd: cmd}
	c, chosen := moduleConfig(f, cmd.Args().Slice(), "codecs"), named(f, "codecs", "codec", codecs(a.Catalog))
	if f.err != nil {
		return f.err
	}
	return a.withModule(cmd, func(around module.Surroundings) error {
		m, err := module.Load(ctx, around, c)
		if err != nil {
			return err
		}
		r, err := m.Check(ctx, chosen)
		if err != nil {
			return err
		}
		return cmp.Or(a.printOutline(cmd, report.Module(r), r.JSON, report.ModuleLines), skipped(r.Coverage))
	})
}

func (a *App) gateModule(ctx context.Context, cmd *cli.Command) error {
	f := &flagReader{cmd: cmd}
	c := moduleConfig(f, cmd.Args().Slice(), "rev", "not-enums")
	if f.err != nil {
		return f.err
	}
	return a.withModule(cmd, func(now module.Surroundings) error {
		return a.withModule(cmd, func(then module.Surroundings) error {
			g, err := module.CompareWith(ctx, cmd.String("rev"), now, then, c)
			if err != nil {
				return err
			}
			if err := a.printOutline(cmd, report.Gate(g), g.JSON, report.ModuleLines); err != nil || g.Passed {
				return err
			}
			if slices.ContainsFunc(g.Changes, func(c result.BreakingChange) bool { return !c.Accepted && !c.NotCompared }) {
				return errors.New("the gate failed")
			}
			return usage("the gate could not compare: %w", cmp.Or(skipped(g.Coverage), errors.New("a type has changed, and has no bytes to compare")))
		})
	})
}
