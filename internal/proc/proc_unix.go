//go:build unix

package proc

import (
	"context"
	"os/exec"
	"syscall"
)

// Tethered is [Command] for a program that would not notice this one being killed.
// A shell beside it waits on a pipe, and ends them both when that closes.
func Tethered(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	const script = `exec 3<&0; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-`
	cmd := Command(ctx, "/bin/sh", append([]string{"-c", script, "sh", name}, args...)...)
	_, err := cmd.StdinPipe() // the command keeps it open until Wait
	return cmd, err
}

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
