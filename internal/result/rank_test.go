package result_test

import (
	"slices"
	"testing"

	"serbench/internal/result/resulttest"
)

func TestTiesDoNotChain(t *testing.T) {
	// Each is 1.5% slower than the last, which the noise hides from its neighbour alone.
	var rows []resulttest.Timed
	for ns := 100.0; ns < 200; ns *= 1.015 {
		rows = append(rows, resulttest.Timed{Codec: string(rune('A' + len(rows))), Encode: ns, Decode: ns, Bytes: 1})
	}
	slices.Reverse(rows)
	d := resulttest.Document(1, rows...)
	d.SetPlaces()
	ranked, shared := d.Groups()[0].Rows, 0
	for i, r := range ranked {
		first := ranked[r.Place-1]
		if first.Place != r.Place || r.RoundTrip() > 1.06*first.RoundTrip() || i > 0 && r.RoundTrip() < ranked[i-1].RoundTrip() {
			t.Errorf("%s at %.0f ns has place %d, whose first is at %.0f ns", r.Name(), r.RoundTrip(), r.Place, first.RoundTrip())
		}
		if r.Tied {
			shared++
		}
	}
	if last := d.Rows[len(d.Rows)-1]; shared == 0 || last.Place != 1 {
		t.Errorf("%d rows share a place, and the fastest has place %d", shared, last.Place)
	}
}
