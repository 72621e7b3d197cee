package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// DiffWorkTree compares a commit with what `git add --all` would make of the
// working tree. It only hashes the files, so the new blobs cannot be read.
func (r *Repo) DiffWorkTree(from ID) ([]FileChange, error) {
	out, err := r.git.run("ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	// A name that ends in a slash is another repository.
	paths := slices.DeleteFunc(records(out, "\x00"), func(path string) bool { return strings.HasSuffix(path, "/") })
	if len(paths) == 0 {
		return r.DiffIndex(from)
	}
	dir, err := os.MkdirTemp("", "tenon-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	if err := r.duplicateIndex(index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	git := r.git.with("GIT_INDEX_FILE=" + index)
	// Backwards, the tracked files come first: one that became a folder goes before its contents come.
	slices.Reverse(paths)
	if _, err := git.input([]byte(strings.Join(paths, "\x00")+"\x00")).run("-c", "core.splitIndex=false", "-c", "core.safecrlf=false",
		"update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	if out, err = git.run(rawDiff("diff-index", "--cached", r.orEmpty(from), "--")...); err != nil {
		return nil, err
	}
	changes, err := parseRawDiff(out)
	return changes[""], err
}

// duplicateIndex keeps the index's time, by which git knows which files to read again.
func (r *Repo) duplicateIndex(to string) error {
	info, err := os.Stat(r.indexFile)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(r.indexFile)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// Ignores reports whether path is untracked and matches an ignore rule.
func (r *Repo) Ignores(path string) (bool, error) {
	// check-ignore refuses literal pathspecs; behind ./ no name is magic.
	_, err := r.git.asUser().run("check-ignore", "--quiet", "./"+path)
	if exitedWith(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// WorkTreeAround returns the nearest folder at or above dir that has a .git, or
// "". It starts no git, so it is for deciding whether to [Open] at all.
func WorkTreeAround(dir string) string {
	for !exists(filepath.Join(dir, ".git")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}
