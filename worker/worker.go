// Package worker is the program that serbench builds around a user's type. A generated main function
// hands [Main] a source of records and an adapter for each codec.
//
// A library can crash or hang, and has to be compiled with the user's type and versions. So it never runs
// in serbench itself, but in a worker that does one job and exits. Everything that doesn't depend on the
// type is ordinary Go in this tree, which is embedded in the serbench binary; that is why it isn't under
// internal.
//
//   - records loads or makes up the values.
//   - check finds out what a codec does to them, and reports each thing as a finding.
//   - bench verifies and times each mode.
//   - codec defines the job that every library is given, and wireformat reads their bytes independently.
//   - protocol and unit are the vocabulary that serbench and a worker share.
package worker

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"serbench/worker/bench"
	"serbench/worker/check"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/records/stored"
	"serbench/worker/unit"
)

// Main serves one job with the given adapters, which are keyed by their codecs' names, and exits.
func Main[T any](source records.Source[T], adapters map[string]codec.Adapter[T], parts bench.Parts) {
	protocol.Serve(func(job protocol.Job, send func(protocol.Event)) error {
		runtime.MemProfileRate = 0 // sampling costs time, and would count the harness
		adapter := func(c unit.Codec) codec.Adapter[T] {
			a := adapters[c.String()]
			if slices.Contains(job.Prefixed, c) {
				a.Batch = codec.Prefixed(a.Message)
			}
			return a
		}
		if baseline := job.Extraction.Baseline; job.Task == protocol.Extract {
			d, err := stored.Extract(job, adapter(baseline.Codec), parts.Compressors[baseline.Compression])
			if err == nil {
				send(protocol.Event{Description: d})
			}
			return err
		}
		if job.Input.ReadWith != (unit.Codec{}) {
			source = fromStored(source, adapter(job.Input.ReadWith))
		}
		loaded, err := load(source, job.Input)
		if err != nil {
			return err
		}
		return worker[T]{&bench.Bench[T]{Parts: parts, Loaded: loaded, Job: job, Send: send, Adapter: adapter}}.run()
	})
}

// fromStored returns source with the records that the baseline reads from stored bytes.
func fromStored[T any](source records.Source[T], baseline codec.Adapter[T]) records.Source[T] {
	return func(in protocol.Input) (records.Loaded[T], error) {
		loaded, err := source(in)
		if err == nil {
			loaded.Records, loaded.Stored, err = stored.Load(in.Path, baseline)
		}
		if !in.KeepBytes {
			loaded.Stored = nil
		}
		return loaded, err
	}
}

func load[T any](source records.Source[T], in protocol.Input) (loaded records.Loaded[T], err error) {
	err = panics.Catch(func() (err error) { loaded, err = source.Load(in); return err })
	if err == nil && in.Values != "" {
		loaded, err = withValues(loaded, in.Values)
	}
	if err == nil && len(loaded.Records) == 0 {
		err = errors.New("there are no records")
	}
	return loaded, err
}

type worker[T any] struct{ *bench.Bench[T] }

func (w worker[T]) run() error {
	switch w.Job.Task {
	case protocol.Describe:
		return w.describe()
	case protocol.Identify:
		return w.eachUnit(w.identify)
	case protocol.Verify:
		return w.Verify()
	case protocol.Check:
		bench.TuneCollector(false)
		checker := check.New(w.subject(), w.Job.Checking.Baseline)
		return w.eachUnit(func(u unit.Unit) (protocol.Verdict, error) { return checker.Run(u), nil })
	case protocol.Leave:
		return w.leave()
	case protocol.Collect:
		return w.eachUnit(w.collect)
	case protocol.Profile:
		return w.Profile()
	case protocol.Time:
		return w.Time()
	}
	return protocol.Halt(fmt.Errorf("the worker has no task %q", w.Job.Task))
}

// eachUnit announces each of the job's units, and sends the verdict on it.
func (w worker[T]) eachUnit(judge func(unit.Unit) (protocol.Verdict, error)) error {
	for _, u := range w.Job.Units {
		w.Send(protocol.Event{Unit: u})
		verdict, err := judge(u)
		if err != nil {
			return err
		}
		w.Send(protocol.Event{Unit: u, Verdict: &verdict})
	}
	return nil
}

// subject hides the type of the records from the checks.
func (w worker[T]) subject() check.Subject {
	return check.Subject{
		Records: reflect.ValueOf(w.Records), Model: w.Model, JSON: w.JSON, Stored: w.Stored, Seed: w.Job.Input.Seed,
		Codec: func(name unit.Codec) codec.Dynamic {
			c := w.Adapter(name).Dynamic()
			c.Model, c.Traits = w.Model, w.Job.Checking.Codecs[name]
			return c
		},
	}
}

func (w worker[T]) describe() error {
	sizes, err := records.Footprints(w.Records)
	if err != nil {
		return err
	}
	d := protocol.Self()
	d.Records, d.Unfilled = len(w.Records), w.Unfilled()
	for _, size := range sizes {
		d.Bytes += size
	}
	if w.Audit != nil {
		if d.Notes, err = w.Audit(); err != nil {
			return err
		}
	}
	w.Send(protocol.Event{Description: d})
	return nil
}

func (w worker[T]) identify(u unit.Unit) (protocol.Verdict, error) {
	found, order := protocol.Identity{TakesSlice: check.TakesSlice(w.Adapter(u.Codec).Batch, w.Records[0])}, w.Job.Checking.Order
	found.Syntax, found.Like = w.subject().Format(u.Codec, order[:slices.Index(order, u.Codec)])
	return protocol.Verdict{Identity: &found}, nil
}
