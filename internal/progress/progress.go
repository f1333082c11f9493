// Package progress tells the user what is going on and how long it will take.
//
// On a terminal there is one line, redrawn. Anywhere else there is a line when a
// stage starts and another every few seconds, so that a CI log never falls silent.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
)

// A Reporter shows one stage at a time. It is safe for concurrent use.
type Reporter struct {
	out   io.Writer
	width int // of the terminal, or 0 if out is none

	mu    sync.Mutex
	stage *Stage
}

// New returns a Reporter that writes to out. width is that of the terminal, or 0
// if out isn't one.
func New(out io.Writer, width int) *Reporter { return &Reporter{out: out, width: width} }

// Note prints a line that stays.
func (r *Reporter) Note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.erase()
	fmt.Fprintf(r.out, format+"\n", args...)
}

func (r *Reporter) erase() {
	if r.width > 0 && r.stage != nil {
		fmt.Fprintf(r.out, "\r%*s\r", r.width-1, "")
	}
}

// A Stage is one step of a run.
type Stage struct {
	r     *Reporter
	label string
	start time.Time
	guess time.Duration
	stop  chan struct{}

	done   float64 // from 0 to 1
	detail string
}

// Start begins a stage that is expected to take about guess. With a guess of 0,
// the stage is not shown unless it proves slow.
func (r *Reporter) Start(label string, guess time.Duration) *Stage {
	s := &Stage{r: r, label: label, start: time.Now(), guess: guess, stop: make(chan struct{})}
	r.mu.Lock()
	r.stage = s
	r.mu.Unlock()
	if guess > 0 {
		s.draw()
	}

	interval := 5 * time.Second
	if r.width > 0 {
		interval = time.Second
	}
	go func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-tick:
				s.draw()
			case <-s.stop:
				return
			}
		}
	}()
	return s
}

// Set says what fraction of the stage is done, and what it is working on.
func (s *Stage) Set(done float64, detail string) {
	s.r.mu.Lock()
	defer s.r.mu.Unlock()
	s.done, s.detail = min(done, 1), detail
}

// Reader returns r, whose reading is the stage. size is its length, or 0 if unknown.
func (s *Stage) Reader(r io.Reader, size int64) io.Reader {
	if size == 0 {
		return r
	}
	return io.TeeReader(r, &counter{stage: s, size: size})
}

type counter struct {
	stage      *Stage
	seen, size int64
}

func (c *counter) Write(p []byte) (int, error) {
	c.seen += int64(len(p))
	c.stage.Set(float64(c.seen)/float64(c.size), "")
	return len(p), nil
}

// End finishes the stage.
func (s *Stage) End() {
	s.r.mu.Lock()
	defer s.r.mu.Unlock()
	close(s.stop)
	s.r.erase()
	s.r.stage = nil
}

func (s *Stage) draw() {
	r := s.r
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stage != s {
		return
	}
	line := s.line(time.Since(s.start))
	if r.width > 0 {
		fmt.Fprint(r.out, "\r", runewidth.FillRight(runewidth.Truncate(line, r.width-1, "…"), r.width-1))
	} else {
		fmt.Fprintln(r.out, line)
	}
}

func (s *Stage) line(elapsed time.Duration) string {
	if s.guess == 0 && s.done == 0 {
		return fmt.Sprintf("%s: %s so far", s.label, elapsed.Round(time.Second))
	}
	// The guess counts as much as a tenth of the stage, and so fades as it goes.
	weight := 0.1
	if s.guess == 0 {
		weight = 0
	}
	whole := (elapsed.Seconds() + weight*s.guess.Seconds()) / (s.done + weight)
	left := time.Duration(max(1, whole*(1-s.done))) * time.Second
	line := fmt.Sprintf("%s: %.0f%%, about %s left", s.label, 100*s.done, left)
	if s.detail != "" {
		line += " (" + s.detail + ")"
	}
	return line
}
