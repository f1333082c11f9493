package compare

import (
	"strings"
	"testing"

	"serbench/internal/result"
	"serbench/internal/result/resulttest"
	"serbench/worker/unit"
)

// run returns a result from a machine that takes drift times as long, on which cbor
// takes another slow times as long to decode.
func run(seed uint64, drift, slow float64) *result.Document {
	return resulttest.Document(seed,
		resulttest.Row{Codec: "json", Encode: 1000 * drift, Decode: 3000 * drift, Bytes: 500},
		resulttest.Row{Codec: "cbor", Encode: 500 * drift, Decode: 900 * drift * slow, Bytes: 300},
		resulttest.Row{Codec: "msgp", Encode: 100 * drift, Decode: 200 * drift, Bytes: 300},
	)
}

func TestDriftIsNotARegression(t *testing.T) {
	for seed := range uint64(20) {
		r := Results(run(seed, 1, 1), run(seed+100, 1.6, 1))
		if worse := r.Regressions(0.05); len(worse) > 0 || !strings.Contains(strings.Join(r.Caveats, ""), "drift") {
			t.Errorf("seed %d: %q, with the caveats %q", seed, worse, r.Caveats)
		}
	}
}

func TestRegressions(t *testing.T) {
	for want, change := range map[string]func(d *result.Document){
		"slower to decode":                    func(d *result.Document) { *d = *run(2, 0.7, 1.3) }, // hidden by a faster machine
		"slower to decode ":                   func(d *result.Document) { *d = *run(2, 1.5, 1.3); d.Rows = d.Rows[:2] },
		"cbor message is 20% larger":          func(d *result.Document) { d.Rows[1].TotalBytes = 36000 },
		"cbor message now loses data at Name": func(d *result.Document) { resulttest.Lose(&d.Rows[1], "Name") },
		"cbor message is now failed":          func(d *result.Document) { d.Rows[1].Status, d.Rows[1].Ops = result.Failed, nil },
		"cbor message allocates 3.0 times to encode": func(d *result.Document) {
			op := d.Rows[1].Ops[unit.Encode]
			op.Allocs = 3
			d.Rows[1].Ops[unit.Encode] = op
		},
	} {
		after := run(2, 1, 1)
		change(after)
		worse := Results(run(1, 1, 1), after).Regressions(0.1)
		if len(worse) != 1 || !strings.HasPrefix(worse[0], "cbor") || !strings.Contains(worse[0], strings.TrimSpace(want)) {
			t.Errorf("got %q, want %s", worse, want)
		}
	}
	if worse := Results(run(1, 1, 1), run(2, 1, 1.07)).Regressions(0.1); len(worse) > 0 {
		t.Errorf("a slowdown within the limit gave %q", worse)
	}
}

func TestUnlikeRunsAreFlagged(t *testing.T) {
	after := run(2, 1, 1)
	after.Environment.CPUModel, after.Input.Name, after.Rows = "other", "orders", after.Rows[:2]
	caveats := strings.Join(Results(run(1, 1, 1), after).Caveats, "\n")
	for _, want := range []string{"The machines differ", "The inputs differ", "Only in the old result: msgp"} {
		if !strings.Contains(caveats, want) {
			t.Errorf("no %q in\n%s", want, caveats)
		}
	}
}
