package command

import "syscall"

// dieWithParent relies on the starting thread living as long as we do: Go ends a thread
// only when a goroutine exits while locked to it, and none of ours locks one.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
