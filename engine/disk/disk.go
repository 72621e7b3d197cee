// Package disk owns the handling of plain files that several features share: where
// the user's own files lie, replacing a file whole, and telling that one is not there.
// It imports nothing of ours.
package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ConfigDir is $XDG_CONFIG_HOME/tenon, by default ~/.config/tenon, or "" for a user
// with no home. It is never relative, as a repository could then pose as the user.
func ConfigDir() string {
	base := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil || !filepath.IsAbs(home) {
			return ""
		}
		base = filepath.Join(home, ".config")
	}
	return filepath.Join(base, "tenon")
}

// Replace writes a file in an existing folder at one stroke: a reader, or a crash,
// finds the old content or the new. The umask does not apply to mode.
func Replace(path string, data []byte, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".tenon-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Swap is [Replace] for a folder whose writers hold a lock. It makes missing folders,
// keeps an existing file's mode, gives a new one mode less the umask, and does not wait for
// the disk. Nothing outside root is touched, and the next call clears what a crash has left.
func Swap(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	draft := filepath.Join(filepath.Dir(name), ".tenon-draft")
	if err := cmp.Or(root.MkdirAll(filepath.Dir(name), 0o777), root.RemoveAll(draft)); err != nil {
		return err
	}
	err := root.WriteFile(draft, data, mode)
	if old, missing := root.Lstat(name); err == nil && missing == nil && old.Mode().IsRegular() {
		err = root.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		return errors.Join(err, root.RemoveAll(draft))
	}
	return nil
}

// SwapBelow is [Swap] in an existing folder that is not open.
func SwapBelow(dir, name string, data []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return errors.Join(Swap(root, name, data, mode), root.Close())
}

// Absent reports whether err says that a path leads to nothing, be it because a
// file stands where one of its folders would.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// UnlessMissing returns err, or nil if it only says that a file does not exist.
func UnlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
