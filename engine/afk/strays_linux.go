package afk

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// killStrays ends the processes of a job that have left its process group. It knows
// them by their environment, so a reused process id misleads nobody.
func killStrays(runner, id string) {
	wanted := marks(runner, id)
	const rounds = 100 // each finds the children that were forked during the last
	for range rounds {
		found := false
		files, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is valid
		for _, file := range files {
			environ, _ := os.ReadFile(file) // another user's process is none of ours
			pairs := strings.Split(string(environ), "\x00")
			if slices.ContainsFunc(wanted, func(mark string) bool { return !slices.Contains(pairs, mark) }) {
				continue
			}
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file))); err == nil && pid != os.Getpid() {
				found = syscall.Kill(pid, syscall.SIGKILL) == nil || found
			}
		}
		if !found {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
