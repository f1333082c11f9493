// Package cli is the command line: it turns flags into a Config, and errors into an
// exit status. Results go to standard output, and progress and errors to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/measure"
	"serbench/internal/module"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/progress"
	"serbench/internal/revision"
	"serbench/internal/schema"
	"serbench/worker/bench/redis"
)

// The exit statuses. A lossy or failing library is a finding, and exits 0.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An App is the program and its surroundings.
type App struct {
	Catalog []catalog.Entry

	stdin          io.Reader
	stdout, stderr io.Writer
	progress       *progress.Reporter
	color          bool
	interrupt      context.CancelCauseFunc
}

// New returns the program with the given standard streams.
func New(stdin io.Reader, stdout, stderr io.Writer) *App {
	a := &App{Catalog: append(catalog.All(), catalog.Special()...), stdin: stdin, color: terminalWidth(stdout) > 0 && os.Getenv("NO_COLOR") == ""}
	a.stdout, a.stderr = pipe{stdout, a}, pipe{stderr, a}
	a.progress = progress.New(a.stderr, terminalWidth(stderr))
	return a
}

// A pipe is a standard stream. Once nobody reads it, the run ends as if by Ctrl-C.
type pipe struct {
	io.Writer
	app *App
}

func (p pipe) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		p.app.interrupt(err)
	}
	return n, err
}

// terminalWidth returns 0 unless w is a terminal that understands escapes.
func terminalWidth(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs the command line args, which start with the program's name, and returns
// the exit status.
func (a *App) Run(ctx context.Context, args []string) int {
	ctx, a.interrupt = context.WithCancelCause(ctx)
	defer a.interrupt(nil)
	err := a.command().Run(ctx, args)
	switch {
	case errors.Is(context.Cause(ctx), syscall.EPIPE):
		return exitInterrupted
	case ctx.Err() != nil:
		if err != nil && !errors.Is(err, ctx.Err()) {
			fmt.Fprintln(a.stderr, "serbench:", printable.Line(err.Error()))
		}
		fmt.Fprintln(a.stderr, "serbench: interrupted")
		return exitInterrupted
	case err == nil:
		return exitDone
	}
	fmt.Fprintln(a.stderr, "serbench:", printable.Line(schema.Unaliased(err.Error())))
	if isUsage(err) {
		return exitUsage
	}
	return exitFailed
}

func isUsage(err error) bool {
	return is[usageError](err) || is[*plan.Error](err) || is[*input.Error](err) || is[*measure.InputError](err) ||
		is[*revision.Error](err) || is[*module.Error](err) || errors.Is(err, redis.ErrAddress)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func (a *App) command() *cli.Command {
	root := &cli.Command{
		Name:      "serbench",
		Usage:     "find the serializer that suits your data, and what each would silently change",
		UsageText: "serbench [INPUT] [flags]\nserbench COMMAND [INPUT] [flags]",
		Description: "serbench checks that each serializer returns your records unchanged, measures its size, time\nand allocations, and recommends one.\nINPUT is one of:\n\n" +
			"  users                    a built-in workload (this is the default; see `serbench list`)\n" +
			"  orders.jsonl             a JSON, JSON Lines, CSV or TSV sample; - for standard input\n" +
			"  ./internal/order.Order   a Go type, as the current module sees it\n" +
			"  order.proto:shop.Order   a protobuf message\n\n" +
			"Flags take one dash or two, before or after INPUT.",
		Version:  catalog.OwnVersion(),
		Flags:    rootFlags(),
		Action:   a.measure,
		Commands: a.commands(),
		Reader:   a.stdin, Writer: a.stdout, ErrWriter: a.stderr,
		ExitErrHandler: func(context.Context, *cli.Command, error) {}, // Run chooses the status
	}
	root.OnUsageError = explainFlag
	return root
}

func (a *App) commands() []*cli.Command {
	return []*cli.Command{
		a.swapCommand(),
		using(&cli.Command{
			Name: "check", Usage: "check round trips and compatibility with the baseline, without timing anything", ArgsUsage: "[INPUT | PACKAGES]", Action: a.check,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "format", Usage: "print the result for packages in this `FORMAT`: table, md", Value: "table"},
				&cli.BoolFlag{Name: "fail-on-loss", Usage: "exit 1 if a codec loses data, writes a hidden field or invalid output, or cannot encode the data"},
			},
		}, codecFlags(), baselineFlags(), useFlags(), sourceFlags(), requireFlags(), outputFlags(), keepFlags(), printFlags(), limitFlags()),
		using(&cli.Command{
			Name: "schema", Usage: "print the type as it was read or inferred, and the number of records", ArgsUsage: "INPUT", Action: a.schema,
			Flags: []cli.Flag{&cli.StringFlag{Name: "as", Usage: "print it in this `LANGUAGE`: go, " + strings.Join(catalog.Languages(a.Catalog), ", "), Value: "go"}},
		}, baselineFlags(), sourceFlags()),
		using(&cli.Command{
			Name: "report", Usage: "print a saved result", ArgsUsage: "RESULT.json", Action: a.report,
			Flags: []cli.Flag{&cli.StringFlag{Name: "format", Usage: "print it in this `FORMAT`: " + strings.Join(formats(), ", "), Value: "table"}},
		}, useFlags(), adviceFlags(), requireFlags(), printFlags()),
		using(&cli.Command{
			Name: "compare", Usage: "show what changed since a git revision, or between two saved results", ArgsUsage: "-rev REVISION TYPE | -rev REVISION PACKAGES | OLD.json NEW.json", Action: a.compare,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "rev", Usage: "compare the work tree with this git `REVISION`; each also reads the other's bytes"},
				&cli.StringFlag{Name: "was", Usage: "the name that the `TYPE` has in the revision, or none if it is new", DefaultText: "detected"},
				&cli.StringFlag{Name: "fail-over", Usage: "exit 1 on a new loss or leak, or if time or size grows by more than `N%`"},
				&cli.StringFlag{Name: "format", Usage: "print in this `FORMAT`: table, md", Value: "table"},
			},
		}, codecFlags(), baselineFlags(), useFlags(), sourceFlags(), enumFlags(), printFlags(), timingFlags(), limitFlags(), redisFlags()),
		using(&cli.Command{
			Name: "export", Usage: "write a Go package that uses one codec, into -output", ArgsUsage: "INPUT", Action: a.export,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "codec", Usage: "the `CODEC` to use, such as msgp or protobuf+zstd"},
				&cli.StringFlag{Name: "from", Usage: "also read the `CODEC` that you use now, such as msgpack or ours=./wire, and write it until the program calls WriteNewFormat(true)"},
				&cli.BoolFlag{Name: "check", Usage: "write nothing, and fail if the package is out of date"},
			},
		}, outputFlags(), baselineFlags(), sourceFlags(), enumFlags(), limitFlags()),
		using(&cli.Command{Name: "list", Usage: "list the workloads, codecs and compressors", Action: a.list}),
		using(&cli.Command{Name: "clean", Usage: "empty the cache of programs that serbench has built", Action: a.clean}),
	}
}
