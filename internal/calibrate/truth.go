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
	"serbench/internal/result"
	"serbench/internal/stats"
)

//go:embed plain/plain.go
var plainSource []byte

// truth sets serbench's figures beside those of plain testing.B loops.
func truth(l *lab) error {
	return cmp.Or(agree(l, trial{"users", result.Message, 200, "users.Generate(200, 1)"}), agree(l, trial{"colors", result.Message, 200, "colors.Generate(200)"}))
}

// truthBatch is [truth] where a single call may or may not set off the collector.
func truthBatch(l *lab) error {
	return agree(l, trial{"users", result.Batch, 1000, "[][]users.User{users.Generate(1000, 1)}"})
}

// A trial is a workload in a mode, and the expression for the same values in a plain loop.
type trial struct {
	workload, mode string
	count          int
	values         string
}

// readings holds figures by library and operation.
type readings map[string][]float64

// ratio returns the time of a library's operation over json's.
func (r readings) ratio(library, op string) float64 {
	return stats.Mean(r[library+op]) / stats.Mean(r[catalog.Baseline+op])
}

func agree(l *lab, t trial) error {
	libraries := slices.DeleteFunc(catalog.All(), func(e catalog.Entry) bool { return e.Variant != "" || e.IsTable() })
	var names []string
	for _, e := range libraries {
		names = append(names, e.Name)
	}
	args := []string{t.workload, "-mode=" + t.mode, fmt.Sprint("-count=", t.count), "-reuse=false", "-codecs=" + strings.Join(names, ",")}
	module := filepath.Join(l.dir, t.workload+t.mode)
	if err := l.build(append(args, "-keep="+module)...); err != nil {
		return err
	}
	if err := writeLoops(module, t, libraries); err != nil {
		return err
	}

	// The two take turns, so that they meet the machine in the same moods. The loops are
	// linked in the same layouts as the worker, or their own luck would count as its error.
	ours, ourAllocs, theirAllocs := readings{}, readings{}, readings{}
	theirs := make([]readings, len(build.Layouts()))
	ops := []string{result.Encode, result.Decode}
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
				ours[name+op] = append(ours[name+op], row.Ops[op].Ratio.Median)
				ourAllocs[name+op] = append(ourAllocs[name+op], row.Ops[op].Allocs)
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
			var loops []float64
			for _, r := range theirs {
				loops = append(loops, r.ratio(name, op))
			}
			a, b := ours.ratio(name, op), stats.Median(loops).Median
			allocsA, allocsB := stats.Mean(ourAllocs[name+op]), stats.Mean(theirAllocs[name+op])
			detail("%s %s: %.3f×json and %.1f allocations; the loop has %.3f and %.1f (%+.0f%%)", name, op, a, allocsA, b, allocsB, 100*(a/b-1))
			worstRatio, worstAllocs = max(worstRatio, math.Abs(a/b-1)), max(worstAllocs, math.Abs(allocsA-allocsB))
		}
	}
	verdict(t.workload+", the worst ratio is off by", 100*worstRatio, 10, "%")
	verdict(t.workload+", the worst allocation count is off by", worstAllocs, 0.5, "")
	return nil
}

// writeLoops puts package plain in a kept module, and a program that gives it the generated adapters.
func writeLoops(module string, t trial, libraries []catalog.Entry) error {
	var imports, rows, root string
	if t.mode == result.Batch {
		root = "Batch"
	}
	for _, e := range libraries {
		if e.Emit != nil {
			imports += fmt.Sprintf("%q\n", "serbenchworker/worker/"+e.Folder())
			rows += fmt.Sprintf("row(%q, %s.Marshal%s, %[2]s.Unmarshal%[3]s),\n", e.Name, e.Folder(), root)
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
	if t.mode == result.Batch {
		records, flags = float64(t.count), []string{"-test.benchtime=100ms", "-passes=6"}
	}
	out, err := command(module, filepath.Join(module, "loops.exe"), flags...)
	for line := range strings.Lines(out) {
		var library, op string
		var took, allocated float64
		if _, err := fmt.Sscan(line, &library, &op, &took, &allocated); err != nil {
			return err
		}
		ns[library+op], allocs[library+op] = append(ns[library+op], took), append(allocs[library+op], allocated/records)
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
		verdict("time for a record", max(r.There().MedianNS, r.Back().MedianNS), 3, " ns")
		verdict("allocations for a record", math.Round(1000*max(r.There().Allocs, r.Back().Allocs))/1000, 0, "")
	}
	return err
}
