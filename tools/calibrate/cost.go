package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"serbench/internal/cache"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// advice times a run on a user's data, and sees whether ten of them agree.
func advice(l *lab) error {
	path, err := l.writeSample("sessions.jsonl", 10_000, session)
	if err := cmp.Or(err, l.build(path), l.build(path, "-for=cache")); err != nil {
		return err
	}
	var all []result.Advice
	slowest := 0.0
	for range 10 {
		d, took, err := l.run(path)
		if err != nil {
			return err
		}
		all, slowest = append(all, d.Advice...), max(slowest, took)
	}
	pick := func(a result.Advice) unit.Choice { return unit.Choice{Codec: a.Codec, Compression: a.Compression} }
	allows := func(a, b result.Advice) bool { return pick(a) == pick(b) || slices.Contains(a.Ties, pick(b)) }
	disputes := 0.0
	for i, a := range all {
		detail("%s: %s, in a tie with %v", a.Use, pick(a), a.Ties)
		for _, b := range all[:i] {
			if a.Use == b.Use && !allows(a, b) && !allows(b, a) {
				disputes++
			}
		}
	}
	l.verdict("the slowest run", slowest, 45, " s")
	l.verdict("pairs of runs whose picks differ, and that neither calls a tie", disputes, 0, "")
	_, took, err := l.run(path, "-for=cache")
	if err == nil {
		l.verdict("a run for one use", took, 15, " s")
	}
	return err
}

// answer times a check of a type that has never been built.
func answer(l *lab) error {
	if err := l.build("users"); err != nil {
		return err
	}
	sample := fmt.Sprintf(`{"id%d":1,"name":"a","lines":[{"sku":"b","price":1.5}],"at":"2024-01-02T03:04:05Z"}`, time.Now().Unix())
	if err := os.WriteFile(filepath.Join(l.dir, "new.json"), []byte(sample), 0o600); err != nil {
		return err
	}
	_, took, err := l.run("check", "new.json")
	if err == nil {
		l.verdict("check on a new type", took, 15, " s")
	}
	return err
}

// firstRun times the default run with the modules downloaded, and nothing compiled.
func firstRun(l *lab) error {
	if err := l.build("users"); err != nil {
		return err
	}
	l.env = []string{"GOCACHE=" + filepath.Join(l.dir, "go"), cache.EnvVar + "=" + filepath.Join(l.dir, "workers")}
	_, took, err := l.run("users")
	if err == nil {
		l.verdict("serbench with empty caches", took, 240, " s")
	}
	return err
}

// memory measures a large batch, and how it has grown from a tenth of the records.
func memory(l *lab) error {
	args := []string{"users", firstTen, "-mode=batch"}
	if err := l.build(args...); err != nil {
		return err
	}
	var seconds, peaks [2]float64
	for i, count := range []string{"-count=10000", "-count=100000"} {
		var err, psErr error
		l.watch = func(pid int, done <-chan struct{}) { peaks[i], psErr = peak(pid, done) }
		if _, seconds[i], err = l.run(append(args, count, "-iterations=6")...); err != nil {
			return err
		} else if psErr != nil {
			return psErr
		}
	}
	l.verdict("the peak for 100,000 records", peaks[1]/1e6, 1000, " MB")
	l.verdict("time for ten times the records", seconds[1]/seconds[0], 12, "×")
	l.verdict("memory for ten times the records", peaks[1]/peaks[0], 10, "×")
	return nil
}

// peak returns the most bytes that a process and its children had resident at once.
func peak(root int, done <-chan struct{}) (most float64, err error) {
	for {
		out, err := exec.CommandContext(context.Background(), "ps", "-A", "-o", "pid=,ppid=,rss=").Output()
		if err != nil {
			return 0, err
		}
		sum := 0.0
		for line := range strings.Lines(string(out)) {
			var pid, parent, kib int
			if _, err := fmt.Sscan(line, &pid, &parent, &kib); err == nil && (pid == root || parent == root) {
				sum += 1024 * float64(kib)
			}
		}
		most = max(most, sum)
		select {
		case <-done:
			return most, nil
		case <-time.After(100 * time.Millisecond):
		}
	}
}
