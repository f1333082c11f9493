// Package proc starts child processes that end with the run.
package proc

import (
	"cmp"
	"context"
	"os/exec"
	"strings"
	"time"
)

// Command is [exec.CommandContext], except that cancelling also ends the child's
// own children. The child doesn't get the terminal's Ctrl-C, so its death can
// never be mistaken for a crash.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = 2 * time.Second
	isolate(cmd)
	return cmd
}

// Head is a writer that keeps the start of what it is given.
type Head struct {
	text []byte
}

func (h *Head) Write(p []byte) (int, error) {
	const limit = 64 << 10
	h.text = append(h.text, p[:min(len(p), limit-len(h.text))]...)
	return len(p), nil
}

func (h *Head) String() string { return string(h.text) }

// Cause picks the line that says why a Go program died out of what it printed.
// err is what waiting for it returned.
func Cause(output string, err error) string {
	last := ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "SIG") {
			return line
		}
		last = cmp.Or(line, last)
	}
	status := "exit status 0"
	if err != nil {
		status = err.Error()
	}
	if last == "" {
		return status
	}
	return status + ": " + last
}
