package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/metrics"
	"time"
)

// Serve is the worker's side of the conversation. It reads the job and passes
// it to work, along with a function that sends events. An error from work
// means that the input is unusable, unless it is a [Halt]. Serve does not return.
func Serve(work func(job Job, send func(Event)) error) {
	// The host's time zone must not decide a verdict.
	time.Local = time.UTC

	var job Job
	if err := json.NewDecoder(os.Stdin).Decode(&job); errors.Is(err, io.EOF) {
		os.Exit(0) // a check that the program starts
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "this program is run by serbench:", err)
		os.Exit(2)
	}
	proceed := make(chan struct{}, 1)
	go func() {
		for in := make([]byte, 1); ; {
			if _, err := os.Stdin.Read(in); err != nil {
				os.Exit(1) // the pipe closes when serbench ends, however it ends
			}
			if in[0] == Proceed {
				proceed <- struct{}{}
			}
		}
	}()

	if job.MaxMemory > 0 {
		go limitMemory(job.MaxMemory)
	}

	out := os.Stdout
	os.Stdout = os.Stderr
	send := func(e Event) {
		if err := Write(out, e); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		if e.Waits {
			<-proceed
		}
	}
	if err := work(job, send); Halted(err) != nil {
		send(Event{Halt: Halted(err).Error()})
	} else if err != nil {
		send(Event{BadInput: err.Error()})
	}
	send(Event{Done: true})
	os.Exit(0)
}

// limitMemory ends the process once it holds more than limit bytes, so that a runaway
// library costs its row and not the machine. GOMEMLIMIT would only make it collect more.
func limitMemory(limit uint64) {
	held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(200 * time.Millisecond) {
		if metrics.Read(held); held[0].Value.Uint64()-held[1].Value.Uint64() > limit {
			fmt.Fprintf(os.Stderr, "fatal error: more than %g GB of memory in use (see -memory)\n", float64(limit)/1e9)
			os.Exit(1)
		}
	}
}

// Self describes the running program.
func Self() *Description { return &Description{Go: runtime.Version(), CPU: runtime.GOMAXPROCS(0)} }
