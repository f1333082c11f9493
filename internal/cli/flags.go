package cli

import (
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/internal/printable"
	"serbench/internal/result"
)

const (
	maxCount  = 10_000_000
	maxRounds = 1000
	maxCPU    = 1024
)

func flags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "codecs", Usage: "the rows to run, as `a,b`; ours=./pkg adds a package or value that has Marshal and Unmarshal", DefaultText: "all"},
		&cli.StringFlag{Name: "baseline", Usage: "the `ROW` that you run today, as in msgpack or json+gzip; ratios and the switch check go by it", DefaultText: catalog.DefaultBaseline(nil).String() + "; protobuf for a message"},
		&cli.StringSliceFlag{Name: "for", Usage: "measure only what these `USES` need, and advise on them: " + strings.Join(advise.Uses(), ", "), DefaultText: "all"},
		&cli.StringSliceFlag{Name: "mode", Usage: "`message`, batch, file, redis, redis-batch or all", DefaultText: "the workload's; all but redis-batch for your data"},
		&cli.StringSliceFlag{Name: "compress", Usage: "compress with `a,b`; see serbench list", DefaultText: "zstd and zstd-dict for your data, unless -mode is given; a few for files"},
		&cli.StringSliceFlag{Name: "count", Usage: "`N` records to generate or to sample; a list sweeps", DefaultText: "the workload's; 10000 from a file; 1000 fakes"},
		&cli.StringSliceFlag{Name: "cpu", Usage: "time with GOMAXPROCS set to `N`; a list sweeps", DefaultText: "Go's own"},
		&cli.StringFlag{Name: "iterations", Usage: "`N` independent rounds; an interval needs 6", DefaultText: "6 to 30, by how long they take"},
		&cli.StringFlag{Name: "seed", Usage: "seed `N` for the data and the order", Value: "1"},
		&cli.StringFlag{Name: "data", Usage: "values for a Go type or a message: a sample `FILE`, or a function such as ./fixtures.Orders; for images, a folder", DefaultText: "fakes"},
		&cli.StringSliceFlag{Name: "proto-path", Usage: "look for a .proto file's imports in `DIR`; may be repeated", DefaultText: "its folder, and those above"},
		&cli.StringFlag{Name: "tags", Usage: "build your code with these tags, as `a,b`", DefaultText: "those in GOFLAGS"},
		&cli.StringSliceFlag{Name: "not-enums", Usage: "for export and compare: the `TYPES` whose constants are limits or defaults, and so may change"},
		&cli.StringFlag{Name: "records", Usage: "the `PATH` to the records in a JSON envelope, such as data.items"},
		&cli.StringFlag{Name: "encoding", Usage: "the `NAME` of a sample's text encoding, such as windows-1252", DefaultText: "utf-8"},
		&cli.StringFlag{Name: "header", Usage: "the `LINE` that names a table's columns, or none", DefaultText: "found"},
		&cli.StringFlag{Name: "separator", Usage: "the `CHAR` between a table's cells, or tab, or none", DefaultText: "found"},
		&cli.StringSliceFlag{Name: "null", Usage: "the cells, as `a,b`, that stand for no value in any column", DefaultText: "N/A and the like, but not among text"},
		&cli.StringFlag{Name: "decimal", Usage: "the decimal `MARK` of a table's numbers: point or comma", DefaultText: "found"},
		&cli.BoolFlag{Name: "reuse", Usage: "add a :reuse row for each library that can reuse a buffer"},
		&cli.StringFlag{Name: "cpuprofile", Usage: "write a CPU profile of each row into `DIR`"},
		&cli.StringFlag{Name: "memprofile", Usage: "write an allocation profile of each row into `DIR`"},
		&cli.StringFlag{Name: "bandwidth", Usage: "advise for a link or disk of this `RATE`, as in 100MB/s or 1Gbit/s", DefaultText: "125MB/s; 50MB/s for an archive"},
		&cli.StringFlag{Name: "reads", Usage: "advise for `N` reads of each write", DefaultText: "1; 10 for a cache"},
		&cli.StringSliceFlag{Name: "require", Usage: "advise only rows with these `TRAITS`: " + strings.Join(printable.Strings(result.Traits()), ", ")},
		&cli.StringFlag{Name: "output", Usage: "save the results in `DIR`", DefaultText: "./results; check saves nothing"},
		&cli.StringFlag{Name: "keep", Usage: "keep the generated module, schemas and encoded bytes in `DIR`, or in a new folder there if it has files"},
		&cli.BoolFlag{Name: "show-values", Usage: "keep your records' values in saved results, pages, JSON and Markdown, and not only their shapes"},
		&cli.BoolFlag{Name: "v", Usage: "print every table in full"},
		&cli.BoolFlag{Name: "json", Usage: "print the result document instead of tables"},
		&cli.DurationFlag{Name: "timeout", Usage: "fail a row that is silent for `TIME`", DefaultText: "1m, and more for large inputs"},
		&cli.FloatFlag{Name: "memory", Usage: "fail a row that takes more than `GB` of memory", DefaultText: "4, and more for large inputs"},
		&cli.DurationFlag{Name: "budget", Usage: "cut the rounds of a row that compresses or writes files after `TIME`", DefaultText: "10s, and more for large inputs"},
		&cli.StringFlag{Name: "dir", Usage: "write the files of file mode in `DIR`", DefaultText: "the temporary folder"},
		&cli.BoolFlag{Name: "fsync", Usage: "time the wait for the disk as part of writing a file"},
		&cli.StringFlag{Name: "redis-addr", Usage: "use the server at `HOST:PORT`, or at a redis:// or rediss:// URL", DefaultText: "a private server"},
		&cli.StringFlag{Name: "redis-password", Usage: "its `PASSWORD`; $" + measure.PasswordVar + " keeps it off the command line"},
		&cli.StringFlag{Name: "redis-db", Usage: "its database `N`", DefaultText: "0"},
		&cli.StringFlag{Name: "redis-prefix", Usage: "start the keys with `TEXT`, if your user is confined to that"},
		&cli.StringFlag{Name: "redis-room", Usage: "the `SIZE` that is free there, as in 200MB, if the server doesn't tell"},
		&cli.BoolFlag{Name: "skip-redis", Usage: "leave out the Redis modes"},
	}
}
