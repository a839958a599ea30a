//go:build unix

package runner

import (
	"os/exec"
	"syscall"
)

// runAsGroup runs a command in a process group of its own, and ends all of that with it.
func runAsGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = cmd.Cancel() // the group is usually empty by now
	return err
}
