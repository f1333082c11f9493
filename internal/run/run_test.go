package run

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/progress"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A fakeBuilder builds every row but those that are missing.
type fakeBuilder struct {
	Builder
	missing map[unit.Codec]build.Failure
}

func (b fakeBuilder) Build(context.Context, build.Program, []catalog.Entry) (*build.Worker, error) {
	return &build.Worker{Missing: b.missing}, nil
}

func (b fakeBuilder) Prober(context.Context, []catalog.Entry) (*build.Worker, error) {
	return &build.Worker{Missing: b.missing}, nil
}

func (fakeBuilder) Join(context.Context) error { return nil }

func (fakeBuilder) Recall(*build.Worker, string) []byte { return nil }

func (fakeBuilder) Remember(*build.Worker, string, []byte) error { return nil }

// A fakeWorker has two records. A row's size and time are the length of its name.
type fakeWorker struct {
	lossy    []string // the rows that lose a field
	exposing []string
	crashing []string // on an edge input
	lastErr  error    // what ends the third round
}

func (w fakeWorker) run(_ context.Context, job protocol.Job, _ int, each func(protocol.Event)) error {
	if job.Task == protocol.Describe {
		each(protocol.Event{Description: &protocol.Description{Records: 2, CPU: 4, Probes: []unit.Probe{unit.FieldAdded}}})
	}
	if job.Task == protocol.Time && job.Round == 2 && w.lastErr != nil {
		return w.lastErr
	}
	for _, u := range job.Units {
		name := u.Choice().String()
		event := protocol.Event{Unit: u}
		switch job.Task {
		case protocol.Time:
			event.Timings = []protocol.Timing{{Op: unit.Encode, NS: float64(len(name))}, {Op: unit.Decode, NS: float64(len(name))}}
		case protocol.Check:
			event.Verdict = &protocol.Verdict{Comparison: protocol.Comparison{Compared: 2}}
			if slices.Contains(w.exposing, name) && u.Check == unit.Inspect {
				event.Verdict.Findings = finding.List{{Kind: finding.Exposure, Path: "Secret"}}
			}
			if slices.Contains(w.crashing, name) && u.Check == unit.CompareEdgeCases {
				return &measure.Death{Unit: u, Reason: "died: stack overflow"}
			}
		default:
			event.Verdict = &protocol.Verdict{Bytes: int64(len(name))}
			if u.Mode != "" && slices.Contains(w.lossy, name) {
				event.Verdict.Findings = finding.List{{Kind: finding.Loss, Path: "A", Cause: "dropped"}}
			}
		}
		each(event)
	}
	return nil
}

func (w fakeWorker) runner(t *testing.T, b fakeBuilder) Runner {
	return Runner{
		Catalog:  catalog.All(),
		Builder:  b,
		Executor: func([]string, measure.Limits) measure.Executor { return w.run },
		Stdin:    strings.NewReader(`{"a":1} {"a":2}`),
		Progress: progress.New(io.Discard, 0),
		Temp:     t.TempDir(),
	}
}

func config(t *testing.T, codecs ...string) Config {
	spec, err := input.Parse("-", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	c := Config{Source: Source{Spec: spec}, Plan: plan.Config{Modes: []unit.Mode{bench.Message}}, Timed: true, Probed: true, Rounds: 6}
	for _, name := range codecs {
		c.Plan.Codecs = append(c.Plan.Codecs, unit.ParseCodec(name))
	}
	return c
}

func find(d *result.Document, name string) (result.Row, bool) {
	return d.Groups()[0].Find(unit.ParseChoice(name))
}

func TestAConfigBecomesADocument(t *testing.T) {
	b := fakeBuilder{missing: map[unit.Codec]build.Failure{{Library: "cbor"}: {Reason: "does not compile"}}}
	d, err := fakeWorker{}.runner(t, b).Run(t.Context(), config(t, "json", "cbor", "gob", "shamaton"))
	if err != nil {
		t.Fatal(err)
	}
	if r, _ := find(d, "shamaton"); r.Rounds() != 6 || r.CPU != 4 || r.Records != 2 || r.Encoding().Ratio.Median != 2 {
		t.Errorf("shamaton is %+v", r)
	}
	if r, _ := find(d, "cbor"); r.Status != result.Failed || !slices.Contains(d.Notes, "cbor was not probed: does not compile") {
		t.Errorf("cbor is %+v, with the notes %q", r, d.Notes)
	}
	if len(d.Probes) != 3 || d.Interrupted || d.Advice[0].Codec.Library != "gob" {
		t.Errorf("got %+v", d)
	}
}

func TestAVariantStaysOnlyWhereItHelps(t *testing.T) {
	d, err := fakeWorker{lossy: []string{"gojson"}, exposing: []string{"msgpack"}}.runner(t, fakeBuilder{}).Run(t.Context(), config(t))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"gojson:safe": true, "json:safe": false, "cbor:safe": true, "msgpack:compat": true, "bson:compat": false} {
		if _, got := find(d, name); got != want {
			t.Errorf("%s ran: %v", name, got)
		}
	}
}

func TestACrashIsBlamedOnTheBaselineIfItHasItToo(t *testing.T) {
	for crashes, crashing := range [][]string{{"json", "sonic"}, {"sonic"}} {
		d, err := fakeWorker{crashing: crashing}.runner(t, fakeBuilder{}).Run(t.Context(), config(t, "sonic"))
		if err != nil {
			t.Fatal(err)
		}
		if r := d.Rows[0]; r.Switch.Verdict != result.Identical || len(r.Findings.Of(finding.Crash)) != crashes || r.IsCompatible() {
			t.Errorf("%s crash: %+v", crashing, r)
		}
	}
}

func TestARunThatIsCutShortKeepsItsRounds(t *testing.T) {
	full := errors.New("the disk is full")
	d, err := fakeWorker{lastErr: full}.runner(t, fakeBuilder{}).Run(t.Context(), config(t, "json"))
	if !errors.Is(err, full) || !d.Interrupted || d.Rows[0].Rounds() != 2 || !slices.Contains(d.Notes, "The run ended early: the disk is full") {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestCountsPastTheRecordsRunOnce(t *testing.T) {
	c := config(t, "json")
	c.Source.Counts, c.CPUs = []int{10, 20}, []int{1, 2}
	d, err := fakeWorker{}.runner(t, fakeBuilder{}).Run(t.Context(), c)
	if err != nil || len(d.Rows) != 2 || d.Rows[0].CPU != 1 || d.Rows[1].CPU != 2 {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestARunForAdviceCompressesOnlyItsFinalists(t *testing.T) {
	for _, rounds := range []int{0, 3} {
		c := config(t)
		c.Plan, c.Rounds = plan.Config{Weigh: []unit.Mode{bench.Message}}, rounds
		d, err := fakeWorker{}.runner(t, fakeBuilder{}).Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		// gob is the only one of its format, and segmentio the slowest of its.
		_, hasGob := find(d, "gob+zstd")
		_, hasSlow := find(d, "segmentio+zstd")
		slow, _ := find(d, "segmentio:safe")
		if !hasGob || hasSlow || slow.Screened != (rounds == 0) || slow.Rounds() != max(1, rounds) || slow.Place == 0 {
			t.Errorf("with -iterations %d, gob and segmentio are compressed: %v, %v; and it has %+v", rounds, hasGob, hasSlow, slow)
		}
		if !slices.ContainsFunc(d.Notes, func(note string) bool { return strings.Contains(note, "100 records and there are 2") }) {
			t.Errorf("the notes are %q", d.Notes)
		}
	}
}
