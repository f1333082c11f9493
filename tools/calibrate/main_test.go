package main

import (
	"math"
	"testing"

	"serbench/worker/unit"
)

func TestOnlyANumberWithinItsLimitIsMet(t *testing.T) {
	noLoop := readings{{"json", unit.Encode}: {100}}.mean(benchmark{"new", unit.Encode})
	for _, c := range []struct {
		figure float64
		misses int
	}{{10, 0}, {-3, 0}, {10.1, 1}, {math.NaN(), 1}, {math.Inf(-1), 1}, {max(0, noLoop), 1}} {
		var l lab
		l.verdict("a figure", c.figure, 10, "%")
		if l.misses != c.misses {
			t.Errorf("%v gave %d misses", c.figure, l.misses)
		}
	}
}
