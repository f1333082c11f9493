// Package gotool runs the go command in a scratch module that can see both
// serbench's libraries and the user's code, and that writes to neither.
package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"serbench/internal/proc"
)

// A Toolchain is the go command as the user has set it up.
type Toolchain struct {
	Place
	Path string
	Env  Env
}

// A Place says where the user's code is. Its zero value is the current folder.
type Place struct {
	Home     string   // the folder that stands for the current one
	Settings []string // for the go command, as in GOWORK=off
	// Relocate, if set, gives the folder to use for the path in a use or replace line, whose file
	// is in the folder from.
	Relocate func(from, path string) string
}

// Env holds the settings that matter to serbench, as `go env` gives them in the
// current folder.
type Env struct {
	GOMOD, GOWORK, GOMODCACHE string
	GOFLAGS, GOTOOLCHAIN      string

	// These change the code that is measured.
	GOVERSION, GOEXPERIMENT, GOAMD64, GOARM64 string
	CGO                                       string `json:"CGO_ENABLED"`
	Godebug                                   string `json:"-"` // the lines of the user's module, once it has been joined
}

// Release returns the version of Go without the experiments that may follow it, as in go1.27.3.
func (e Env) Release() string {
	release, _, _ := strings.Cut(e.GOVERSION, " ")
	release, _, _ = strings.Cut(release, "-")
	return release
}

// Find looks for the go command, as it is set up in a place.
func Find(ctx context.Context, place Place) (Toolchain, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return Toolchain{}, errors.New("no go command on PATH: serbench compiles a program around your type, so it needs Go (https://go.dev/dl)")
	}
	t := Toolchain{Path: path, Place: place}
	cmd := proc.Command(ctx, path, "env", "-json",
		"GOMOD", "GOWORK", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN", "GOVERSION", "GOEXPERIMENT", "GOAMD64", "GOARM64", "CGO_ENABLED")
	cmd.Dir = place.Home
	cmd.Env = slices.Concat(cmd.Environ(), hostPlatform(), place.Settings)
	out, err := output(ctx, cmd, nil)
	if err != nil {
		return t, fmt.Errorf("go env: %w", err)
	}
	return t, json.Unmarshal(out, &t.Env)
}

// hostPlatform overrides a user's cross-compilation: workers run here.
func hostPlatform() []string { return []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH} }

// Tags returns the -tags flag in the user's GOFLAGS, or "". It is the one flag
// that is kept: their code may need it, while the likes of -race and -gcflags
// would distort every figure.
func (e Env) Tags() string {
	flags := strings.Fields(e.GOFLAGS)
	for _, flag := range slices.Backward(flags) {
		if strings.HasPrefix(strings.TrimLeft(flag, "-"), "tags=") {
			return flag
		}
	}
	return ""
}

// An Error is what the go command, or a program that it ran, had to say.
type Error struct {
	Output string
}

// Error returns the first few lines that aren't progress.
func (e *Error) Error() string {
	var lines []string
	for line := range strings.Lines(e.Output) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "go: downloading") && !strings.HasPrefix(line, "exit status") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return strings.TrimSpace(e.Output)
	}
	return strings.Join(lines[:min(len(lines), 3)], "; ")
}

var networkTrouble = regexp.MustCompile(`dial tcp|disabled by GOPROXY|reading (https?|file)://|Get "`)

// Offline reports whether the trouble was in downloading a module.
func (e *Error) Offline() bool { return networkTrouble.MatchString(e.Output) }

// output runs cmd. It passes each line of standard error to watch, if not nil.
func output(ctx context.Context, cmd *exec.Cmd, watch func(line string)) ([]byte, error) {
	var stderr proc.Head
	cmd.Stderr = &stderr
	if watch != nil {
		cmd.Stderr = io.MultiWriter(&stderr, &lineWriter{each: watch})
	}
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, &Error{stderr.String() + string(out[:min(len(out), 2000)]) + "\n" + err.Error()}
	}
	return out, nil
}

type lineWriter struct {
	each    func(line string)
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.partial = append(w.partial, p...)
	for {
		line, rest, found := bytes.Cut(w.partial, []byte("\n"))
		if !found {
			return len(p), nil
		}
		w.each(string(line))
		w.partial = rest
	}
}
