package worker

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"serbench/worker/protocol"
)

// profileTime is how long each operation runs under a profiler.
const profileTime = 500 * time.Millisecond

// profile writes the profiles of the job's one unit. A memory profile covers the
// whole process, so every unit needs its own.
func (w worker[T]) profile(records []T) error {
	u := w.job.Units[0]
	rows, err := w.timedRows(records)
	if err != nil {
		return err
	}
	w.send(protocol.Event{Unit: u})
	run := func() error {
		for _, op := range rows[0].Turn()[:2] {
			if op.Prepare != nil {
				if err := op.Prepare(); err != nil {
					return err
				}
			}
			for start := time.Now(); time.Since(start) < profileTime; {
				if err := op.Run(1); err != nil {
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
