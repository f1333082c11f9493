package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"serbench/internal/compare"
	"serbench/internal/stats"
	"serbench/tools/calibrate/gated"
)

//go:embed gated/gated.go
var gatedSource []byte

const gateRuns = 20

var gatedRows = []string{"json message", "cbor message", "msgpack message"}

// gate checks that compare -rev passes unchanged code.
func gate(l *lab) error { return l.wantPasses("on a quiet machine") }

func gateBusy(l *lab) error {
	defer loadInBursts()()
	return l.wantPasses("beside two bursty loops")
}

func (l *lab) wantPasses(when string) error {
	if err := l.makeRepository([3]int{}); err != nil {
		return err
	}
	failed := 0.0
	for range gateRuns {
		r, _, err := l.compare()
		if err != nil {
			return err
		}
		failed += float64(min(len(r.Findings), 1))
	}
	l.verdict("runs of 20 that failed unchanged code "+when, failed, 0, "")
	return nil
}

// gateSlower checks that it fails code whose encoding a plain loop finds 20% slower.
func gateSlower(l *lab) error {
	var work [3]int
	var truth [3]float64
	for i := range work {
		const trial = 1000
		work[i] = int(math.Round(trial * 0.2 / (plainSlowdown(i, trial) - 1)))
		truth[i] = plainSlowdown(i, work[i])
		detail("%s encodes %.1f%% slower in a plain loop", gatedRows[i], 100*(truth[i]-1))
	}

	var errs []float64
	slowest := 0.0
	for _, c := range []struct {
		where string
		work  [3]int
	}{{"one row", [3]int{1: work[1]}}, {"the baseline", [3]int{0: work[0]}}, {"every row", work}} {
		if err := l.makeRepository(c.work); err != nil {
			return err
		}
		passed := 0.0
		for range gateRuns {
			r, seconds, err := l.compare()
			if err != nil {
				return err
			}
			if slowest = max(slowest, seconds); !slices.ContainsFunc(r.Findings, func(f compare.Regression) bool { return f.Kind == compare.Slower }) {
				passed++
			}
			for _, row := range r.Rows {
				if i := slices.Index(gatedRows, row.Label); c.work[i] > 0 {
					detail("%s: %+.1f%%, in a run of %.0f s", row.Label, 100*(row.Ops[0].Ratio-1), seconds)
					errs = append(errs, 100*math.Abs(row.Ops[0].Ratio-truth[i]))
				}
			}
		}
		l.verdict("runs of 20 that passed a slowdown in "+c.where, passed, 1, "")
	}
	detail("the median error in the reported change is %.1f points", stats.Median(errs).Median)
	l.verdict("the worst error in the reported change", slices.Max(errs), 6, " points")
	l.verdict("the slowest run, with its workers to build", slowest, 45, " s")
	return nil
}

// plainSlowdown returns how much longer a library takes to encode with some work than with none.
func plainSlowdown(library, work int) float64 {
	marshal, orders := gated.Marshal(library), gated.Orders()
	loop := func(work int) float64 {
		gated.Work[library] = work
		start := time.Now()
		for range 30 { // long enough to pay for its garbage
			for i := range orders {
				_, _ = marshal(&orders[i]) // serbench verifies them
			}
		}
		return float64(time.Since(start))
	}
	ratios := make([]float64, 251)
	for i := range ratios {
		ratios[i] = loop(work) / loop(0)
	}
	return stats.Median(ratios).Median
}

// makeRepository commits the package if it has to, and changes its work in the tree.
func (l *lab) makeRepository(work [3]int) error {
	l.dir = filepath.Join(l.root, "repository")
	write := func(name string, text []byte) error { return os.WriteFile(filepath.Join(l.dir, name), text, 0o600) }
	setWork := func(work [3]int) error {
		return write("work.go", fmt.Appendf(nil, "package gated\n\nfunc init() { Work = %#v }\n", work))
	}
	if err := os.Mkdir(l.dir, 0o750); errors.Is(err, os.ErrExist) {
		return setWork(work)
	}
	err := errors.Join(write("go.mod", []byte("module example.com/gated\n\ngo 1.26\n")), write("gated.go", gatedSource), setWork([3]int{}))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=calibrate", "-c", "user.email=calibrate@example.com", "commit", "-m", "Start"}} {
		err = errors.Join(err, exec.CommandContext(context.Background(), "git", append([]string{"-C", l.dir}, args...)...).Run())
	}
	return errors.Join(err, setWork(work))
}

func (l *lab) compare() (r compare.Report, seconds float64, err error) {
	out, seconds, err := l.output("compare", "-rev=HEAD", ".Order", "-data=.Orders", "-codecs=json,cbor,msgpack", "-fail-over=10%")
	if json.Unmarshal(out, &r) == nil { // failing the gate is no fault here
		return r, seconds, nil
	}
	return r, 0, errors.Join(err, errors.New("it printed no report"))
}
