package worker

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"serbench/worker/bench/timer"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// profileTime is how long each operation runs under a profiler.
const profileTime = 500 * time.Millisecond

// profile writes the profiles of the job's one unit. A memory profile covers the
// whole process, so every unit needs its own.
func (w worker[T]) profile(records []T) error {
	u := w.job.Units[0]
	round, err := w.round(w.job.Units, records)
	if err != nil {
		return err
	}
	w.send(protocol.Event{Unit: u})
	partial := []unit.Op{unit.Access, unit.EncodeNative, unit.DecodeNative} // not the row's whole job
	if u.Mode == unit.Redis {
		partial = []unit.Op{unit.SetIO, unit.GetIO}
	}
	run := func() error {
		for _, op := range round.Benchmarks[0].Turn(0, round.Records) {
			if !slices.Contains(partial, op.Name) {
				if err := spin(op, profileTime); err != nil {
					return err
				}
			}
		}
		return nil
	}

	err = writeFile(w.job.CPUProfile, func(out io.Writer) error {
		defer pprof.StopCPUProfile()
		return errors.Join(pprof.StartCPUProfile(out), run())
	})
	return errors.Join(err, writeFile(w.job.MemProfile, func(out io.Writer) error {
		runtime.MemProfileRate = 4096 // it was 0 while the records were loaded
		err := run()
		runtime.GC()
		return errors.Join(err, pprof.Lookup("allocs").WriteTo(out, 0))
	}))
}

// spin runs op for about as long as d.
func spin(op timer.Op, d time.Duration) error {
	err := op.Ready()
	for start := time.Now(); err == nil && time.Since(start) < d; {
		err = op.Run(1)
	}
	return err
}

// writeFile makes a file with what write writes, unless path is "".
func writeFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
