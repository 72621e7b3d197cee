//go:build unix

package gitstate

import (
	"os/exec"
	"syscall"
)

func shelter(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
