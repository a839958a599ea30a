package runner

import (
	"os/exec"
	"strconv"
)

// runAsGroup runs a command, and if it is interrupted ends the processes that it started too.
func runAsGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID",
			strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
