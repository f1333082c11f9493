package e2e

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// thorough reports whether the slow tests are wanted too, and every outside program is
// expected to be there. CI=true won't do: most CI services set it, whatever they have installed.
func thorough() bool { return os.Getenv("SERBENCH_TEST_ALL") != "" }

// slow skips a test unless the tests are to be [thorough].
func slow(t *testing.T, why string) {
	t.Helper()
	if !thorough() {
		t.Skipf("%s; set SERBENCH_TEST_ALL=1 to run it", why)
	}
}

// exhaustive reports whether the longest sweeps are to take every case, and not only some of each kind.
func exhaustive() bool { return os.Getenv("SERBENCH_TEST_ALL") == "exhaustive" }

// slowest skips a test unless the tests are to be [exhaustive].
func slowest(t *testing.T, why string) {
	t.Helper()
	if !exhaustive() {
		t.Skipf("%s; set SERBENCH_TEST_ALL=exhaustive to run it", why)
	}
}

// selfTests holds a small job for each outside program that uses what the tests need of
// it. A program can be on PATH and yet be too old, or lack its data files.
var selfTests = map[string]struct {
	args  string
	files map[string]string
}{
	"protoc": {"--descriptor_set_out=out a.proto", map[string]string{
		"a.proto": `syntax = "proto3"; import "google/protobuf/timestamp.proto"; message A { optional int32 n = 1; }`,
	}},
	"flatc": {"--json --strict-json --python --gen-object-api a.fbs", map[string]string{
		"a.fbs": "table A { n: int = null; } root_type A;",
	}},
	"chromium": {
		args: "--headless --no-sandbox --disable-background-networking --disable-component-update --user-data-dir=profile --dump-dom about:blank",
	},
	"ps":           {args: "-A -o pid=,ppid=,stat="},
	"redis-server": {args: "--version"},
	"python3":      {args: "--version"},
	"gzip":         {args: "--version"},
	"zstd":         {args: "--version"},
	"lz4":          {args: "--version"},
	"brotli":       {args: "--version"},
	"xz":           {args: "--version"},
}

var working sync.Map // the programs that have passed their self-test

// tool returns the path of a program that a test needs. Unless the program works, the test
// is skipped, or if it is to be [thorough] it fails.
func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name, err)
	}
	selfTest, has := selfTests[name]
	if _, known := working.Load(name); known || !has {
		return path
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, strings.Fields(selfTest.args)...)
	cmd.Dir = t.TempDir()
	for file, text := range selfTest.files {
		write(t, cmd.Dir+"/"+file, text)
	}
	if err := cmd.Run(); err != nil {
		missing(t, name, err)
	}
	working.Store(name, true)
	return path
}

func missing(t *testing.T, what string, err error) {
	t.Helper()
	if thorough() {
		t.Fatalf("%s is needed: %v", what, err)
	}
	t.Skipf("%s is needed: %v", what, err)
}

// runTool runs a program in dir, and returns its standard output.
func runTool(t *testing.T, dir, stdin, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), tool(t, name), args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", name, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// python runs a script, if every module that it imports is installed.
func python(t *testing.T, dir, script string) string {
	t.Helper()
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(line, "import ") && !strings.HasPrefix(line, "from ") {
			continue
		}
		if err := exec.CommandContext(t.Context(), tool(t, "python3"), "-c", line).Run(); err != nil {
			missing(t, "Python's "+strings.TrimSpace(line), err)
		}
	}
	return strings.TrimSpace(runTool(t, dir, script, "python3", "-"))
}
