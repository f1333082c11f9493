//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// install follows the recipe of the job in docs/gating.md, with a repository that holds a copy of
// the source. It deletes all of that source afterwards.
func install(t *testing.T) string {
	t.Helper()
	recipe := regexp.MustCompile(`(?s)name: Install serbench\n +run: \|\n(.*?)\n +env:`).FindStringSubmatch(read(t, "../docs/gating.md"))
	if recipe == nil {
		t.Fatal("docs/gating.md has no step that installs serbench")
	}
	work, bin := t.TempDir(), t.TempDir()
	origin := filepath.Join(work, "origin")
	if err := os.CopyFS(origin, sourceOnly{os.DirFS("..")}); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"init", "-q"}, {"add", "-A"}, {"commit", "-qm", "A release"}, {"tag", "v1"}} {
		git(t, append([]string{"-C", origin}, args...)...)
	}
	runTool(t, bin, "", "env", "SERBENCH_URL=file://"+origin, "SERBENCH_REF=v1", "RUNNER_TEMP="+work, "GOBIN="+bin, "sh", "-ec", recipe[1])
	if err := os.RemoveAll(work); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(bin, "serbench")
}

// sourceOnly hides the folders that a fresh clone's build doesn't need.
type sourceOnly struct{ fs.FS }

func (s sourceOnly) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] == '.' || e.Name() == "results" }), err
}

// timing starts the binary, and returns once it has finished a round. It also returns
// the processes that the binary is running then, and the rest of its standard error.
func timing(t *testing.T, cmd *exec.Cmd) (children []int, stderr io.Reader) {
	t.Helper()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if line := lines.Text(); strings.Contains(line, ", round ") && !strings.Contains(line, ", round 1 ") {
			break
		}
	}
	eventually(t, "a worker and a server are running", func() bool {
		children = nil
		for line := range strings.Lines(runTool(t, ".", "", "ps", "-A", "-o", "pid=,ppid=")) {
			var pid, parent int
			if _, _ = fmt.Sscan(line, &pid, &parent); parent == cmd.Process.Pid {
				children = append(children, pid)
			}
		}
		return len(children) == 2
	})
	return children, stderr
}

func wantGone(t *testing.T, pids []int) {
	t.Helper()
	eventually(t, "the worker and the server are gone", func() bool {
		for line := range strings.Lines(runTool(t, ".", "", "ps", "-A", "-o", "pid=,stat=")) {
			var pid int
			var state string
			if _, _ = fmt.Sscan(line, &pid, &state); slices.Contains(pids, pid) && state[0] != 'Z' {
				return false
			}
		}
		return true
	})
}

func TestTheInstalledBinary(t *testing.T) {
	slow(t, "this installs serbench from a clone")
	tool(t, "redis-server")
	binary, dir := install(t), t.TempDir()
	command := func(temp string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), binary, "-count=100", "-iterations=1000", "-mode=message,redis", "-codecs=json,msgp")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+temp)
		return cmd
	}

	t.Run("stops when nobody reads", func(t *testing.T) {
		temp := t.TempDir()
		cmd := command(temp)
		cmd.Dir = t.TempDir()
		children, stderr := timing(t, cmd)
		if err := errors.Join(stderr.(io.Closer).Close(), cmd.Wait()); cmd.ProcessState.ExitCode() != 130 {
			t.Fatal(err)
		}
		wantGone(t, children)
		if d := parse(t, read(t, filepath.Join(cmd.Dir, "results", "result_*.json"))); !d.Interrupted {
			t.Errorf("saved %+v", d)
		}
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})

	t.Run("stops on Ctrl-C", func(t *testing.T) {
		temp := t.TempDir()
		cmd := command(temp)
		var stdout bytes.Buffer
		cmd.Stdout = &stdout
		children, stderr := timing(t, cmd)
		if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGINT); err != nil { // as a terminal does
			t.Fatal(err)
		}
		rest, _ := io.ReadAll(stderr)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
			t.Fatalf("%v\n%s", err, rest)
		}
		wantGone(t, children)

		d := parse(t, read(t, filepath.Join(dir, "results", "result_*.json")))
		if r := row(t, d, "msgp", "message"); !d.Interrupted || r.Rounds() == 0 || r.Rounds() != row(t, d, "json", "message").Rounds() {
			t.Errorf("saved %+v", d)
		}
		if !strings.Contains(stdout.String(), "interrupted") || !strings.Contains(stdout.String(), "msgp") {
			t.Errorf("printed:\n%s", &stdout)
		}
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})

	t.Run("takes its children along when killed", func(t *testing.T) {
		cmd := command(t.TempDir())
		children, _ := timing(t, cmd)
		if err := cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()
		wantGone(t, children)
	})
}
