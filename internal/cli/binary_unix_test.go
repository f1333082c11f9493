//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// install builds the command from a copy of the source, and deletes the copy.
func install(t *testing.T) string {
	t.Helper()
	clone, bin := filepath.Join(t.TempDir(), "clone"), t.TempDir()
	if err := os.CopyFS(clone, sourceOnly{os.DirFS("../..")}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOBIN", bin)
	runTool(t, clone, "", "go", "install", "./cmd/serbench")
	if err := os.RemoveAll(clone); err != nil {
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

func TestTheInstalledBinaryStopsOnCtrlC(t *testing.T) {
	dir, temp := t.TempDir(), t.TempDir()
	cmd := exec.CommandContext(t.Context(), install(t), "-count=100", "-iterations=1000", "-mode=message", "-codecs=json,msgp")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+temp)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if line := lines.Text(); strings.Contains(line, "(round ") && !strings.Contains(line, "(round 1 ") {
			break
		}
	}
	if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGINT); err != nil { // as a terminal does
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(stderr)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Fatalf("%v\n%s", err, rest)
	}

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
}
