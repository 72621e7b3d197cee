//go:build !linux

package gitstate

const canWatch = false

// watch vouches for nothing here, so git is always asked.
type watch struct{}

func watchFolders(string, []string) *watch { return nil }

func (*watch) quiet() bool { return false }

func (*watch) close() {}
