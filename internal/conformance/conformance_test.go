// Package conformance takes every row of the catalog through every shape of the
// type model. A new library is tested by being listed.
package conformance

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/progress"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/protocol"
)

var update = flag.Bool("update", false, "rewrite testdata/limits.txt")

// ownDecoders are the rows whose decoding serbench writes some or all of.
var ownDecoders = strings.Fields("flatbuffers protobuf vtproto gogoproto avro gojay fastjson gencode-wire")

// TestShapes expects every value to come back with nothing lost, except for those
// in limits.txt. Each line there is a limit of a library or a format. A line that
// serbench's own code causes is a bug to fix, not to record.
func TestShapes(t *testing.T) {
	limits, err := filepath.Abs("testdata/limits.txt")
	if err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	worker := buildShapes(ctx, t)
	for name, failure := range worker.Missing {
		t.Errorf("%s was not built: %s", name, failure.Reason)
	}

	run := measure.Program(worker.Paths, 10*time.Second, 0)
	d, err := measure.Describe(ctx, run, protocol.Input{})
	if err != nil {
		t.Fatal(err)
	}
	var job protocol.Job
	for _, e := range catalog.All() {
		if _, missing := worker.Missing[e.Name]; missing {
			continue
		}
		for _, name := range d.Cases {
			if !strings.HasPrefix(name, "truncated_") || slices.Contains(ownDecoders, e.Name) {
				job.Units = append(job.Units, protocol.Unit{Codec: e.Name, Case: name})
			}
		}
	}
	rowsWith := map[string][]string{}
	err = measure.Verify(ctx, run, job, func(u protocol.Unit, v protocol.Verdict) {
		var row result.Row
		if strings.HasPrefix(u.Case, "truncated_") && strings.Contains(u.Codec, "proto") {
			v.Changes = nil // protobuf cut between two fields is a valid message
		}
		measure.Judge(&row, v)
		if row.Status == result.Exact || row.Status == result.Equivalent {
			return
		}
		why := []string{strings.Replace(row.Reason, "unable to", "cannot", 1)} // jsonv2 varies this on purpose
		for _, c := range row.Changes {
			if c.Lossy {
				why = append(why, c.Path+" "+c.Kind)
			}
		}
		limit := fmt.Sprintf("%s %s: %s", u.Case, row.Status, strings.TrimPrefix(strings.Join(why, ", "), ", "))
		rowsWith[limit] = append(rowsWith[limit], u.Codec)
	})
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, limit := range slices.Sorted(maps.Keys(rowsWith)) {
		got = append(got, limit, "\t"+strings.Join(rowsWith[limit], " "))
	}
	if *update {
		if err := os.WriteFile(limits, []byte(strings.Join(got, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(limits)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(strings.TrimSpace(string(want)), "\n"), got); diff != "" {
		t.Errorf("limits differ (-recorded +found):\n%s", diff)
	}
}

func buildShapes(ctx context.Context, t *testing.T) *build.Worker {
	t.Helper()
	const shapes = "example.com/shapes"
	t.Setenv("SERBENCH_CACHE", t.TempDir())
	t.Chdir("testdata/shapes")
	b, err := build.New(ctx, t.TempDir(), progress.New(io.Discard, 0))
	if err != nil {
		t.Fatal(err)
	}
	if err := b.Scratch.Join(); err != nil {
		t.Fatal(err)
	}
	l, err := gotype.Load(ctx, b.Scratch, true, gotype.Ref{Package: shapes})
	if err != nil {
		t.Fatal(err)
	}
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
