package bench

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
)

// profileTime is how long each operation runs under a profiler.
const profileTime = 500 * time.Millisecond

// Profile writes the profiles of the job's one unit. A memory profile covers the
// whole process, so every unit needs its own.
func (b *Bench[T]) Profile() error {
	u := b.Job.Units[0]
	round, err := b.round(b.Job.Units)
	if err != nil {
		return err
	}
	b.Send(protocol.Event{Unit: u})
	run := func() error {
		for _, op := range round.Benchmarks[0].Ops(0, round.Records) {
			if !slices.Contains(SpecOf(u.Mode).Partial, op.Name) {
				if err := spin(op, profileTime); err != nil {
					return err
				}
			}
		}
		return nil
	}

	err = writeFile(b.Job.CPUProfile, func(out io.Writer) error {
		defer pprof.StopCPUProfile()
		return errors.Join(pprof.StartCPUProfile(out), run())
	})
	return errors.Join(err, writeFile(b.Job.MemProfile, func(out io.Writer) error {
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
