package measure

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"serbench/internal/proc"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// An Executor runs one job in a fresh process, and passes on its events. If the
// process ends badly, the error is a [*Death]. A worker that waits goes on when each returns.
type Executor func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error

// A Death is the end of a worker that didn't finish its job.
type Death struct {
	Unit     unit.Unit // what it was working on; zero if it was still loading
	Reason   string
	TimedOut bool // it was killed for its silence
}

func (d *Death) Error() string { return "the worker " + d.Reason }

// An InputError is a worker's refusal of its records.
type InputError struct {
	Reason string
}

func (e *InputError) Error() string { return e.Reason }

// Limits say when a worker is killed.
type Limits struct {
	Timeout time.Duration // for which it may say nothing
	Memory  uint64        // in bytes, or 0 for no limit
}

// Program returns the executor for a worker program. The rounds take turns among paths,
// which are copies of it.
func Program(paths []string, limits Limits) Executor {
	return func(parent context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
		ctx, kill := context.WithCancel(parent)
		defer kill()
		cmd := proc.Command(ctx, paths[job.Round%len(paths)])
		cmd.Env = environ(job, cpu)
		var stderr proc.Head
		cmd.Stderr = &stderr
		stdin, inErr := cmd.StdinPipe() // stays open: the worker exits when it closes
		stdout, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return err
		}
		if err := cmd.Start(); err != nil {
			return errors.Join(parent.Err(), err)
		}
		watchdog := time.AfterFunc(limits.Timeout, kill)
		defer watchdog.Stop()
		if job.MaxMemory = limits.Memory; job.MaxMemory > 0 {
			job.MaxMemory += 3 * uint64(job.LiveHeap) // the heap grows to twice what is live, and a little beyond
		}
		_ = json.NewEncoder(stdin).Encode(job) // if the worker is gone, Wait says why

		var current unit.Unit
		var finished bool
		var refusal error
		for lines := bufio.NewReader(stdout); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				break
			}
			e, ok := protocol.Parse(line)
			if !ok {
				continue
			}
			watchdog.Reset(limits.Timeout)
			switch {
			case e.Done:
				finished = true
			case e.Halt != "":
				refusal = errors.New(e.Halt)
			case e.BadInput != "":
				refusal = &InputError{e.BadInput}
			case e.Waits:
				current = e.Unit
				watchdog.Stop() // the silence is ours
				each(e)
				watchdog.Reset(limits.Timeout)
				_, _ = stdin.Write([]byte{protocol.Proceed}) // if the worker is gone, Wait says why
			default:
				current = e.Unit
				each(e)
			}
		}

		switch err := cmd.Wait(); {
		case finished:
			return refusal
		case parent.Err() != nil:
			return parent.Err()
		case ctx.Err() != nil:
			return &Death{Unit: current, Reason: fmt.Sprintf("timed out after %s (see -timeout)", limits.Timeout), TimedOut: true}
		default:
			return &Death{Unit: current, Reason: "died: " + proc.Cause(stderr.String(), err)}
		}
	}
}

// PasswordVar names the variable that may hold the Redis password.
const PasswordVar = "SERBENCH_REDIS_PASSWORD"

// environ gives every worker the same settings, whatever the user's shell has.
// They are the runtime's defaults but for madvdontneed while timing: the collections
// between slices make the heap look idle, and rows would pay to get its pages back.
// cpu is its GOMAXPROCS, or 0 to leave that as it is.
func environ(job protocol.Job, cpu int) []string {
	env := slices.Concat(os.Environ(), []string{"TZ=UTC", "GOGC=100", "GOMEMLIMIT=off", "GODEBUG=", "GOTRACEBACK=single", PasswordVar + "="})
	if job.Task == protocol.Time && !slices.ContainsFunc(job.Units, func(u unit.Unit) bool { return u.Mode != "" && bench.IsUnderLoad(u.Mode) }) {
		env = append(env, "GODEBUG=madvdontneed=0")
	}
	if cpu > 0 {
		env = append(env, fmt.Sprint("GOMAXPROCS=", cpu))
	}
	return env
}
