//go:build unix

package command

import (
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

const shell = "/bin/sh"

// group is a command's process group.
type group int

// startGroup gives the command a session too: in a background group of ours, one that
// opened the terminal would be stopped, and hang until its time limit.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

// signal reports whether any member was left to receive sig.
func (g group) signal(sig syscall.Signal) bool { return syscall.Kill(-int(g), sig) == nil }

// terminate asks the members to end, and kills those that outstay the grace.
func (g group) terminate() {
	deadline := time.Now().Add(grace)
	for alive := g.signal(syscall.SIGTERM); alive; alive = g.signal(0) {
		if time.Now().After(deadline) {
			g.close()
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// close kills what is left.
func (g group) close() { g.signal(syscall.SIGKILL) }

// tether starts a watcher that kills the group if our end of its input closes
// without a word, as it does when we are killed.
func (g group) tether() (release func()) {
	watcher := exec.Command(shell, "-c", `read -r line || kill -s KILL -- "-$1"`, "sh", strconv.Itoa(int(g)))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		g.close() // a command that cannot be watched must not run on
		return func() {}
	}
	return func() {
		_, _ = lifeline.Write([]byte("\n")) // a watcher that has gone needs no word
		_ = watcher.Wait()
	}
}
