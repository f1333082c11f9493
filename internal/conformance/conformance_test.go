// Package conformance takes every row of the catalog through every shape of the
// type model. A new library is tested by being listed.
package conformance

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/golden"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/progress"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// ownDecoders are the rows whose decoding serbench writes some or all of.
var ownDecoders = strings.Fields("flatbuffers protobuf vtproto gogoproto avro gojay fastjson gencode-wire")

// TestShapes expects every value to come back with nothing lost, except for those
// in limits.txt. Each line there is a limit of a library or a format. A line that
// serbench's own code causes is a bug to fix, not to record.
func TestShapes(t *testing.T) {
	if testing.Short() || os.Getenv("SERBENCH_TEST_ALL") == "" {
		t.Skip("this builds every codec for every shape; set SERBENCH_TEST_ALL=1 to run it")
	}
	limits, err := filepath.Abs("testdata/limits.txt")
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	worker := buildShapes(ctx, t)
	for name, failure := range worker.Missing {
		t.Errorf("%s was not built: %s", name, failure.Reason)
	}

	run := measure.Program(worker.Paths, measure.Limits{Timeout: time.Minute})
	d, err := measure.Describe(ctx, run, protocol.Input{})
	if err != nil {
		t.Fatal(err)
	}
	job := protocol.Job{Task: protocol.Verify}
	for _, e := range catalog.All() {
		if _, missing := worker.Missing[e.Codec]; missing {
			continue
		}
		for _, name := range d.Probes {
			if !strings.HasPrefix(string(name), "truncated_") || slices.Contains(ownDecoders, e.Name()) {
				job.Units = append(job.Units, unit.Unit{Codec: e.Codec, Probe: name})
			}
		}
	}
	rowsWith := map[string][]string{}
	err = measure.Verify(ctx, run, job, func(u unit.Unit, v protocol.Verdict) {
		var row result.Row
		if strings.HasPrefix(string(u.Probe), "truncated_") && strings.Contains(u.Codec.Library, "proto") {
			v.Findings = nil // protobuf cut between two fields is a valid message
		}
		measure.Judge(&row, v)
		if row.Status == result.Exact || row.Status == result.Equivalent {
			return
		}
		why := []string{strings.Replace(row.Reason, "unable to", "cannot", 1)} // jsonv2 varies this on purpose
		for _, c := range row.Released().Changes {
			if c.Lossy {
				why = append(why, c.Path+" "+c.Kind)
			}
		}
		limit := fmt.Sprintf("%s %s: %s", u.Probe, row.Status, strings.TrimPrefix(strings.Join(why, ", "), ", "))
		rowsWith[limit] = append(rowsWith[limit], u.Codec.String())
	})
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, limit := range slices.Sorted(maps.Keys(rowsWith)) {
		got = append(got, limit, "\t"+strings.Join(rowsWith[limit], " "))
	}
	golden.Check(t, limits, strings.Join(got, "\n")+"\n")
}

func buildShapes(ctx context.Context, t *testing.T) *build.Worker {
	t.Helper()
	const shapes = "example.com/shapes"
	t.Setenv("SERBENCH_CACHE", t.TempDir())
	t.Chdir("testdata/shapes")
	b := build.New(t.TempDir(), progress.New(io.Discard, 0))
	scratch, err := b.Scratch(ctx)
	if err != nil {
		t.Fatal(err)
	}
	if err := scratch.Join(ctx); err != nil {
		t.Fatal(err)
	}
	l, err := gotype.Load(ctx, scratch, true, gotype.Ref{Package: shapes})
	if err != nil {
		t.Fatal(err)
	}
	l.Conventions = catalog.Libraries(catalog.All()).Conventions
	types := l.Structs(shapes)
	if err := l.Expose(); err != nil {
		t.Fatal(err)
	}
	worker, err := b.Build(ctx, build.ForProbes(schema.Qualify(shapes, "All"), types), catalog.All())
	if err != nil {
		t.Fatal(err)
	}
	return worker
}
