package timer

// A trial is an operation's first sample of a run. It starts with empty pools, and finds out whether
// the operation is steady: if its iterations are long and keep nothing for the next, a warm-up is wasted.

// trial compares the sample with its warm-up.
func (t *tally) trial(r *rig, op Op, from, to int) error {
	if err := t.sample(r, op, from, to); err != nil || t.steady {
		return err
	}
	// An iteration that has to fill a pool allocates more than one that finds it full. But both may
	// have missed it, so the pools are weighed too.
	s := last(t.samples)
	t.steady = s.isLong() && last(t.warmUps).allocBytes <= (1+slight)*s.allocBytes && r.emptyPools() <= slight*s.allocBytes
	return nil
}

// trialOfReader is a trial for an operation that leaves no result. Whatever is then left on the
// heap it has kept for its next iteration, so one iteration tells whether it is steady, and that iteration can count.
func (t *tally) trialOfReader(r *rig, op Op, from, to int) error {
	r.emptyPools()
	before, tried := r.Heap().Live, newTally(op, true)
	if err := tried.sample(r, op, from, to); err != nil {
		return err
	}
	r.collect()
	kept := float64(r.Heap().Live) - float64(before)
	if s := last(tried.samples); s.isLong() && kept <= slight*s.allocBytes {
		*t = tried
		return nil
	}
	return t.sample(r, op, from, to)
}
