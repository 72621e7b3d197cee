package gitstate

import (
	"os/exec"
	"syscall"
)

func shelter(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// giveWay does nothing, as a process of lower priority can starve here.
func giveWay(*exec.Cmd) {}
