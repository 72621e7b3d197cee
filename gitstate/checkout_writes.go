package gitstate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Writes says whether any tracked file has been written since the checkout was handed
// out, at the time since, and lists those that no longer have their committed content.
func (k *Checkout) Writes(since time.Time) (written bool, changed []string, err error) {
	now, err := k.look(k.git)
	if err != nil {
		return false, nil, err
	} else if slices.Equal(now, k.seen) {
		written, err = k.modifiedAfter(since)
		return written, nil, err
	}
	seen := make(map[onDisk]bool, len(k.seen))
	for _, file := range k.seen {
		seen[file] = true
	}
	suspect := map[string]bool{}
	for _, file := range now {
		suspect[file.Path] = !seen[file]
		written = written || !seen[file]
	}
	// Unlike diff-index, diff reads a file whose time has changed.
	out, err := k.git.run(plainly("-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames",
		"--no-relative", "--ignore-submodules=untracked", string(k.root), "--")...)
	if err == nil && !written {
		written, err = k.modifiedAfter(since)
	}
	return written, slices.DeleteFunc(records(out, "\x00"), func(path string) bool { return !suspect[path] }), err
}

// modifiedAfter finds what the index cannot: git itself rewrote a file and put it back,
// as when the user switches to another branch and returns.
func (k *Checkout) modifiedAfter(since time.Time) (bool, error) {
	if k.Scratch {
		return false, nil
	}
	out, err := k.git.run("ls-files", "-z")
	now := time.Now()
	return slices.ContainsFunc(records(out, "\x00"), func(path string) bool {
		info, err := os.Lstat(filepath.Join(k.Dir, path))
		return err == nil && !info.IsDir() && info.ModTime().After(since) && info.ModTime().Before(now)
	}), err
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
