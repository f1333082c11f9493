package cli

import (
	"context"
	"errors"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/build"
	"serbench/internal/module"
	"serbench/internal/output"
	"serbench/internal/redact"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/internal/suggest"
	"serbench/internal/swap"
)

func (a *App) swapCommand() *cli.Command {
	_, maintained := swap.Targets(a.Catalog)
	return using(&cli.Command{
		Name: "swap", Usage: "check and time the replacement of encoding/json across a module, and write the patch",
		ArgsUsage: "[PACKAGES] [-- FLAGS FOR go test]", Action: a.swap,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "to", Usage: "try the `TARGETS`: JSON libraries, or a version of Go such as go1.27.3", DefaultText: strings.Join(maintained, ",")},
			&cli.BoolFlag{Name: "test", Usage: "also run the module's tests before and after, and compare the values that they use"},
			&cli.StringFlag{Name: "patch", Usage: "write the change into `FILE`, for the only target or else for the best safe one"},
			&cli.StringFlag{Name: "profile", Usage: "predict the saving from the CPU profile in `FILE`"},
			&cli.StringFlag{Name: "format", Usage: "print in this `FORMAT`: table, or md for a pull request", Value: "table"},
		},
	}, dataFlags(), tagFlags(), printFlags(), limitFlags())
}

func (a *App) swap(ctx context.Context, cmd *cli.Command) error {
	f := &flagReader{cmd: cmd}
	patterns, c := a.swapConfig(f)
	loading := moduleConfig(f, patterns, "to", "test", "patch", "profile", "data")
	if f.err != nil {
		return f.err
	}
	return a.withModule(cmd, func(around module.Surroundings) error {
		m, err := module.Load(ctx, around, loading)
		if err != nil {
			return err
		}
		c.NewBuilder = func(temp string) *build.Builder { return a.newBuilder(cmd, temp) }
		s, err := swap.Run(ctx, m, c)
		if err != nil {
			return err
		}
		s.Command = swapCommandLine(cmd, patterns, c.TestFlags)
		for _, candidate := range s.Candidates {
			if name := cmd.String("patch"); candidate.Codec == s.Chosen && name != "" {
				if err = output.Replace(name, candidate.Patch); err == nil {
					s.PatchFile = name
				}
			}
		}
		if hidesValues(cmd) {
			redact.Swap(s)
		}
		if err := errors.Join(err, a.printOutline(cmd, report.Swap(s), s.JSON, report.SwapLines)); err != nil {
			return err
		}
		if !slices.ContainsFunc(s.Candidates, func(c result.Candidate) bool { return c.Safe }) {
			return errors.New("no target is safe")
		}
		return skipped(s.Coverage)
	})
}

func (a *App) swapConfig(f *flagReader) (patterns []string, c swap.Config) {
	cmd := f.cmd
	patterns = cmd.Args().Slice()
	if i := slices.IndexFunc(patterns, func(arg string) bool { return strings.HasPrefix(arg, "-") }); i >= 0 {
		patterns, c.TestFlags = patterns[:i], patterns[i:]
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	if c.Test, c.Data = cmd.Bool("test"), cmd.String("data"); c.TestFlags != nil && !c.Test {
		f.fail("the flags after -- are for go test, so they need -test")
	}
	known, maintained := swap.Targets(a.Catalog)
	for _, name := range f.words("to") {
		if !slices.Contains(known, name) && (!version.IsValid(name) || version.Lang(name) == name) {
			f.fail("%w; or name a release of Go in full, such as go1.27.3", suggest.Unknown("target", name, known))
		} else if !slices.Contains(c.Targets, name) {
			c.Targets = append(c.Targets, name)
		}
	}
	if c.Targets == nil {
		c.Targets = maintained
	}
	if name := cmd.String("patch"); name != "" {
		if !slices.ContainsFunc(c.Targets, func(name string) bool { return !version.IsValid(name) }) {
			f.fail("an upgrade of Go has no patch")
		} else if info, err := os.Stat(name); err == nil && info.IsDir() {
			f.fail("-patch takes a file, and %s is a folder", name)
		} else if _, err := os.Stat(filepath.Dir(name)); err != nil {
			f.fail("-patch: %w", err)
		}
	}
	if _, err := os.Stat(c.Data); c.Data != "" && err != nil {
		f.fail("-data: %w", err)
	}
	if name := cmd.String("profile"); name != "" {
		var err error
		if c.Profile, err = swap.ReadProfile(name); err != nil {
			f.fail("-profile: %w", err)
		}
	}
	return patterns, c
}

// swapCommandLine returns a command that repeats the run, apart from its targets and its output.
func swapCommandLine(cmd *cli.Command, patterns, testFlags []string) string {
	words := slices.Concat(cmd.Path(), patterns, setFlags(cmd, func(name string) bool { return name == "tags" || name == "data" }))
	if cmd.Bool("test") {
		words = append(words, "-test")
	}
	if testFlags != nil {
		words = slices.Concat(words, []string{"--"}, testFlags)
	}
	return shellLine(words)
}
