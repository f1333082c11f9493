// Calibrate measures serbench itself: whether its figures are right, repeatable and
// quick to get. Run it on a quiet machine that has ps:
//
//	go run ./tools/calibrate [CHECK...]
//
// It prints each figure beside its target, and exits 1 if one is missed.
// docs/method.md has the latest. The targets for errors and spreads are floors: they are the accuracy that
// serbench has on a shared machine, and are there to catch a change that makes it worse.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"slices"

	"serbench/internal/printable"
)

// A check prints its figures with [lab.verdict].
type check struct {
	name string
	run  func(*lab) error
}

func checks() []check {
	return []check{
		{"truth", truth}, {"truth-batch", truthBatch}, {"truth-points", truthPoints}, {"truth-messages", truthMessages},
		{"overhead", overhead}, {"intervals", intervals}, {"adapters", adapters},
		{"repeat-message", repeatMessage}, {"repeat-busy", repeatBusy}, {"repeat-batch", repeatBatch}, {"repeat-default", repeatDefault},
		{"gate", gate}, {"gate-busy", gateBusy}, {"gate-slower", gateSlower},
		{"predictions", predictions}, {"advice", advice}, {"answer", answer}, {"first-run", firstRun}, {"memory", memory},
	}
}

func main() {
	if os.Getenv(asSerbench) != "" {
		os.Exit(runSerbench())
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
	misses := 0
	for _, c := range checks() {
		if len(names) == 0 || slices.Contains(names, c.name) {
			fmt.Println(c.name)
			l := &lab{root: dir, dir: dir}
			if err := c.run(l); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			misses += l.misses
		}
	}
	if misses > 0 {
		return fmt.Errorf("missed %s", printable.Count(misses, "target"))
	}
	return nil
}

// verdict prints a figure that should be at most limit. One that is no number, as when
// nothing was measured, is a miss.
func (l *lab) verdict(what string, figure, limit float64, unit string) {
	word := "met"
	if figure > limit || math.IsNaN(figure) || math.IsInf(figure, 0) {
		word = "MISSED"
		l.misses++
	}
	fmt.Printf("  %-6s %s: %.4g%s (at most %g%s)\n", word, what, figure, unit, limit, unit)
}

// detail prints one of the figures that a verdict sums up.
func detail(format string, args ...any) { fmt.Printf("         "+format+"\n", args...) }
