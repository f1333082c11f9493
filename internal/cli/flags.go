package cli

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/measure"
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
		&cli.StringSliceFlag{Name: "mode", Usage: "`message`, batch, file, redis, redis-batch or all", DefaultText: "the workload's; message,batch,redis for your data"},
		&cli.StringSliceFlag{Name: "compress", Usage: "compress with `a,b`; see serbench list", DefaultText: "none; a few for files"},
		&cli.StringSliceFlag{Name: "count", Usage: "`N` records to generate or to sample; a list sweeps", DefaultText: "the workload's; 10000 from a file; 1000 fakes"},
		&cli.StringSliceFlag{Name: "cpu", Usage: "time with GOMAXPROCS set to `N`; a list sweeps", DefaultText: "Go's own"},
		&cli.StringFlag{Name: "iterations", Usage: "`N` independent rounds; an interval needs 6", DefaultText: "6 to 30, by how long they take"},
		&cli.StringFlag{Name: "seed", Usage: "seed `N` for the data and the order", Value: "1"},
		&cli.StringFlag{Name: "data", Usage: "values for a Go type: a sample `FILE`, or a function such as ./fixtures.Orders; for images, a folder", DefaultText: "fakes"},
		&cli.StringFlag{Name: "records", Usage: "the `PATH` to the records in a JSON envelope, such as data.items"},
		&cli.StringFlag{Name: "encoding", Usage: "the `NAME` of a sample's text encoding, such as windows-1252", DefaultText: "utf-8"},
		&cli.BoolFlag{Name: "reuse", Usage: "add a :reuse row for each library that can reuse a buffer"},
		&cli.StringFlag{Name: "cpuprofile", Usage: "write a CPU profile of each row into `DIR`"},
		&cli.StringFlag{Name: "memprofile", Usage: "write an allocation profile of each row into `DIR`"},
		&cli.StringFlag{Name: "bandwidth", Usage: "advise for a link or disk of this `RATE`, as in 100MB/s or 1Gbit/s", DefaultText: "125MB/s; 50MB/s for an archive"},
		&cli.StringFlag{Name: "reads", Usage: "advise for `N` reads of each write", DefaultText: "1; 10 for a cache"},
		&cli.StringSliceFlag{Name: "require", Usage: "advise only rows with these `TRAITS`: " + strings.Join(advise.Requirements(), ", ")},
		&cli.StringFlag{Name: "output", Usage: "save the results in `DIR`", DefaultText: "./results; check saves nothing"},
		&cli.StringFlag{Name: "keep", Usage: "keep the generated module, schemas and encoded bytes in `DIR`, or in a new folder there if it has files"},
		&cli.BoolFlag{Name: "json", Usage: "print the result document instead of tables"},
		&cli.DurationFlag{Name: "timeout", Usage: "fail a row that is silent for `TIME`", DefaultText: "1m, and more for large inputs"},
		&cli.FloatFlag{Name: "memory", Usage: "fail a row that takes more than `GB` of memory", DefaultText: "4, and more for large inputs"},
		&cli.DurationFlag{Name: "budget", Usage: "cut the rounds of a row that compresses or writes files after `TIME`", DefaultText: "10s, and more for large inputs"},
		&cli.StringFlag{Name: "dir", Usage: "write the files of file mode in `DIR`", DefaultText: "the temporary folder"},
		&cli.BoolFlag{Name: "fsync", Usage: "time the wait for the disk as part of writing a file"},
		&cli.StringFlag{Name: "redis-addr", Usage: "use the server at `HOST:PORT`, or at a redis:// or rediss:// URL", DefaultText: "a private server"},
		&cli.StringFlag{Name: "redis-password", Usage: "its `PASSWORD`; $" + measure.PasswordVar + " keeps it off the command line"},
		&cli.StringFlag{Name: "redis-db", Usage: "its database `N`", DefaultText: "0"},
		&cli.BoolFlag{Name: "skip-redis", Usage: "leave out the Redis modes"},
	}
}

// options are the flags, checked, with the input's defaults filled in.
type options struct {
	spec                   input.Spec
	codecs                 []catalog.Entry
	named                  bool // the rows were named with -codecs
	modes                  []string
	compress               []string // nil to choose
	redis                  protocol.Redis
	redisNamed             bool // a Redis mode was asked for by name
	dir                    string
	fsync                  bool
	budget                 time.Duration // 0 to choose
	advice                 advise.Options
	command                string
	failOnLoss             bool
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
	memory                 float64       // GB; 0 to choose
}

func (a *App) options(cmd *cli.Command) (o options, err error) {
	if cmd.NArg() > 1 {
		return o, usage("expected one INPUT, but got %s", printable.Int(cmd.NArg()))
	}
	o = options{
		records: cmd.String("records"), encoding: cmd.String("encoding"), output: cmd.String("output"),
		keep: cmd.String("keep"), json: cmd.Bool("json"), timeout: cmd.Duration("timeout"), countGiven: cmd.IsSet("count"),
		command: commandLine(cmd), failOnLoss: cmd.Bool("fail-on-loss"),
		dir: cmd.String("dir"), fsync: cmd.Bool("fsync"), budget: cmd.Duration("budget"),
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
	for _, name := range []string{"timeout", "budget"} {
		if cmd.IsSet(name) && cmd.Duration(name) <= 0 {
			return o, usage("-%s must be positive, as in 30s", name)
		}
	}
	if o.memory = cmd.Float("memory"); cmd.IsSet("memory") && !(o.memory >= 0.01 && o.memory <= 1e6) {
		return o, usage("-memory must be a number of GB, as in 8")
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
	if o.advice, err = adviceOptions(cmd); err != nil {
		return o, err
	}
	if o.compress, err = choose("compressor", cmd.StringSlice("compress"), compressions(), nil); err != nil {
		return o, err
	}
	if err := o.chooseModes(cmd); err != nil {
		return o, err
	}
	if o.as != "" && o.as != "go" && !slices.Contains(a.languages(), o.as) {
		return o, usageError{suggest.Unknown("schema language", o.as, append(a.languages(), "go"))}
	}
	reuse := cmd.Bool("reuse") || o.spec.Reuse && !cmd.IsSet("reuse") && !o.named
	if o.codecs, err = a.chooseCodecs(cmd.StringSlice("codecs"), reuse, o.spec.Matrix); err != nil {
		return o, err
	}
	for _, e := range o.codecs {
		if !slices.ContainsFunc(o.modes, e.Suits) && slices.Contains(cmd.StringSlice("codecs"), e.Name) {
			if !e.IsTable() || cmd.IsSet("mode") {
				return o, usage("%s does not run in -mode %s", e.Name, strings.Join(o.modes, ","))
			}
			o.modes = append(slices.Clip(o.modes), protocol.File) // the only one it has
		}
	}
	o.codecs = slices.DeleteFunc(o.codecs, func(e catalog.Entry) bool { return !slices.ContainsFunc(o.modes, e.Suits) })
	return o, nil
}

// chooseModes sets the modes, and what the Redis ones need.
func (o *options) chooseModes(cmd *cli.Command) (err error) {
	given := cmd.StringSlice("mode")
	all := []string{protocol.Message, protocol.Batch, protocol.File, protocol.RedisKey, protocol.RedisBatch}
	if o.modes, err = choose("mode", given, all, o.spec.Modes); err != nil {
		return err
	}
	o.redisNamed = slices.ContainsFunc(given, func(mode string) bool { return protocol.UsesRedis(strings.ToLower(strings.TrimSpace(mode))) })
	if cmd.Bool("skip-redis") || cmd != cmd.Root() {
		o.modes = slices.DeleteFunc(slices.Clone(o.modes), protocol.UsesRedis)
	}
	if len(o.modes) == 0 {
		return usage("no mode is left: -skip-redis and check leave out the Redis modes")
	}

	o.redis = protocol.Redis{Addr: cmd.String("redis-addr"), Password: cmp.Or(cmd.String("redis-password"), os.Getenv(measure.PasswordVar))}
	if cmd.IsSet("redis-db") {
		db, err := strconv.Atoi(cmd.String("redis-db"))
		if o.redis.DB = &db; err != nil || db < 0 {
			return usage("-redis-db must be a whole number from 0 up")
		}
	}
	if o.redis.Addr == "" && !cmd.Bool("skip-redis") && (cmd.IsSet("redis-db") || cmd.IsSet("redis-password")) {
		return usage("-redis-password and -redis-db are for the server that -redis-addr names")
	}
	return nil
}

// chooseCodecs returns the given rows, or else those of the matrix, or else all.
func (a *App) chooseCodecs(given []string, reuse bool, matrix map[string][]string) ([]catalog.Entry, error) {
	var known, usual []string
	for _, e := range a.Catalog {
		if known = append(known, e.Name); e.Variant != catalog.ReuseVariant {
			usual = append(usual, e.Name)
		}
	}
	if len(given) == 0 {
		given = slices.Collect(maps.Keys(matrix))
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
