package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"serbench/internal/advise"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/bench"
)

const (
	maxCount  = 10_000_000
	maxRounds = 1000
	maxCPU    = 1024
)

// The root has all of these flags, so that they may stand before a command's name. They are in groups
// so that each command's help can list the ones that it uses.

func rootFlags() []cli.Flag {
	return slices.Concat(codecFlags(), baselineFlags(), useFlags(), sourceFlags(), enumFlags(), adviceFlags(), requireFlags(),
		outputFlags(), keepFlags(), printFlags(), timingFlags(), profileFlags(), limitFlags(), redisFlags())
}

func names(flags []cli.Flag) (all []string) {
	for _, f := range flags {
		all = append(all, f.Names()[0])
	}
	return all
}

func codecFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "codecs", Usage: "run only the codecs `a,b`; ours=./pkg adds your own package or value that has Marshal and Unmarshal", DefaultText: "all"},
		&cli.StringSliceFlag{Name: "mode", Usage: "measure in these `MODES`: " + strings.Join(printable.Strings(bench.Modes()), ", ") + "; all is every one but load", DefaultText: "those that the advice needs"},
		&cli.StringSliceFlag{Name: "compress", Usage: "compress with `a,b`, which serbench list shows", DefaultText: "zstd, zstd-dict and s2-dict unless -mode is given, and several for files"},
		&cli.BoolFlag{Name: "reuse", Usage: "add the :reuse variant of each library that can reuse a buffer"},
		&cli.StringFlag{Name: "dir", Usage: "write the files of file mode in `DIR`", DefaultText: "the temporary folder"},
	}
}

func baselineFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "baseline", Usage: "the `CODEC` that you use now, such as msgpack or json+gzip; the others are compared with it",
			DefaultText: catalog.DefaultBaseline(nil).String() + ", or protobuf for a message",
		},
	}
}

func useFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "for", Usage: "measure and advise only for these `USES`: " + strings.Join(advise.Uses(), ", "), DefaultText: "all"},
	}
}

func sourceFlags() []cli.Flag {
	return slices.Concat(dataFlags(), []cli.Flag{
		&cli.StringSliceFlag{Name: "count", Usage: "generate or sample `N` records; with a list, run once for each", DefaultText: "10000 from a file, 1000 made up, or the workload's own"},
		&cli.StringFlag{Name: "seed", Usage: "use the seed `N` for the values and the order of timing", Value: "1"},
		&cli.StringSliceFlag{Name: "proto-path", Usage: "look for a .proto file's imports in `DIR`; may be repeated", DefaultText: "its folder, and those above"},
	}, tagFlags(), sampleFlags())
}

func dataFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "data", Usage: "take the values of a Go type or a message from `SOURCE`: a JSON or CSV sample, a function such as ./fixtures.Orders, " +
			"or stored bytes in a file, a folder or a redis:// URL, which -baseline decodes; for images, a folder", DefaultText: "made-up values"},
		&cli.StringFlag{Name: "match", Usage: "with -data redis://, read the keys that match `PATTERN`, such as 'session:*'", DefaultText: "all"},
	}
}

func tagFlags() []cli.Flag {
	return []cli.Flag{&cli.StringFlag{Name: "tags", Usage: "build your code with the tags `a,b`", DefaultText: "those in GOFLAGS"}}
}

// sampleFlags returns those that say how to read a sample file.
func sampleFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "records", Usage: "the `PATH` to the records inside a JSON document, such as data.items"},
		&cli.StringFlag{Name: "encoding", Usage: "the `NAME` of a sample's text encoding, such as windows-1252", DefaultText: "utf-8"},
		&cli.StringFlag{Name: "header", Usage: "the number of the `LINE` that names a table's columns, or none", DefaultText: "detected"},
		&cli.StringFlag{Name: "separator", Usage: "the `CHAR` between a table's cells, or tab, or none", DefaultText: "detected"},
		&cli.StringSliceFlag{Name: "null", Usage: "treat the cells `a,b` as having no value, in any column", DefaultText: "N/A and the like, except in columns of text"},
		&cli.StringFlag{Name: "decimal", Usage: "the decimal `MARK` of a table's numbers: point or comma", DefaultText: "detected"},
	}
}

func enumFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "not-enums", Usage: "in export and compare, let the constants of these `TYPES` change, because they are limits or defaults"},
	}
}

func adviceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "bandwidth", Usage: "advise for a link or disk of this `RATE`, such as 100MB/s or 1Gbit/s", DefaultText: "125MB/s, or 50MB/s for an archive"},
		&cli.StringFlag{Name: "reads", Usage: "advise for records that are each read `N` times", DefaultText: "1, or 10 for a cache"},
	}
}

func requireFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "require", Usage: "recommend only codecs with these `TRAITS`: " + strings.Join(printable.Strings(result.Traits()), ", ") + "; none clears those of a saved result"},
	}
}

func outputFlags() []cli.Flag {
	return []cli.Flag{&cli.StringFlag{Name: "output", Usage: "write into `DIR`", DefaultText: "./results; check saves nothing"}}
}

func keepFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "keep", Usage: "keep the generated module, schemas and encoded bytes in `DIR`, or in a new folder there if it has files"},
	}
}

func printFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "v", Usage: "print every table and finding"},
		&cli.BoolFlag{Name: "json", Usage: "print the result as JSON"},
		&cli.BoolFlag{Name: "show-values", Usage: "put examples from your records into saved files, JSON and Markdown, where they are otherwise masked"},
	}
}

func timingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "cpu", Usage: "time with GOMAXPROCS set to `N`; with a list, time once for each", DefaultText: "Go's own"},
		&cli.StringFlag{Name: "iterations", Usage: "time `N` independent rounds; a confidence interval needs 6", DefaultText: "6 to 30, by how long they take"},
		&cli.DurationFlag{Name: "budget", Usage: "stop timing a codec that compresses or writes files after `TIME`", DefaultText: "10s, and more for large inputs"},
		&cli.StringFlag{Name: "heap", Usage: "in load mode, keep a live heap of this `SIZE`, such as 2GB", DefaultText: fmt.Sprint(bench.DefaultHeap/1_000_000, "MB")},
		&cli.BoolFlag{Name: "fsync", Usage: "count the wait for the disk as part of writing a file"},
	}
}

func profileFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "cpuprofile", Usage: "write a CPU profile of each codec into `DIR`"},
		&cli.StringFlag{Name: "memprofile", Usage: "write an allocation profile of each codec into `DIR`"},
	}
}

func limitFlags() []cli.Flag {
	return []cli.Flag{
		&cli.DurationFlag{Name: "timeout", Usage: "fail a codec that makes no progress for `TIME`", DefaultText: "1m, and more for large inputs"},
		&cli.FloatFlag{Name: "memory", Usage: "fail a codec that takes more than `GB` of memory", DefaultText: "4, and more for large inputs"},
	}
}

func redisFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "redis-addr", Usage: "measure with the server at `HOST:PORT`, or at a redis:// or rediss:// URL", DefaultText: "a private server"},
		&cli.StringFlag{Name: "redis-password", Usage: "that server's `PASSWORD`; set $" + measure.PasswordVar + " to keep it off the command line"},
		&cli.StringFlag{Name: "redis-db", Usage: "use that server's database `N`", DefaultText: "0"},
		&cli.StringFlag{Name: "redis-prefix", Usage: "start the keys with `TEXT`, if your Redis user may only use such keys"},
		&cli.StringFlag{Name: "redis-room", Usage: "the `SIZE` of the server's free memory, such as 200MB, if it does not report that"},
		&cli.BoolFlag{Name: "skip-redis", Usage: "leave out the Redis modes"},
	}
}
