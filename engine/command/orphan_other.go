//go:build unix && !linux

package command

import "syscall"

// dieWithParent does nothing here: macOS has no parent-death signal.
func dieWithParent(*syscall.SysProcAttr) {}
