package timer

import (
	"slices"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A runner takes a benchmark through a round.
type runner struct {
	Outcome
	benchmark Benchmark
	portions  int // the time slots that it takes to get through the records, or 0 before the first
	tallies   []tally
}

// slot takes the benchmark's nth time slot of a pass.
func (r *runner) slot(round Round, rig *rig, n int) error {
	if r.portions == 0 {
		if err := r.cut(round, rig); err != nil {
			return err
		}
	}
	trial := round.First && r.tallies == nil
	if trial {
		rig.emptyPools() // another benchmark of the same library may have filled them
	}
	rig.dropLeftovers()
	n %= r.portions
	from, to := n*round.Records/r.portions, (n+1)*round.Records/r.portions
	for i, op := range r.benchmark.Ops(from, to) {
		if i == len(r.tallies) {
			r.tallies = append(r.tallies, newTally(op, op.Steady || slices.Contains(r.benchmark.Steady, op.Name)))
		}
		if op.Once && r.tallies[i].records > 0 {
			continue
		}
		if i > 0 && r.tallies[i-1].keepsBuffers() {
			rig.emptyPools() // an encoder's buffers would double the heap that its decoder gets
		}
		run := (*tally).sample
		if trial && op.Reads && !round.PerRecord {
			run = (*tally).trialOfReader
		} else if trial {
			run = (*tally).trial
		}
		if err := run(&r.tallies[i], rig, op, from, to); err != nil {
			return err
		}
	}
	return nil
}

// cut gives a fast benchmark fewer and larger portions. It would fill its sample with iterations of
// the same few records otherwise, which the processor, or a library's cache, learns by heart.
func (r *runner) cut(round Round, m Machine) error {
	if r.portions = round.Portions; r.portions == 1 {
		return nil
	}
	op := r.benchmark.Ops(0, round.Records/r.portions)[0]
	if op.Waits {
		return nil // each call takes long enough
	}
	if err := op.Ready(); err != nil {
		return err
	}
	if err := op.Run(1); err != nil {
		return err
	}
	start := m.Now()
	err := op.Run(1)
	for iteration := m.Now() - start; iteration < 2*minSample && r.portions > 1; iteration *= 2 {
		r.portions /= 2
	}
	return err
}

func (r runner) outcome(p prices) Outcome {
	o := r.Outcome
	if o.Err != nil {
		return o
	}
	o.Waits = map[unit.Op]protocol.Timing{}
	for _, t := range r.tallies {
		o.Timings = append(o.Timings, t.perRecord(p))
		if t.calls.Whole != nil {
			t.calls.Whole = t.calls.Waits
			o.Waits[t.op] = t.perRecord(p)
		}
		if t.steady {
			o.Steady = append(o.Steady, t.op)
		}
	}
	return o
}
