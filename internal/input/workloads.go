package input

import (
	"serbench"
	"serbench/internal/input/gotype"
	"serbench/internal/schema"
	"serbench/worker/bench"
	"serbench/worker/unit"
	"serbench/workloads/images"
)

// A Workload is a built-in input: a Go type and a function that makes values of
// it, in a package under workloads. It takes the same path as a user's type.
type Workload struct {
	Name  string
	About string
	Defaults

	pkg, typ, generate string
	// checkFolder is set if -data may name a folder, which generate is then given.
	checkFolder func(dir string) error
}

// Defaults are the settings that an input has unless flags say otherwise.
type Defaults struct {
	Counts []int
	Modes  []unit.Mode
	Reuse  bool
	// CompareFiles runs only the catalog's comparison of file formats.
	CompareFiles bool
	// Advised, if set, has the modes of a run that no flag shapes. That run measures only what its
	// advice needs, and the catalog's comparison of whole slices.
	Advised []unit.Mode
	// Type is that of the records, once it is known.
	Type *schema.Type
}

// Workloads returns the built-in inputs, the default first.
func Workloads() []Workload {
	message := []unit.Mode{bench.Message}
	spans := Defaults{Counts: []int{1000}, Modes: message}
	return []Workload{
		{
			Name: "users", About: "user accounts with nested structs, lists, maps and a time",
			Defaults: Defaults{
				Counts: []int{10_000}, Modes: []unit.Mode{bench.Message, bench.Batch, bench.Redis, bench.RedisBatch},
				Advised: []unit.Mode{bench.Message, bench.Batch, bench.RedisBatch},
			},
			pkg: "users", typ: "User", generate: "Generate",
		},
		{
			Name: "records", About: "flat rows, written to files with each compressor",
			Defaults: Defaults{Counts: []int{100_000}, Modes: []unit.Mode{bench.File}, CompareFiles: true},
			pkg:      "records", typ: "Record", generate: "Generate",
		},
		{
			Name: "colors", About: "one RPC-sized message",
			Defaults: Defaults{Counts: []int{1000}, Modes: message, Reuse: true},
			pkg:      "colors", typ: "ColorGroup", generate: "Generate",
		},
		{
			Name: "images", About: "JPEGs of about 20 kB, or with -data DIR your own files",
			Defaults: Defaults{Counts: []int{4, 10, 20, 50, 100, 150}, Modes: []unit.Mode{bench.Batch}},
			pkg:      "images", typ: "Image", generate: "Generate",
			checkFolder: func(dir string) error { _, err := images.Files(dir); return err },
		},
		{Name: "spans", About: "Jaeger trace spans with lists of tags", Defaults: spans, pkg: "spans", typ: "Span", generate: "Generate"},
		{Name: "spans-unicode", About: "spans whose tags aren't ASCII", Defaults: spans, pkg: "spans", typ: "Span", generate: "GenerateUnicode"},
		{Name: "spans-tagmap", About: "spans with maps of tags", Defaults: spans, pkg: "spans", typ: "Span", generate: "GenerateTagMap"},
	}
}

func (w Workload) ref(name string) gotype.Ref {
	return gotype.Ref{Package: serbench.ImportPath("workloads/" + w.pkg), Name: name}
}
