package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

//go:embed plain/plain.go
var plainSource []byte

// truth sets serbench's figures beside those of plain testing.B loops.
func truth(l *lab) error {
	return cmp.Or(agree(l, trial{"users", unit.Message, 200, "users.Generate(200, 1)"}), agree(l, trial{"colors", unit.Message, 200, "colors.Generate(200)"}))
}

// truthBatch is [truth] where a single call may or may not set off the collector.
func truthBatch(l *lab) error {
	return agree(l, trial{"users", unit.Batch, 1000, "[][]users.User{users.Generate(1000, 1)}"})
}

// A trial is a workload in a mode, and the expression for the same values in a plain loop.
type trial struct {
	workload string
	mode     unit.Mode
	count    int
	values   string
}

// A benchmark is one operation of one library.
type benchmark struct {
	library string
	op      unit.Op
}

// readings holds each benchmark's figures.
type readings map[benchmark][]float64

// mean is NaN for a benchmark that has no figures.
func (r readings) mean(b benchmark) float64 {
	if len(r[b]) == 0 {
		return math.NaN()
	}
	return stats.Mean(r[b])
}

// ratio returns a benchmark's time over the baseline's.
func (r readings) ratio(b benchmark) float64 {
	return r.mean(b) / r.mean(benchmark{catalog.DefaultBaseline(nil).String(), b.op})
}

func agree(l *lab, t trial) error {
	libraries := slices.DeleteFunc(catalog.All(), func(e catalog.Entry) bool { return e.Codec.Variant != unit.Plain || e.IsTable() })
	var names []string
	for _, e := range libraries {
		names = append(names, e.Name())
	}
	args := []string{t.workload, "-mode=" + string(t.mode), fmt.Sprint("-count=", t.count), "-reuse=false", "-codecs=" + strings.Join(names, ",")}
	module := filepath.Join(l.dir, t.workload+string(t.mode))
	if err := l.build(append(args, "-keep="+module)...); err != nil {
		return err
	}
	if err := writeLoops(module, t, libraries); err != nil {
		return err
	}

	// The two take turns, so that they meet the machine under the same load. The loops are
	// linked in the same layouts as the worker, or their own luck would count as its error.
	ours, ourAllocs, theirAllocs := readings{}, readings{}, readings{}
	theirs := make([]readings, len(build.Layouts()))
	ops := []unit.Op{unit.Encode, unit.Decode}
	for layout := range theirs {
		if _, err := command(module, "go", "build", "-mod=mod", "-ldflags="+build.Layouts()[layout], "-o", "loops.exe", "."); err != nil {
			return err
		}
		d, _, err := l.run(append(args, "-iterations=15")...)
		if err != nil {
			return err
		}
		for _, name := range names {
			row, err := timed(d.Groups()[0], name)
			if err != nil {
				return err
			}
			for _, op := range ops {
				b := benchmark{name, op}
				ours[b] = append(ours[b], row.Ops[op].Ratio.Median)
				ourAllocs[b] = append(ourAllocs[b], row.Ops[op].Allocs)
			}
		}
		theirs[layout] = readings{}
		if err := runLoops(module, t, theirs[layout], theirAllocs); err != nil {
			return err
		}
	}

	var worstRatio, worstAllocs float64
	for _, name := range names {
		for _, op := range ops {
			b := benchmark{name, op}
			var loops []float64
			for _, r := range theirs {
				loops = append(loops, r.ratio(b))
			}
			ratio, loopRatio := ours.ratio(b), math.NaN()
			if !slices.ContainsFunc(loops, math.IsNaN) {
				loopRatio = stats.Median(loops).Median
			}
			allocs, loopAllocs := ourAllocs.mean(b), theirAllocs.mean(b)
			detail("%s %s: %.3f×json and %.1f allocations; the loop has %.3f and %.1f (%+.0f%%)",
				name, op, ratio, allocs, loopRatio, loopAllocs, 100*(ratio/loopRatio-1))
			worstRatio = max(worstRatio, math.Abs(ratio/loopRatio-1))
			worstAllocs = max(worstAllocs, math.Abs(allocs-loopAllocs))
		}
	}
	l.verdict(t.workload+", the worst ratio is off by", 100*worstRatio, 10, "%")
	l.verdict(t.workload+", the worst allocation count is off by", worstAllocs, 0.5, "")
	return nil
}

// writeLoops puts package plain in a kept module, and a program that gives it the generated adapters.
func writeLoops(module string, t trial, libraries []catalog.Entry) error {
	var imports, rows, root string
	if t.mode == unit.Batch {
		root = "Batch"
	}
	for _, e := range libraries {
		if e.Generated() {
			imports += fmt.Sprintf("%q\n", "serbenchworker/worker/"+e.Folder())
			rows += fmt.Sprintf("row(%q, %s.Marshal%s, %[2]s.Unmarshal%[3]s),\n", e.Name(), e.Folder(), root)
		}
	}
	main := fmt.Sprintf(`package main
		import ("serbench/workloads/%s"; "serbenchworker/plain"; %s)
		func row[T any](name string, m func(*T) ([]byte, error), u func([]byte, *T) error) plain.Library[T] {
			return plain.Library[T]{name, m, u}
		}
		func main() { plain.Run(%s, %s) }`, t.workload, imports, t.values, rows)
	return cmp.Or(
		os.Mkdir(filepath.Join(module, "plain"), 0o700),
		os.WriteFile(filepath.Join(module, "plain", "plain.go"), plainSource, 0o600),
		os.WriteFile(filepath.Join(module, "main.go"), []byte(main), 0o600))
}

func runLoops(module string, t trial, ns, allocs readings) error {
	records, flags := 1.0, []string{"-test.benchtime=25ms", "-passes=20"}
	if t.mode == unit.Batch {
		records, flags = float64(t.count), []string{"-test.benchtime=100ms", "-passes=6"}
	}
	out, err := command(module, filepath.Join(module, "loops.exe"), flags...)
	for line := range strings.Lines(out) {
		var b benchmark
		var took, allocated float64
		if _, err := fmt.Sscan(line, &b.library, &b.op, &took, &allocated); err != nil {
			return err
		}
		ns[b] = append(ns[b], took)
		allocs[b] = append(allocs[b], allocated/records)
	}
	return err
}

func command(dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

// overhead times a codec that does nothing.
func overhead(l *lab) error {
	d, _, err := l.run("colors", "-codecs=empty")
	if err != nil {
		return err
	}
	r, err := timed(d.Groups()[0], "empty")
	if err == nil {
		l.verdict("time for a record", max(r.Encoding().MedianNS, r.Decoding().MedianNS), 3, " ns")
		l.verdict("allocations for a record", math.Round(1000*max(r.Encoding().Allocs, r.Decoding().Allocs))/1000, 0, "")
	}
	return err
}
