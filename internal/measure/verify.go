// Package measure drives worker processes, and turns what they report into rows.
//
// A library can die beyond recover, or never return. A worker announces each
// unit before it starts on it, so that unit alone is failed, and a new process
// carries on with the rest.
package measure

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/support/values/differ"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Describe asks a worker what it holds.
func Describe(ctx context.Context, run Executor, in protocol.Input) (protocol.Description, error) {
	return Extract(ctx, run, protocol.Job{Task: protocol.Describe, Input: in})
}

// Extract is [Describe] for any job that answers with a description.
func Extract(ctx context.Context, run Executor, job protocol.Job) (d protocol.Description, err error) {
	err = run(ctx, job, 0, func(e protocol.Event) { d = *e.Description })
	if death, ok := errors.AsType[*Death](err); ok {
		return d, &InputError{"loading the records " + death.Reason}
	}
	return d, err
}

// VerifyLanes is [Verify] in a process for each of the lists of units, side by side.
// each is called by one at a time. A lane uses the Redis database of its number.
func VerifyLanes(ctx context.Context, run Executor, job protocol.Job, lanes [][]unit.Unit, each func(unit.Unit, protocol.Verdict)) error {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for i, units := range lanes {
		job := job
		if job.Lane, job.Units = i, pairUp(units); i > 0 {
			job.Redis.DB = &i
		}
		group.Go(func() error {
			return Verify(ctx, run, job, func(u unit.Unit, v protocol.Verdict) {
				mu.Lock()
				defer mu.Unlock()
				each(u, v)
			})
		})
	}
	return group.Wait()
}

// pairUp moves each unit behind the one whose bytes it stores, so that they share their work.
func pairUp(units []unit.Unit) []unit.Unit {
	place := func(u unit.Unit) int {
		if u.Mode == "" { // a check or a probe
			return 2 * slices.Index(units, u)
		}
		if stored := slices.Index(units, u.In(bench.SpecOf(u.Mode).Stores)); stored >= 0 {
			return 2*stored + 1
		}
		return 2 * slices.Index(units, u)
	}
	return slices.SortedFunc(slices.Values(units), func(a, b unit.Unit) int { return place(a) - place(b) })
}

// Verify gets a verdict for each of the job's units, and passes it to each.
func Verify(ctx context.Context, run Executor, job protocol.Job, each func(unit.Unit, protocol.Verdict)) error {
	without := func(done unit.Unit) []unit.Unit {
		return slices.DeleteFunc(slices.Clone(job.Units), func(u unit.Unit) bool { return u == done })
	}
	for len(job.Units) > 0 {
		first := job.Units[0]
		err := run(ctx, job, 0, func(e protocol.Event) {
			if e.Verdict != nil {
				each(e.Unit, *e.Verdict)
				job.Units = without(e.Unit)
			}
		})
		death, died := errors.AsType[*Death](err)
		switch {
		case !died || death.Unit == unit.Unit{}:
			return err
		case !slices.Contains(job.Units, death.Unit):
			// It died between two units, which says nothing about the next.
		case death.Unit == first || death.TimedOut:
			each(death.Unit, protocol.Verdict{Err: death.Reason, TimedOut: death.TimedOut})
			job.Units = without(death.Unit)
		default:
			// An earlier library may have damaged the process. This one gets
			// another try, at the head of a fresh one.
			job.Units = slices.Insert(without(death.Unit), 0, death.Unit)
		}
	}
	return nil
}

// Judge gives a row the status that a verdict calls for.
func Judge(row *result.Row, v protocol.Verdict) {
	row.Status, row.Reason, row.TotalBytes, row.InputCopied = result.Exact, shorten(schema.Unaliased(v.Err)), v.Bytes, v.NeedsCopy
	row.RawBytes, row.RedisBytes = v.RawBytes, v.RedisBytes
	row.RetainedBytes = math.Round(v.Retained)
	if row.Dictionaries = v.Dictionaries; v.Dictionaries != nil {
		row.DictionaryBytes = len(v.Dictionaries[0])
	}
	row.Findings, row.Inspected, row.Switch, row.Ops = slices.Clone(v.Findings), false, nil, map[unit.Op]result.Timing{}
	switch {
	case v.Unsupported:
		row.Status = result.Unsupported
	case v.Err != "":
		row.Status = result.Failed
	case v.Findings.Has(finding.Loss):
		row.Status = result.Lossy
	case len(v.Findings) > 0:
		row.Status = result.Equivalent
	}
}

// shorten bounds a library's error, which may quote the user's data at length.
func shorten(reason string) string {
	const limit = 300
	if runes := []rune(reason); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return reason
}

// Probe turns the verdict on a probe into its result.
func Probe(u unit.Unit, v protocol.Verdict) result.Probe {
	p := result.Probe{Codec: u.Codec, Probe: u.Probe, Verdict: result.Kept}
	switch {
	case v.NotRun:
		p.Verdict, p.Detail = result.NotRun, v.Err
	case v.Err != "":
		p.Verdict, p.Detail = result.Error, shorten(v.Err)
	case len(v.Findings) > 0:
		c := v.Findings[0]
		p.Detail = fmt.Sprintf("%s became %s", c.Was, c.Got)
		// No format carries a zone's name; the probe is about its offset.
		if len(v.Findings) > 1 || c.Cause != differ.ZoneName {
			p.Verdict = result.Changed
		}
	}
	return p
}
