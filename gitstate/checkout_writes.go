package gitstate

import (
	"slices"
	"strings"
)

// Writes lists the tracked files that have been written since the checkout was
// handed out, and those of them that no longer have their committed content.
func (k *Checkout) Writes() (written, changed []string, err error) {
	now, err := k.look()
	if err != nil || slices.Equal(now, k.seen) {
		return nil, nil, err
	}
	seen := make(map[onDisk]bool, len(k.seen))
	for _, file := range k.seen {
		seen[file] = true
	}
	isWritten := map[string]bool{}
	for _, file := range now {
		if !seen[file] {
			written, isWritten[file.Path] = append(written, file.Path), true
		}
	}
	// Unlike diff-index, diff reads a file whose time has changed.
	out, err := k.git.run(plainly("-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames",
		"--no-relative", "--ignore-submodules=untracked", string(k.root), "--")...)
	return written, slices.DeleteFunc(records(out, "\x00"), func(path string) bool { return !isWritten[path] }), err
}

// UncommittedPaths lists what the index or the working tree has otherwise than HEAD,
// apart from ignored files. An untracked folder is one path.
func (r *Repo) UncommittedPaths() ([]string, error) {
	out, err := r.git.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	paths := records(out, "\x00")
	for i, record := range paths {
		_, paths[i], _ = strings.Cut(record[len("XY"):], " ")
	}
	return paths, err
}
