//go:build unix

package gitstate

import (
	"os/exec"
	"syscall"
)

func shelter(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// giveWay lowers a process's priority so far that twenty threads of it weigh about as two others.
func giveWay(cmd *exec.Cmd) {
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, cmd.Process.Pid, 10) // only time is at stake
}
