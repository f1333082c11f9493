package proc

import (
	"context"
	"os/exec"
	"syscall"
)

// Tethered is [Command]. On Windows, the child outlives a parent that is killed.
func Tethered(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	return Command(ctx, name, args...), nil
}

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
