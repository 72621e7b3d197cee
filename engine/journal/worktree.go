package journal

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Worktree reads and writes Journals' files in one working tree, and nowhere else.
type Worktree struct {
	repo *gitstate.Repo
	root *os.Root
}

// OpenWorktree opens the repository's working tree.
func OpenWorktree(repo *gitstate.Repo) (*Worktree, error) {
	root, err := os.OpenRoot(repo.WorkTree)
	return &Worktree{repo: repo, root: root}, err
}

// Close releases it.
func (w *Worktree) Close() { _ = w.root.Close() } // nothing is written through the handle itself

// lstat returns nil for a path that does not exist, and refuses a symbolic link
// on the way to it. The root already keeps us in the working tree; a link could
// still lead to the project's code or to .git.
func (w *Worktree) lstat(name string) (info fs.FileInfo, err error) {
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		if info != nil && !info.IsDir() {
			return nil, notPlain(at)
		}
		at = path.Join(at, part)
		if info, err = w.root.Lstat(at); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	return info, nil
}

func notPlain(name string) error {
	return fault.New("journal-file", "%s is a symbolic link, or not the kind of file that a Journal needs there", text.Path(name)).
		WithHint("move it away, or put a copy in its place")
}

// write replaces a file at one stroke. The caller has looked at the path with lstat.
func (w *Worktree) write(name, content string) error {
	return disk.Swap(w.root, name, []byte(content), 0o666)
}

// exclude keeps a folder out of git status.
func (w *Worktree) exclude(dir string) error {
	name, line := filepath.Join(w.repo.CommonDir, "info", "exclude"), "/"+dir+"/"
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Fields(string(data)), line) {
		return nil
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		line = "\n" + line
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}
