package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"serbench/internal/result"
	"serbench/internal/result/resulttest"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// run returns a result from a machine that takes drift times as long, on which cbor
// takes another slow times as long to decode.
func run(seed uint64, drift, slow float64) *result.Document {
	d := resulttest.Document(seed,
		resulttest.Timed{Codec: "json", Encode: 1000 * drift, Decode: 3000 * drift, Bytes: 500},
		resulttest.Timed{Codec: "cbor", Encode: 500 * drift, Decode: 900 * drift * slow, Bytes: 300},
		resulttest.Timed{Codec: "msgp", Encode: 100 * drift, Decode: 200 * drift, Bytes: 300},
	)
	for i := range d.Rows {
		d.Rows[i].ReferenceNS, d.Rows[i].Inspected = slices.Repeat([]float64{50 * drift}, d.Rows[i].Rounds()), true
	}
	return d
}

func regressions(r Report, limit float64) (texts []string) {
	r.Limit(limit)
	for _, f := range r.Findings {
		texts = append(texts, f.Text)
	}
	return texts
}

func TestWhatTheRowsShareIsNotTakenForDrift(t *testing.T) {
	after := run(2, 1.4, 1)
	for i := range after.Rows {
		after.Rows[i].ReferenceNS = run(2, 1, 1).Rows[i].ReferenceNS
	}
	if worse := regressions(Results(run(1, 1, 1), after), 0.1); len(worse) != 6 {
		t.Errorf("got %q", worse)
	}
}

func TestManyRowsOfFewRoundsCanStillFail(t *testing.T) {
	many := func(seed uint64, slow float64) *result.Document {
		d := run(seed, 1, slow)
		for i := range 100 {
			row := run(seed+uint64(i), 1, 1).Rows[0]
			row.Codec.Library = fmt.Sprint("other", i)
			d.Rows = append(d.Rows, row)
		}
		for i, r := range d.Rows {
			d.Rows[i].ReferenceNS = r.ReferenceNS[:6]
			for name, op := range r.Ops {
				op.SamplesNS = op.SamplesNS[:6]
				r.Ops[name] = op
			}
		}
		return d
	}
	if worse := regressions(Results(many(1, 1), many(500, 1.3)), 0.1); len(worse) != 1 {
		t.Errorf("got %q", worse)
	}
}

func TestWithoutAYardstickNothingIsSubtracted(t *testing.T) {
	before := run(1, 1, 1)
	for i := range before.Rows {
		before.Rows[i].ReferenceNS = nil
	}
	r := Results(before, run(2, 1.5, 1))
	if ratio := r.Rows[0].Ops[0].Ratio; math.Abs(ratio-1.5) > 0.05 || !strings.Contains(strings.Join(r.Notes, ""), "nothing is subtracted") {
		t.Errorf("got %.2f, with the notes %q", ratio, r.Notes)
	}
}

func TestRevisionsAreComparedRoundByRound(t *testing.T) {
	// The load changes tenfold from one round to the next, and falls on both alike.
	loaded := func(d *result.Document) *result.Document {
		for _, r := range d.Rows {
			for _, op := range r.Ops {
				for round := range op.SamplesNS {
					op.SamplesNS[round] *= float64(1 + round)
				}
			}
		}
		return d
	}
	for slow, want := range map[float64]int{1: 0, 1.08: 0, 1.2: 1} {
		r := crossed(loaded(run(1, 1, 1)), loaded(run(2, 1, slow))).Report("T")
		if worse := regressions(r, 0.1); len(worse) != want {
			t.Errorf("%.2f times as slow: got %q", slow, worse)
		}
	}
}

func TestDriftIsNotARegression(t *testing.T) {
	for seed := range uint64(20) {
		r := Results(run(seed, 1, 1), run(seed+100, 1.6, 1))
		if worse := regressions(r, 0.05); len(worse) > 0 || !strings.Contains(strings.Join(r.Notes, ""), "drift") {
			t.Errorf("seed %d: %q, with the caveats %q", seed, worse, r.Notes)
		}
	}
}

func TestRegressions(t *testing.T) {
	for want, change := range map[string]func(d *result.Document){
		"slower to decode":                         func(d *result.Document) { *d = *run(2, 0.8, 1.3) }, // hidden by a faster machine
		"cbor message is missing":                  func(d *result.Document) { d.Rows = slices.Delete(d.Rows, 1, 2) },
		"cbor message now writes Secret":           func(d *result.Document) { d.Rows[1].Findings = finding.List{{Kind: finding.Exposure, Path: "Secret"}} },
		"cbor message is 20% larger":               func(d *result.Document) { d.Rows[1].TotalBytes = 36000 },
		"cbor message now drops the value of Name": func(d *result.Document) { resulttest.Lose(&d.Rows[1], "Name") },
		"cbor message no longer works":             func(d *result.Document) { d.Rows[1].Status, d.Rows[1].Ops = result.Failed, nil },
		"cbor message allocates 3.0 times to encode": func(d *result.Document) {
			op := d.Rows[1].Ops[unit.Encode]
			op.Allocs = 3
			d.Rows[1].Ops[unit.Encode] = op
		},
	} {
		after := run(2, 1, 1)
		change(after)
		worse := regressions(Results(run(1, 1, 1), after), 0.1)
		if len(worse) != 1 || !strings.HasPrefix(worse[0], "cbor") || !strings.Contains(worse[0], strings.TrimSpace(want)) {
			t.Errorf("got %q, want %s", worse, want)
		}
	}
	if worse := regressions(Results(run(1, 1, 1), run(2, 1, 1.07)), 0.1); len(worse) > 0 {
		t.Errorf("a slowdown within the limit gave %q", worse)
	}
}

func TestUnlikeRunsAreFlagged(t *testing.T) {
	after := run(2, 1, 1)
	after.Environment.CPUModel, after.Input.Name, after.Rows = "other", "orders", after.Rows[:2]
	caveats := strings.Join(Results(run(1, 1, 1), after).Notes, "\n")
	for _, want := range []string{"The machines differ", "The inputs differ"} {
		if !strings.Contains(caveats, want) {
			t.Errorf("no %q in\n%s", want, caveats)
		}
	}
}

func TestARunForAdviceIsNoFalseAlarmAndNoHidingPlace(t *testing.T) {
	before, after := run(1, 1, 1), run(2, 1, 3)
	before.Rows = append(before.Rows, before.Rows[2])
	before.Rows[3].Compression, after.Screened = "zstd", true
	cbor := &after.Rows[1]
	cbor.Screened, cbor.ReferenceNS = true, cbor.ReferenceNS[:1]
	for name, op := range cbor.Ops {
		op.SamplesNS = op.SamplesNS[:1]
		cbor.Ops[name] = op
	}
	if worse := regressions(Results(before, after), 0.1); len(worse) != 1 || !strings.HasPrefix(worse[0], "cbor") {
		t.Errorf("got %q", worse)
	}
}

// crossed returns two revisions whose codecs have all read each other's bytes.
func crossed(before, after *result.Document) Revisions {
	all := map[unit.Codec]protocol.Verdict{}
	for _, c := range after.Codecs {
		all[c.Name] = protocol.Verdict{Comparison: protocol.Comparison{Compared: 1}}
	}
	return Revisions{Name: "main", Before: before, After: after, NewReadsOld: all, OldReadsNew: all}
}

func TestAGateThatDidNotCompareDoesNotPass(t *testing.T) {
	cbor := unit.Codec{Library: "cbor"}
	fail := func(rows []result.Row) {
		for i := range rows {
			rows[i].Status, rows[i].Ops = result.Failed, nil
		}
	}
	for name, c := range map[string]struct {
		change func(v *Revisions)
		passes bool
	}{
		"nothing changed":  {func(*Revisions) {}, true},
		"no bytes crossed": {func(v *Revisions) { delete(v.NewReadsOld, cbor) }, false},
		"every codec fails on both sides": {func(v *Revisions) {
			fail(v.Before.Rows)
			fail(v.After.Rows)
			clear(v.NewReadsOld)
		}, false},
		"one of the catalog fails on both sides": {func(v *Revisions) { fail(v.Before.Rows[1:2]); fail(v.After.Rows[1:2]) }, true},
		"a named codec fails on both sides": {func(v *Revisions) {
			fail(v.Before.Rows[1:2])
			fail(v.After.Rows[1:2])
			v.Named = []unit.Codec{cbor}
		}, false},
		"a named codec fails on the old side": {func(v *Revisions) {
			fail(v.Before.Rows[1:2])
			delete(v.NewReadsOld, cbor)
			v.Named = []unit.Codec{cbor}
		}, false},
		"hidden fields could not be checked": {func(v *Revisions) {
			v.After.Rows[1].Findings = finding.List{{Kind: finding.Unchecked, Detail: "it died"}}
		}, false},
		"a named codec was built at another version": {func(v *Revisions) {
			v.Before.Rows[1].Library = "example.com/cbor"
			v.Before.Rows[1].Upgrades = []result.Upgrade{{Module: "example.com/cbor", From: "v1.0.0", To: "v1.2.0"}}
			v.Named = []unit.Codec{cbor}
		}, false},
	} {
		v := crossed(run(1, 1, 1), run(2, 1, 1))
		c.change(&v)
		r := v.Report("T")
		if r.Conclude("10%"); r.Passed != c.passes || len(r.Worse()) > 0 || r.Reason == "" {
			t.Errorf("%s: %q with %+v", name, r.Reason, r.Findings)
		}
	}

	interrupted := run(1, 1, 1)
	interrupted.Interrupted = true
	if r := Results(interrupted, run(2, 1, 1)); len(r.Findings) != 1 || r.Findings[0].Kind != NotCompared {
		t.Errorf("an interrupted result gives %+v", r.Findings)
	}
}

func TestAVariantThatIsNoLongerNeededIsNotMissing(t *testing.T) {
	for stillLossy, want := range map[bool]int{false: 0, true: 1} {
		before, after := run(1, 1, 1), run(2, 1, 1)
		safe := before.Rows[1]
		safe.Codec.Variant = unit.Safe
		before.Rows = append(before.Rows, safe)
		resulttest.Lose(&before.Rows[1], "At")
		if stillLossy {
			resulttest.Lose(&after.Rows[1], "At")
		}
		if worse := regressions(Results(before, after), 0.1); len(worse) != want {
			t.Errorf("with cbor lossy %v: %q", stillLossy, worse)
		}
	}
}

func TestChangedVersionsAreListed(t *testing.T) {
	before, after := run(1, 1, 1), run(2, 1, 1)
	before.Environment.Go, after.Environment.Go = "go1.26.8", "go1.27.3"
	before.Environment.Modules = map[string]string{"example.com/money": "v1.0.0", "example.com/same": "v1.0.0"}
	after.Environment.Modules = map[string]string{"example.com/money": "v0.9.0", "example.com/same": "v1.0.0"}
	want := []VersionChange{{"example.com/money", "v1.0.0", "v0.9.0"}, {"go", "go1.26.8", "go1.27.3"}}
	if got := Results(before, after).Versions; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
