package measure

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

func TestADeathIsPinnedOnlyOnAUnitThatCausesIt(t *testing.T) {
	// "victim" dies only in a process that "vandal" has run in.
	run := func(_ context.Context, job protocol.Job, _ int, each func(protocol.Event)) error {
		damaged := false
		for _, u := range job.Units {
			if u.Codec.Library == "crasher" || u.Codec.Library == "victim" && damaged {
				return &Death{Unit: u, Reason: "died: fatal error"}
			}
			damaged = damaged || u.Codec.Library == "vandal"
			each(protocol.Event{Unit: u, Verdict: &protocol.Verdict{}})
		}
		return nil
	}
	var got []string
	job := protocol.Job{Units: []unit.Unit{{Codec: unit.ParseCodec("vandal")}, {Codec: unit.ParseCodec("victim")}, {Codec: unit.ParseCodec("crasher")}, {Codec: unit.ParseCodec("last")}}}
	err := Verify(t.Context(), run, job, func(u unit.Unit, v protocol.Verdict) { got = append(got, u.Codec.Library+" "+v.Err) })
	if want := []string{"vandal ", "victim ", "crasher died: fatal error", "last "}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLanesKeepTheirKeysApartAndRedisFollowsItsProof(t *testing.T) {
	lane := func(codec string) (units []unit.Unit) {
		for _, mode := range []unit.Mode{bench.Message, bench.Batch, bench.Redis, bench.RedisBatch} {
			units = append(units, unit.Unit{Codec: unit.ParseCodec(codec), Mode: mode})
		}
		return units
	}
	run := func(_ context.Context, job protocol.Job, _ int, each func(protocol.Event)) error {
		for _, u := range job.Units {
			each(protocol.Event{Unit: u, Verdict: &protocol.Verdict{Bytes: int64(*job.Redis.DB)}})
		}
		return nil
	}
	got := map[string]string{}
	job := protocol.Job{Redis: protocol.Redis{DB: new(0)}}
	err := VerifyLanes(t.Context(), run, job, [][]unit.Unit{lane("a"), lane("b")}, func(u unit.Unit, v protocol.Verdict) {
		got[u.Codec.Library] += fmt.Sprint(u.Mode, v.Bytes, " ")
	})
	want := map[string]string{"a": "message0 redis0 batch0 redis-batch0 ", "b": "message1 redis1 batch1 redis-batch1 "}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func rows(codecs ...string) []result.Row {
	var rows []result.Row
	for _, c := range codecs {
		rows = append(rows, result.Row{Codec: unit.ParseCodec(c), Compression: unit.None, Setting: result.Setting{Mode: bench.Message}})
		Judge(&rows[len(rows)-1], protocol.Verdict{})
	}
	return rows
}

// timer times a row at the length of its name, on a machine that gets slower with
// each round. before may end a round early.
func timer(before func(job protocol.Job) error) Timer {
	return Timer{
		Baseline: unit.ParseChoice("base"), Progress: func(float64, string) {},
		Run: func(_ context.Context, job protocol.Job, _ int, each func(protocol.Event)) error {
			if err := before(job); err != nil {
				return err
			}
			for _, u := range job.Units {
				each(protocol.Event{Unit: u, Timings: []protocol.Timing{{Op: "encode", NS: float64(len(u.Codec.Library) * (job.Round + 1)), Allocs: 2}}})
			}
			return nil
		},
	}
}

func TestARowThatDiesWhileTimedFailsAlone(t *testing.T) {
	all := rows("base", "twofolds", "dies")
	dies := unit.ParseChoice("dies").In(bench.Message)
	err := timer(func(job protocol.Job) error {
		if job.Round == 3 && slices.Contains(job.Units, dies) {
			return &Death{Unit: dies, Reason: "timed out"}
		}
		return nil
	}).Time(t.Context(), all)
	if err != nil {
		t.Fatal(err)
	}
	if r := all[2]; r.Status != result.Failed || r.Reason != "while being timed, timed out" || len(r.Ops) != 0 {
		t.Errorf("got %+v", r)
	}
	op := all[1].Ops["encode"]
	if len(op.SamplesNS) != mostRounds || op.MedianNS != 124 || op.MeanNS != 124 || *op.LowNS != 80 || *op.HighNS != 168 || op.Allocs != 2 {
		t.Errorf("got %+v", op)
	}
	if r := op.Ratio; r.Median != 2 || *r.Low != 2 || *r.High != 2 {
		t.Errorf("the drift should cancel out of the ratio: %+v", r)
	}
}

func TestFinishedRoundsOutliveAnInterruption(t *testing.T) {
	all := rows("base")
	err := timer(func(job protocol.Job) error {
		if job.Round == 2 {
			return context.Canceled
		}
		return nil
	}).Time(t.Context(), all)
	if op := all[0].Ops["encode"]; !errors.Is(err, context.Canceled) || !slices.Equal(op.SamplesNS, []float64{4, 8}) || op.LowNS != nil {
		t.Errorf("got %+v, %v", op, err)
	}
}

func TestEachModeGetsTheRoundsThatFitItsTime(t *testing.T) {
	all := rows("a", "a", "a", "a", "a")
	for i, mode := range []unit.Mode{bench.Message, bench.Batch, bench.RedisBatch, bench.Redis, bench.File} {
		all[i].Mode = mode
	}
	takes := map[unit.Mode]time.Duration{bench.Message: time.Second / 10, bench.Batch: 2 * time.Second, bench.Redis: time.Second / 4, bench.File: time.Hour}
	schedule, got := Timer{}.groups(all), map[unit.Mode]int{}
	for g := next(schedule); g != nil; g = next(schedule) {
		if g.finish(takes[g.Mode]); g.Mode == bench.File && g.done == 4 && (got[bench.Message] < 15 || got[bench.Message] > 20) {
			t.Errorf("after half of the file rounds, message has had %d of 30", got[bench.Message])
		}
		got[g.Mode]++
	}
	if want := map[unit.Mode]int{bench.Message: 30, bench.Batch: 7, bench.Redis: 10, bench.File: 6}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	alone := Timer{}.groups(all[1:3])[0]
	if alone.finish(takes[bench.Batch]); alone.rounds() != 12 {
		t.Errorf("alone, batch gets %d rounds", alone.rounds())
	}
}

func TestABatchOutlivesItsFailureInRedis(t *testing.T) {
	all := rows("base", "base")
	all[0].Mode, all[1].Mode = bench.Batch, bench.RedisBatch
	timer := timer(func(protocol.Job) error { return nil })
	healthy := timer.Run
	timer.Run = func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
		if job.Round == 2 && len(job.Units) == 2 {
			each(protocol.Event{Unit: job.Units[1], Verdict: &protocol.Verdict{Err: "SET failed"}})
			return nil
		}
		return healthy(ctx, job, cpu, each)
	}
	if err := timer.Time(t.Context(), all); err != nil || all[0].Rounds() != mostRounds || all[1].Status != result.Failed {
		t.Errorf("got %+v, %v", all, err)
	}
}

// screening is [timer] with decoding too, and no row wanted but the baseline.
func screening() Timer {
	timer := timer(func(protocol.Job) error { return nil })
	encodeOnly := timer.Run
	timer.Run = func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
		return encodeOnly(ctx, job, cpu, func(e protocol.Event) {
			e.Timings = append(e.Timings, protocol.Timing{Op: unit.Decode, NS: e.Timings[0].NS})
			each(e)
		})
	}
	timer.Wanted = func(result.Setting, float64) []unit.Choice { return []unit.Choice{timer.Baseline} }
	return timer
}

func TestAScreenedRowKeepsItsRightTime(t *testing.T) {
	all := rows("base", "ab", "abc", "fives", "twofolds")
	for i := range all {
		all[i].Records = 1
	}
	timer := screening()
	if err := timer.Time(t.Context(), all); err != nil {
		t.Fatal(err)
	}
	// Its one round was the machine's fastest, by fifteen times.
	base, screened := all[0], all[4]
	if !screened.Screened || screened.Rounds() != 1 || math.Abs(screened.RoundTrip()/base.RoundTrip()-2) > 1e-9 {
		t.Errorf("got %+v against %v", screened, base.RoundTrip())
	}
	if raw := screened.Encoding().SamplesNS[0] * screened.Drift[0]; all[3].Screened || all[3].Rounds() != mostRounds || math.Abs(raw-8) > 1e-9 {
		t.Errorf("it measured %v ns, and the row before is %+v", raw, all[3])
	}
}

func TestRowsOfTwoRevisionsGoOnUntilTheyAreSettled(t *testing.T) {
	side := func(noise float64) Timer {
		return Timer{Progress: func(float64, string) {}, Run: func(_ context.Context, job protocol.Job, _ int, each func(protocol.Event)) error {
			for _, u := range job.Units {
				ns := 100.0
				if u.Codec.Library == "noisy" && job.Round < 40 {
					ns += noise * float64(job.Round%2)
				}
				each(protocol.Event{Unit: u, Timings: []protocol.Timing{{Op: unit.Encode, NS: ns}, {Op: unit.Decode, NS: 100}}})
			}
			return nil
		}}
	}
	before, after := rows("steady", "noisy"), rows("steady", "noisy")
	if err := side(0).TimeBeside(t.Context(), before, side(30), after); err != nil {
		t.Fatal(err)
	}
	if steady, noisy := after[0].Rounds(), after[1].Rounds(); steady != fewestPairedRounds || noisy <= 40 || noisy != before[1].Rounds() {
		t.Errorf("they had %d and %d rounds", steady, noisy)
	}
}

func TestLaterRoundsAreToldTheFirstOnesHeap(t *testing.T) {
	var told []uint64
	timer := timer(func(protocol.Job) error { return nil })
	run := timer.Run
	timer.Rounds, timer.Run = 3, func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
		told = append(told, job.PeakHeap)
		defer each(protocol.Event{PeakHeap: job.PeakHeap + 100}) // which must not creep up
		return run(ctx, job, cpu, each)
	}
	if err := timer.Time(t.Context(), rows("base")); err != nil || !slices.Equal(told, []uint64{0, 100, 100}) {
		t.Errorf("got %v, %v", told, err)
	}
}

func TestAWorkloadsBatchHasTwoRoundsBeforeItIsScreened(t *testing.T) {
	for brisk, want := range map[bool]int{true: 1, false: 2} {
		all := rows("base", "ab", "abc", "fives", "twofolds")
		for i := range all {
			all[i].Mode = bench.Batch
		}
		timer := screening()
		timer.Brisk = brisk
		if err := timer.Time(t.Context(), all); err != nil || !all[4].Screened || all[4].Rounds() != want {
			t.Errorf("brisk %v: %d rounds, %v", brisk, all[4].Rounds(), err)
		}
	}
}
