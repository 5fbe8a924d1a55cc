package wire

import (
	"os/exec"
	"syscall"
)

// confine makes killing a plugin kill what it started. The parent-death signal reaches one that
// hangs before it watches its lifeline.
func confine(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
