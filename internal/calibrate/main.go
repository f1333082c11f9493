// Calibrate measures serbench itself: whether its figures are right, repeatable and
// quick to get. Run it on a quiet machine that has ps:
//
//	go run ./internal/calibrate [CHECK...]
//
// It prints each figure beside its target. docs/method.md has the latest.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
)

// A check prints its figures with [verdict].
type check struct {
	name string
	run  func(*lab) error
}

func checks() []check {
	return []check{
		{"truth", truth}, {"truth-batch", truthBatch}, {"overhead", overhead}, {"intervals", intervals}, {"adapters", adapters},
		{"repeat-message", repeatMessage}, {"repeat-busy", repeatBusy}, {"repeat-batch", repeatBatch},
		{"answer", answer}, {"first-run", firstRun}, {"memory", memory},
	}
}

func main() {
	if os.Getenv(asSerbench) != "" {
		os.Exit(serbench())
	}
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	var known []string
	for _, c := range checks() {
		known = append(known, c.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no check is called %q; there are %v", name, known)
		}
	}
	dir, err := os.MkdirTemp("", "serbench-calibrate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, c := range checks() {
		if len(names) == 0 || slices.Contains(names, c.name) {
			fmt.Println(c.name)
			if err := c.run(&lab{dir: dir}); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return nil
}

// verdict prints a figure that should be at most limit.
func verdict(what string, figure, limit float64, unit string) {
	word := "met"
	if figure > limit {
		word = "MISSED"
	}
	fmt.Printf("  %-6s %s: %.4g%s (at most %g%s)\n", word, what, figure, unit, limit, unit)
}

// detail prints one of the figures that a verdict sums up.
func detail(format string, args ...any) { fmt.Printf("         "+format+"\n", args...) }
