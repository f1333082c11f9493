// Package module is the worker for all the types of a module at once.
//
// It has no code that is specific to a type, so that one build serves hundreds of them. Each package of the
// user's exports its types as values, and the libraries are called through their codec.API.
package module

import (
	"maps"
	"reflect"
	"runtime"
	"slices"

	"serbench/worker/bench"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/records/fake"
	"serbench/worker/swap"
	"serbench/worker/unit"
)

// A Program is what a generated main function hands to [Main].
type Program struct {
	// Types holds a nil pointer to each type, by its name. Implementers holds one to each type that an
	// interface among their fields may hold.
	Types, Implementers []map[string]any
	Constants           map[string][]string
	APIs                map[string]codec.API // by codec
	// Board is set if the user's packages call it in place of encoding/json.
	Board *swap.Board
}

// places is in how many places of a type each edge case is tried. It is less than for a single type,
// because a module's types share most of their parts.
const places = 24

// Main serves one job, whose units are sorted by type, and exits.
func Main(p Program) {
	protocol.Serve(func(job protocol.Job, send func(protocol.Event)) error {
		runtime.MemProfileRate = 0
		w := &worker{Program: p, job: job, send: send, types: map[string]reflect.Type{}, choices: fake.Choices{Constants: p.Constants}}
		for _, all := range p.Types {
			for name, pointer := range all {
				w.types[name] = reflect.TypeOf(pointer).Elem()
			}
		}
		for _, all := range p.Implementers {
			for _, name := range slices.Sorted(maps.Keys(all)) {
				w.choices.Implementers = append(w.choices.Implementers, reflect.TypeOf(all[name]).Elem())
			}
		}
		return w.run()
	})
}

type worker struct {
	Program
	job     protocol.Job
	send    func(protocol.Event)
	types   map[string]reflect.Type
	choices fake.Choices
	samples swap.Samples
}

func (w *worker) run() (err error) {
	if w.job.Input.Path != "" {
		if w.samples, err = protocol.LoadFile[swap.Samples](w.job.Input.Path); err != nil {
			return err
		}
	}
	if w.job.Task == protocol.Time {
		return w.time()
	}
	bench.TuneCollector(false)
	var s *subject
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		var verdict protocol.Verdict
		err := panics.Catch(func() (err error) {
			if s == nil || s.name != u.Type {
				s = w.subject(u.Type)
			}
			verdict, err = w.judge(s, u)
			return err
		})
		if protocol.Halted(err) != nil {
			return err
		} else if err != nil {
			verdict.Err = err.Error()
		}
		w.send(protocol.Event{Unit: u, Verdict: &verdict})
	}
	return nil
}

func (w *worker) judge(s *subject, u unit.Unit) (protocol.Verdict, error) {
	switch {
	case w.job.Task == protocol.Leave:
		return w.leave(s)
	case w.job.Task == protocol.Collect:
		return w.collect(s)
	case u.Check == unit.Concurrency:
		return s.Run(u), nil
	case u.Check == unit.FindOptions:
		return protocol.Verdict{Findings: w.Board.FindOptions(u.Codec, s.Codec(s.Baseline), s.Inputs(), s.concerns)}, nil
	}
	return s.compare(s.Codec(u.Codec), w.Board != nil), nil
}

// codec returns one for a type.
func (w *worker) codec(name unit.Codec, t reflect.Type) codec.Dynamic {
	api := w.APIs[name.String()]
	if w.Board != nil {
		api = w.Board.API(name)
	}
	return codec.Dynamic{Type: t, Traits: w.job.Checking.Codecs[name]}.Using(api)
}
