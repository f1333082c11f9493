package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"serbench/internal/cache"
)

// answer times the default run, and a check of a type that has never been built.
func answer(l *lab) error {
	if err := l.build("users"); err != nil {
		return err
	}
	_, took, err := l.run("users")
	if err != nil {
		return err
	}
	l.verdict("serbench with a warm build", took, 60, " s")

	sample := fmt.Sprintf(`{"id%d":1,"name":"a","lines":[{"sku":"b","price":1.5}],"at":"2024-01-02T03:04:05Z"}`, time.Now().Unix())
	if err := os.WriteFile(filepath.Join(l.dir, "new.json"), []byte(sample), 0o600); err != nil {
		return err
	}
	if _, took, err = l.run("check", "new.json"); err == nil {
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
