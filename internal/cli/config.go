package cli

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/catalog"
	"serbench/internal/export"
	"serbench/internal/input"
	"serbench/internal/input/gather"
	"serbench/internal/input/sample"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/internal/suggest"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// config returns the run that the flags ask for. One that isn't timed leaves out Redis
// and -cpu, and saves nothing by default.
func (a *App) config(cmd *cli.Command, timed bool) (run.Config, error) {
	f := &flagReader{cmd: cmd}
	source := f.source()
	source.Spec.Codecs = f.ownCodecs(a.Catalog)
	c := run.Config{
		Source:   source,
		Plan:     f.plan(catalog.ForInput(a.Catalog, nil, source.Spec.CodecNames())),
		Advice:   f.advice(),
		Timed:    timed,
		Probed:   true,
		Rounds:   f.positive("iterations", maxRounds),
		Budget:   f.duration("budget"),
		Timeout:  f.duration("timeout"),
		MemoryGB: f.gigabytes("memory"),
		Fsync:    cmd.Bool("fsync"),
		Redis:    f.redis(),
		Command:  commandLine(cmd),
		Folders: run.Folders{
			Files:      cmd.String("dir"),
			Keep:       cmd.String("keep"),
			CPUProfile: cmd.String("cpuprofile"),
			MemProfile: cmd.String("memprofile"),
			Output:     cmd.String("output"),
		},
	}
	c.Plan.Sorted = slices.Contains(c.Advice.Require, result.Deterministic)
	c.LiveHeap = f.heap(c.Plan.Modes)
	c.NeedsRedis = slices.ContainsFunc(named(f, "mode", "mode", bench.Modes()), bench.UsesRedis)
	cpus := f.positives("cpu", maxCPU)
	if timed {
		c.CPUs = cpus
		c.Plan.Weigh = weighed(c)
		c.Folders.Output = cmp.Or(c.Folders.Output, "results")
	} else {
		c.Plan.SkipRedis = true
	}
	if c.Advice.Uses != nil {
		c.Source.Spec.Modes = advise.Modes(c.Advice.Uses)
	}
	if err := c.Advice.Check(c.Plan.Modes); err != nil && len(c.Plan.Modes) > 0 {
		f.fail("%w", err)
	}
	c.Args, c.DataArgs = inputArgs(cmd, source.Spec)
	c.BaselineArg = baselineArg(c.Plan.Baseline.Codec, source.Spec.Codecs)
	return c, f.err
}

// weighed returns the modes of a run for advice, or nil for a run that is to do as its flags or
// its workload say.
func weighed(c run.Config) []unit.Mode {
	switch {
	case slices.ContainsFunc(c.Plan.Modes, bench.IsUnderLoad) && !c.Plan.Named(): // which is too slow for every codec
		return c.Plan.Modes
	case c.Advice.Uses != nil:
		return advise.Modes(c.Advice.Uses)
	case c.Source.Spec.IsWorkload() && !isShaped(c):
		return c.Source.Spec.Advised
	case c.Source.Spec.IsWorkload() || len(c.Plan.Modes) > 0 || len(c.Plan.Compressions) > 0:
		return nil
	}
	return []unit.Mode{bench.Message, bench.Batch, bench.File, bench.Redis}
}

// isShaped reports whether flags say what to measure, so that the figures matter more than the advice.
func isShaped(c run.Config) bool {
	return c.Plan.Named() || len(c.Plan.Modes) > 0 || len(c.Plan.Compressions) > 0 || c.Plan.Reuse != nil || len(c.Source.Counts) > 1 || len(c.CPUs) > 0
}

func (a *App) exportConfig(cmd *cli.Command) (export.Config, error) {
	if !cmd.IsSet("codec") || !cmd.IsSet("output") || cmd.NArg() == 0 {
		return export.Config{}, usage("export needs an INPUT, -codec CODEC and -output DIR")
	}
	f := &flagReader{cmd: cmd}
	if input.IsCodec(cmd.String("codec")) {
		return export.Config{}, usage("export writes the code for a codec that serbench list shows, and not for one of your own")
	}
	choice := f.choice("codec", a.Catalog)
	entry, _ := catalog.Find(a.Catalog, choice.Codec)
	if why := (plan.Task{Unit: choice.In(bench.Message), Entry: entry}).Refusal(); why != "" {
		f.fail("%s", why)
	}
	source := f.source()
	source.Spec.Codecs = f.ownCodecs(a.Catalog)
	entries := catalog.ForInput(a.Catalog, nil, source.Spec.CodecNames())
	baseline, from := f.choice("baseline", entries), f.choice("from", entries)
	if cmd.IsSet("baseline") && cmd.IsSet("from") && baseline != from {
		f.fail("-from is the codec that you use now, so it cannot differ from -baseline")
	}
	c := export.Config{
		Source:      source,
		Entry:       entry,
		Compression: choice.Compression,
		Baseline:    cmp.Or(from, baseline),
		Migrates:    cmd.IsSet("from"),
		Dir:         cmd.String("output"),
		Check:       cmd.Bool("check"),
		Timeout:     f.duration("timeout"),
		MemoryGB:    f.gigabytes("memory"),
	}
	return c, f.err
}

func codecs(entries []catalog.Entry) []unit.Codec {
	var all []unit.Codec
	for _, e := range entries {
		all = append(all, e.Codec)
	}
	return all
}

func (f *flagReader) source() run.Source {
	cmd := f.cmd
	var commands []string
	for _, c := range cmd.Root().Commands {
		commands = append(commands, c.Name)
	}
	if first := cmd.Args().First(); cmd.NArg() > 1 {
		if hint := suggest.Hint(first, commands); cmd == cmd.Root() && !strings.ContainsAny(first, `./\`) && strings.Contains(hint, "did you mean") {
			f.fail("unknown command %q%s", first, hint)
		}
		f.fail("expected one INPUT, but got %s", printable.Int(cmd.NArg()))
	}
	spec, err := input.Parse(cmp.Or(cmd.Args().First(), input.Workloads()[0].Name), cmd.String("data"), commands)
	f.err = cmp.Or(f.err, err)
	for _, name := range names(sampleFlags()) {
		if cmd.IsSet(name) && !spec.HasFile() {
			f.fail("-%s is for a sample file, and none is given", name)
		}
	}
	if spec.ProtoPath = cmd.StringSlice("proto-path"); cmd.IsSet("proto-path") && !spec.IsProtoFile() {
		f.fail("-proto-path is for a .proto file, and none is given")
	}
	spec.Redis.Match = cmd.String("match")
	if cmd.IsSet("match") && spec.Redis.URL == "" {
		f.fail("-match is for the keys of a Redis server; give that with -data redis://HOST")
	}
	// The password is that of the server which -redis-addr names, if it names one.
	if address := cmd.String("redis-addr"); address == "" || strings.TrimPrefix(address, "redis://") == strings.TrimPrefix(spec.Redis.URL, "redis://") {
		spec.Redis.Password = f.password()
	}
	baseline, _, _ := strings.Cut(cmp.Or(cmd.String("from"), cmd.String("baseline")), "+")
	return run.Source{
		Baseline: codecName(baseline),
		Spec:     spec,
		Counts:   f.positives("count", maxCount),
		Seed:     f.seed(),
		Records:  cmd.String("records"),
		Encoding: cmd.String("encoding"),
		Table:    f.table(),
		NotEnums: cmd.StringSlice("not-enums"),
	}
}

// ownCodecs reads those that -codecs, -baseline and -from bring along.
func (f *flagReader) ownCodecs(listed []catalog.Entry) []input.Codec {
	baseline, _, _ := strings.Cut(f.cmd.String("baseline"), "+")
	from, _, _ := strings.Cut(f.cmd.String("from"), "+")
	var own []input.Codec
	for _, text := range append(slices.Clone(f.cmd.StringSlice("codecs")), baseline, from) {
		if !input.IsCodec(text) {
			continue
		}
		c, err := input.ParseCodec(strings.TrimSpace(text))
		_, isListed := catalog.Find(listed, unit.ParseCodec(c.Name))
		switch {
		case err != nil:
			f.fail("%w", err)
		case slices.Contains(own, c):
		case isListed || c.Name == all || slices.ContainsFunc(own, func(o input.Codec) bool { return o.Name == c.Name }):
			f.fail("there is a codec called %s already; give %s another name, such as ours=%[2]s", c.Name, strings.TrimSuffix(c.Ref.String(), "."))
		default:
			own = append(own, c)
		}
	}
	return own
}

// codecName returns the name of the codec that a word of -codecs or -baseline stands for.
func codecName(word string) string {
	if word = strings.TrimSpace(word); input.IsCodec(word) {
		c, _ := input.ParseCodec(word) // ownCodecs reports a mistake
		return c.Name
	}
	return strings.ToLower(word)
}

func (f *flagReader) plan(entries []catalog.Entry) plan.Config {
	for _, word := range f.words("codecs") {
		if codec, compression, found := strings.Cut(word, "+"); found {
			f.fail("-codecs takes no compressor: for %q, give %q to -codecs and %q to -compress", word, codec, compression)
		}
	}
	c := plan.Config{
		Codecs:       named(f, "codecs", "codec", codecs(entries)),
		AllCodecs:    slices.Contains(f.words("codecs"), all),
		Modes:        f.modes(),
		Compressions: choose(f, "compress", "compressor", catalog.Compressions()),
		Baseline:     f.choice("baseline", entries),
		SkipRedis:    f.cmd.Bool("skip-redis"),
	}
	if f.cmd.IsSet("reuse") {
		c.Reuse = new(f.cmd.Bool("reuse"))
	}
	return c
}

// modes leaves load mode out of "all", because that takes minutes.
func (f *flagReader) modes() []unit.Mode {
	return slices.DeleteFunc(choose(f, "mode", "mode", bench.Modes()), func(m unit.Mode) bool {
		return bench.IsUnderLoad(m) && !slices.Contains(f.words("mode"), string(m))
	})
}

// heap reads -heap, for a run in some modes.
func (f *flagReader) heap(modes []unit.Mode) int64 {
	if !f.cmd.IsSet("heap") {
		return 0
	}
	bytes := size(f.cmd.String("heap"))
	if !slices.ContainsFunc(modes, bench.IsUnderLoad) {
		f.fail("-heap is for -mode load")
	} else if !(bytes >= 1e6 && bytes <= 64e9) {
		f.fail("-heap must be a size from 1MB to 64GB")
	}
	return int64(bytes)
}

// choice reads a flag that names a codec, and perhaps its compression.
func (f *flagReader) choice(flag string, entries []catalog.Entry) unit.Choice {
	if !f.cmd.IsSet(flag) {
		return unit.Choice{}
	}
	codec, compression, _ := strings.Cut(f.cmd.String(flag), "+")
	choice := unit.Choice{Codec: unit.ParseCodec(codecName(codec)), Compression: cmp.Or(unit.Compression(strings.ToLower(strings.TrimSpace(compression))), unit.None)}
	if _, found := catalog.Find(entries, choice.Codec); !found {
		f.fail("%w", suggest.Unknown("codec", choice.Codec.String(), printable.Strings(codecs(entries))))
	}
	if known := catalog.Compressions(); !slices.Contains(known, choice.Compression) {
		f.fail("%w", suggest.Unknown("compressor", string(choice.Compression), printable.Strings(known)))
	}
	return choice
}

func (f *flagReader) table() (t sample.Table) {
	if f.cmd.IsSet("null") {
		t.Nulls = f.cmd.StringSlice("null")
	}
	if t.Decimal = strings.ToLower(f.cmd.String("decimal")); !slices.Contains([]string{"", "point", "comma"}, t.Decimal) {
		f.fail("-decimal must be point or comma")
	}
	if strings.EqualFold(f.cmd.String("header"), "none") {
		t.Header = sample.NoHeader
	} else {
		t.Header = f.positive("header", maxCount)
	}
	switch text := f.cmd.String("separator"); strings.ToLower(text) {
	case "":
	case "none":
		t.Separator = sample.NoSeparator
	case "tab", `\t`:
		t.Separator = '\t'
	default:
		if t.Separator = rune(text[0]); len(text) > 1 || strings.ContainsAny(text, "\"\r\n") {
			f.fail("-separator must be one ASCII character other than a quote, or tab, or none")
		}
	}
	return t
}

func (f *flagReader) password() string {
	return cmp.Or(f.cmd.String("redis-password"), os.Getenv(measure.PasswordVar))
}

func (f *flagReader) redis() protocol.Redis {
	cmd := f.cmd
	r := protocol.Redis{
		Addr:     cmd.String("redis-addr"),
		Prefix:   cmd.String("redis-prefix"),
		Password: f.password(),
	}
	if cmd.IsSet("redis-db") {
		db, err := strconv.Atoi(cmd.String("redis-db"))
		if err != nil || db < 0 {
			f.fail("-redis-db must be a whole number from 0 up")
		}
		r.DB = &db
	}
	if cmd.IsSet("redis-room") {
		room := size(cmd.String("redis-room"))
		if r.Room = int64(min(room, 1e18)); room < 1000 {
			f.fail("-redis-room must be a size, such as 200MB")
		}
	}
	for _, name := range []string{"redis-password", "redis-db", "redis-prefix", "redis-room"} {
		isForData := name == "redis-password" && gather.IsRedisURL(cmd.String("data"))
		if r.Addr == "" && !cmd.Bool("skip-redis") && cmd.IsSet(name) && !isForData {
			f.fail("-%s is for the server that -redis-addr names", name)
		}
	}
	return r
}
