package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"serbench"
	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/stats"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

//go:embed plain
var plainSource embed.FS

// truth sets serbench's figures beside those of plain testing.B loops.
func truth(l *lab) error {
	return cmp.Or(agree(l, onWorkload("users", bench.Message, 200, "users.Generate(200, 1)")), agree(l, onWorkload("colors", bench.Message, 200, "colors.Generate(200)")))
}

// truthBatch is [truth] where a single call may or may not set off the collector.
func truthBatch(l *lab) error {
	return agree(l, onWorkload("users", bench.Batch, 1000, "[][]users.User{users.Generate(1000, 1)}"))
}

// truthPoints is [truth] on a type that nothing was tuned on.
func truthPoints(l *lab) error {
	path, err := l.writeSample("points.jsonl", 200, series)
	t := onWorkload(path, bench.Message, 200, fmt.Sprintf("plain.Load[model.Record](%q)", path))
	t.name, t.imports = "points", `"serbenchworker/worker/model"`
	return cmp.Or(err, agree(l, t))
}

// truthMessages is [truth] for a protobuf message.
func truthMessages(l *lab) error {
	path := filepath.Join(l.dir, "metrics.proto")
	if err := os.WriteFile(path, []byte(metricsProto), 0o600); err != nil {
		return err
	}
	// A round takes all of the first count, and a part of the second.
	return cmp.Or(agree(l, onMessage(path, "Family", 200)), agree(l, onMessage(path, "Family", 1000)))
}

// onMessage returns the trial of protobuf's libraries, on fakes of a message in a .proto file.
func onMessage(path, message string, count int) trial {
	return trial{
		name: fmt.Sprint(message, "-", count), input: path + ":" + message, mode: bench.Message, count: count,
		libraries: []string{"protobuf", "vtproto", "protojson"}, unlinked: "reflecting.go",
		imports: fmt.Sprintf(`pb "serbenchworker/worker/model/pb1"; %q; %q`, serbench.WorkerPath("records/fake/protofake"), serbench.WorkerPath("protocol")),
		main:    fmt.Sprintf("fakes, _ := protofake.Source[pb.%s](protocol.Input{Count: %d, Seed: 1})\nplain.Run(fakes.Records, plain.Messages[pb.%[1]s]()...)", message, count),
	}
}

// A trial is an input in a mode, and the program that gives plain loops the same values.
type trial struct {
	name, input string
	mode        unit.Mode
	count       int
	libraries   []string // the baseline first
	// unlinked is the file of package plain that calls other libraries. Their tables would
	// make every collection dearer than it is in the worker.
	unlinked      string
	imports, main string
	adapters      string // more imports
}

// onWorkload returns the trial of every library. values is an expression for the records.
func onWorkload(workload string, mode unit.Mode, count int, values string) trial {
	t := trial{name: workload, input: workload, mode: mode, count: count, unlinked: "messages.go", imports: strconv.Quote(serbench.ImportPath("workloads/" + workload))}
	var rows, root string
	if mode == bench.Batch {
		root = "Batch"
	}
	for _, e := range catalog.All() {
		if e.Codec.Variant != unit.Plain || e.IsTable() {
			continue
		}
		if t.libraries = append(t.libraries, e.Name()); e.Generated() {
			t.adapters += fmt.Sprintf("%q\n", "serbenchworker/worker/"+e.Folder())
			rows += fmt.Sprintf("plain.Of(%q, %s.Marshal%s, %[2]s.Unmarshal%[3]s),\n", e.Name(), e.Folder(), root)
		}
	}
	t.main = fmt.Sprintf("plain.Run(%s, plain.WithReflecting(%s)...)", values, rows)
	return t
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

// median is NaN for a benchmark that has no figures.
func (r readings) median(b benchmark) float64 {
	if len(r[b]) == 0 {
		return math.NaN()
	}
	return stats.Median(r[b]).Median
}

// spread is how far a benchmark's figures lie apart, in percent.
func (r readings) spread(b benchmark) float64 {
	if len(r[b]) == 0 {
		return math.NaN()
	}
	return 100 * (slices.Max(r[b])/slices.Min(r[b]) - 1)
}

// A witness is serbench or the loops. It has a figure of each kind from every comparison.
type witness struct{ ns, ratios, allocs readings }

func newWitness() witness { return witness{readings{}, readings{}, readings{}} }

func (w witness) add(b benchmark, ns, ratio, allocs float64) {
	w.ns[b], w.ratios[b], w.allocs[b] = append(w.ns[b], ns), append(w.ratios[b], ratio), append(w.allocs[b], allocs)
}

func (t trial) benchmarks() (all []benchmark) {
	for _, name := range t.libraries {
		all = append(all, benchmark{name, unit.Encode}, benchmark{name, unit.Decode})
	}
	return all
}

func agree(l *lab, t trial) error {
	args := []string{t.input, "-mode=" + string(t.mode), fmt.Sprint("-count=", t.count), "-reuse=false", "-codecs=" + strings.Join(t.libraries, ",")}
	module := filepath.Join(l.dir, t.name+string(t.mode))
	if _, _, err := l.run(append(args, "-iterations=2", "-keep="+module)...); err != nil {
		return err
	}
	if err := t.writeLoops(module); err != nil {
		return err
	}

	// The two take turns, so that they meet the machine under the same load. The loops are
	// linked in the same layouts as the worker, or their own luck would count as its error.
	ours, theirs := newWitness(), newWitness()
	for _, layout := range build.Layouts() {
		if _, err := command(module, "go", "build", "-mod=mod", "-ldflags="+layout, "-o", "loops.exe", "."); err != nil {
			return err
		}
		d, _, err := l.run(append(args, fmt.Sprint("-iterations=", max(15, 180/len(t.libraries))))...)
		if err != nil {
			return err
		}
		ns, allocs := readings{}, readings{}
		if err := runLoops(module, t, ns, allocs); err != nil {
			return err
		}
		for _, b := range t.benchmarks() {
			row, err := timed(d.Groups()[0], b.library)
			if err != nil {
				return err
			}
			ours.add(b, row.Ops[b.op].MedianNS, row.Ops[b.op].Ratio.Median, row.Ops[b.op].Allocs)
			// A burst of load spoils a loop's mean, which wandered by up to 45% where serbench did by 7%.
			theirs.add(b, ns.median(b), ns.median(b)/ns.median(benchmark{t.libraries[0], b.op}), allocs.mean(b))
		}
	}
	l.judge(t, ours, theirs)
	return nil
}

// writeLoops adds the program of plain loops to a worker's module.
func (t trial) writeLoops(module string) error {
	if err := os.CopyFS(module, plainSource); err != nil {
		return err
	}
	main := fmt.Sprintf("package main\nimport (\"serbenchworker/plain\"; %s\n%s)\nfunc main() {\n%s\n}", t.imports, t.adapters, t.main)
	return cmp.Or(os.Remove(filepath.Join(module, "plain", t.unlinked)), os.WriteFile(filepath.Join(module, "main.go"), []byte(main), 0o600))
}

// worstError is the most that a ratio may be off, in percent.
func (t trial) worstError() float64 {
	if t.mode == bench.Batch {
		return 26
	}
	return 18
}

func (l *lab) judge(t trial, ours, theirs witness) {
	var ratios, times []float64 // how far off each is
	worstAllocs := 0.0
	for _, b := range t.benchmarks() {
		off, timeOff := 100*(ours.ratios.mean(b)/theirs.ratios.median(b)-1), 100*(ours.ns.mean(b)/theirs.ns.mean(b)-1)
		detail("%s %s: %.3f×%s (%+.0f%%), %.0f ns (%+.0f%%), %.1f allocations (%.1f in the loop); the ratio spread by %.0f%%, and the loop's by %.0f%%",
			b.library, b.op, ours.ratios.mean(b), t.libraries[0], off, ours.ns.mean(b), timeOff,
			ours.allocs.mean(b), theirs.allocs.mean(b), ours.ratios.spread(b), theirs.ratios.spread(b))
		ratios, times = append(ratios, math.Abs(off)), append(times, math.Abs(timeOff))
		worstAllocs = max(worstAllocs, math.Abs(ours.allocs.mean(b)-theirs.allocs.mean(b)))
	}
	l.verdict(t.name+", the worst ratio is off by", slices.Max(ratios), t.worstError(), "%")
	l.verdict(t.name+", the typical time is off by", stats.Median(times).Median, 10, "%")
	l.verdict(t.name+", the worst allocation count is off by", worstAllocs, 0.5, "")
}

func runLoops(module string, t trial, ns, allocs readings) error {
	// With few libraries, twenty passes would all fall within one mood of the machine.
	records, flags := 1.0, []string{"-test.benchtime=25ms", fmt.Sprint("-passes=", max(20, 240/len(t.libraries)))}
	if t.mode == bench.Batch {
		records, flags = float64(t.count), []string{"-test.benchtime=100ms", "-passes=6"}
	}
	out, err := command(module, filepath.Join(module, "loops.exe"), flags...)
	for line := range strings.Lines(out) {
		var b benchmark
		var took, allocated float64
		if _, err := fmt.Sscan(line, &b.library, &b.op, &took, &allocated); err != nil {
			return err
		}
		ns[b] = append(ns[b], took/records)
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
