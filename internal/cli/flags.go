package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/printable"
	"serbench/internal/suggest"
	"serbench/worker/protocol"
)

const (
	maxCount  = 10_000_000
	maxRounds = 1000
	maxCPU    = 1024
)

func flags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "codecs", Usage: "the rows to run, as `a,b`", DefaultText: "all"},
		&cli.StringSliceFlag{Name: "mode", Usage: "`message`, batch or all", DefaultText: "the workload's, or all"},
		&cli.StringSliceFlag{Name: "count", Usage: "`N` records to generate or to sample; a list sweeps", DefaultText: "the workload's; 10000 from a file; 1000 fakes"},
		&cli.StringSliceFlag{Name: "cpu", Usage: "time with GOMAXPROCS set to `N`; a list sweeps", DefaultText: "Go's own"},
		&cli.StringFlag{Name: "iterations", Usage: "`N` independent rounds; an interval needs 6", DefaultText: "6 to 10"},
		&cli.StringFlag{Name: "seed", Usage: "seed `N` for the data and the order", Value: "1"},
		&cli.StringFlag{Name: "data", Usage: "values for a Go type: a sample `FILE`, or a function such as ./fixtures.Orders; for images, a folder", DefaultText: "fakes"},
		&cli.StringFlag{Name: "records", Usage: "the `PATH` to the records in a JSON envelope, such as data.items"},
		&cli.StringFlag{Name: "encoding", Usage: "the `NAME` of a sample's text encoding, such as windows-1252", DefaultText: "utf-8"},
		&cli.BoolFlag{Name: "reuse", Usage: "add a :reuse row for each library that can reuse a buffer"},
		&cli.StringFlag{Name: "cpuprofile", Usage: "write a CPU profile of each row into `DIR`"},
		&cli.StringFlag{Name: "memprofile", Usage: "write an allocation profile of each row into `DIR`"},
		&cli.StringFlag{Name: "output", Usage: "save the results in `DIR`", DefaultText: "./results; check saves nothing"},
		&cli.StringFlag{Name: "keep", Usage: "keep the generated module, schemas and encoded bytes in a new folder in `DIR`"},
		&cli.BoolFlag{Name: "json", Usage: "print the result document instead of tables"},
		&cli.DurationFlag{Name: "timeout", Usage: "fail a row that is silent for `TIME`", DefaultText: "1m, and more for large inputs"},
		&cli.BoolFlag{Name: "skip-redis", Usage: "use no Redis server (this version never does)"},
	}
}

// options are the flags, checked, with the input's defaults filled in.
type options struct {
	spec                   input.Spec
	codecs                 []catalog.Entry
	named                  bool // the rows were named with -codecs
	modes                  []string
	as                     string
	cpuProfile, memProfile string
	counts                 []int
	countGiven             bool
	cpus                   []int // just 0 for Go's own
	rounds                 int   // 0 to choose
	seed                   uint64
	records                string
	encoding               string
	output                 string
	keep                   string
	json                   bool
	timeout                time.Duration // 0 to choose
}

func (a *App) options(cmd *cli.Command) (o options, err error) {
	if cmd.NArg() > 1 {
		return o, usage("expected one INPUT, but got %s", strings.Join(cmd.Args().Slice(), " and "))
	}
	o = options{
		records: cmd.String("records"), encoding: cmd.String("encoding"), output: cmd.String("output"),
		keep: cmd.String("keep"), json: cmd.Bool("json"), timeout: cmd.Duration("timeout"), countGiven: cmd.IsSet("count"),
		named: cmd.IsSet("codecs"), as: cmd.String("as"), cpuProfile: cmd.String("cpuprofile"), memProfile: cmd.String("memprofile"),
	}
	var commands []string
	for _, c := range cmd.Root().Commands {
		commands = append(commands, c.Name)
	}
	if o.spec, err = input.Parse(cmp.Or(cmd.Args().First(), input.Workloads()[0].Name), cmd.String("data"), commands); err != nil {
		return o, err
	}
	for _, name := range []string{"records", "encoding"} {
		if cmd.IsSet(name) && !o.spec.HasFile() {
			return o, usage("-%s is for a sample file, and none is given", name)
		}
	}
	if cmd.IsSet("timeout") && o.timeout <= 0 {
		return o, usage("-timeout must be positive, as in 30s")
	}
	if o.seed, err = strconv.ParseUint(cmd.String("seed"), 10, 64); err != nil {
		return o, usage("-seed must be a whole number from 0 up, not %q", cmd.String("seed"))
	}
	if cmd.IsSet("iterations") {
		if o.rounds, err = positive("iterations", cmd.String("iterations"), maxRounds); err != nil {
			return o, err
		}
	}
	if o.counts, err = positives(cmd, "count", maxCount, o.spec.Counts); err != nil {
		return o, err
	}
	if o.cpus, err = positives(cmd, "cpu", maxCPU, []int{0}); err != nil {
		return o, err
	}
	if o.modes, err = choose("mode", cmd.StringSlice("mode"), []string{protocol.Message, protocol.Batch}, o.spec.Modes); err != nil {
		return o, err
	}
	if o.as != "" && o.as != "go" && !slices.Contains(a.languages(), o.as) {
		return o, usageError{suggest.Unknown("schema language", o.as, append(a.languages(), "go"))}
	}
	reuse := cmd.Bool("reuse") || o.spec.Reuse && !cmd.IsSet("reuse") && !o.named
	o.codecs, err = a.chooseCodecs(cmd.StringSlice("codecs"), reuse)
	return o, err
}

func (a *App) chooseCodecs(given []string, reuse bool) ([]catalog.Entry, error) {
	var known, usual []string
	for _, e := range a.Catalog {
		if known = append(known, e.Name); e.Variant != catalog.ReuseVariant {
			usual = append(usual, e.Name)
		}
	}
	if slices.Contains(given, "all") {
		given = append(slices.DeleteFunc(slices.Clone(given), func(name string) bool { return name == "all" }), usual...)
	}
	names, err := choose("codec", given, known, usual)
	return slices.DeleteFunc(slices.Clone(a.Catalog), func(e catalog.Entry) bool {
		added := reuse && e.Variant == catalog.ReuseVariant && slices.Contains(names, e.Library)
		return !added && !slices.Contains(names, e.Name)
	}), err
}

// languages returns the names of the schema languages.
func (a *App) languages() []string {
	var names []string
	for _, e := range a.Catalog {
		if e.Format.As != "" && !slices.Contains(names, e.Format.As) {
			names = append(names, e.Format.As)
		}
	}
	return names
}

// choose returns the known names that were given, in their usual order.
func choose(what string, given, known, otherwise []string) ([]string, error) {
	if len(given) == 0 {
		return otherwise, nil
	}
	wanted := map[string]bool{}
	for _, name := range given {
		name = strings.ToLower(strings.TrimSpace(name))
		if wanted[name] = true; name != "all" && !slices.Contains(known, name) {
			return nil, usageError{suggest.Unknown(what, name, known)}
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !wanted[name] && !wanted["all"] }), nil
}

func positives(cmd *cli.Command, flag string, most int, otherwise []int) ([]int, error) {
	if !cmd.IsSet(flag) {
		return otherwise, nil
	}
	var numbers []int
	for i, text := range cmd.StringSlice(flag) {
		if i > 0 && len(text) == 3 && text[0] == '0' {
			return nil, usage("a comma in -%s separates a list; write thousands without one", flag)
		}
		n, err := positive(flag, text, most)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, n)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

func positive(flag, text string, most int) (int, error) {
	n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	if err != nil || n < 1 || n > most {
		return 0, usage("-%s must be a whole number from 1 to %s, not %q", flag, printable.Int(most), text)
	}
	return n, nil
}
