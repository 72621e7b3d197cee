//go:build !linux

package afk

// killStrays has no way here to find a process that has left its group.
func killStrays(_, _ string) {}
