package gitstate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// BranchPrefix turns a branch's name into its ref.
const BranchPrefix = "refs/heads/"

// ErrRefMoved means that a ref no longer had the value that an update expected.
var ErrRefMoved = errors.New("a ref moved while it was being updated")

// LockedRefError is a lock file of git's that did not go away.
type LockedRefError struct{ Path string }

func (e *LockedRefError) Error() string {
	return fmt.Sprintf("the lock file %s is in the way; a git process is running or was killed", e.Path)
}

// Ref is a ref's full name and value.
type Ref struct {
	Name string
	ID   ID
}

// RefUpdate moves a ref from Old to New. An empty id stands for no ref.
type RefUpdate struct {
	Name     string
	Old, New ID
	// Blind moves it from wherever it is, which suits a ref that is only a cache.
	Blind bool
}

// ValidRef reports whether git accepts name as a full ref name.
func ValidRef(name string) bool { return plumbing.ReferenceName(name).Validate() == nil }

// TrackingRef is where a remote's branch is remembered.
func TrackingRef(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

// Refs lists the refs that match for-each-ref patterns, sorted by name.
func (r *Repo) Refs(patterns ...string) ([]Ref, error) {
	git := r.git
	git.strict = true // git only warns of a broken ref, and leaves it out
	out, err := git.run(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, patterns...)...)
	if err != nil && (!exitedWith(err, 0) || says(err, "broken")) {
		return nil, err
	}
	var refs []Ref
	for _, line := range lines(out) {
		id, name, _ := strings.Cut(line, " ")
		refs = append(refs, Ref{Name: name, ID: ID(id)})
	}
	return refs, nil
}

// RefsStamp is a value that changes whenever a ref directly below dir may have
// changed. It asks the file system, not git, and may change for other reasons.
func (r *Repo) RefsStamp(dir string) string {
	return r.stamp(dir, "packed-refs", "reftable/tables.list")
}

func (r *Repo) stamp(names ...string) string {
	var stamp strings.Builder
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(r.CommonDir, name)); err == nil {
			fmt.Fprintf(&stamp, "%d:%d", info.ModTime().UnixNano(), info.Size())
		}
		stamp.WriteByte(',')
	}
	return stamp.String()
}

// forgetPackedRefs is for before a read that must be current. cat-file keeps packed-refs
// until its size, inode or second differs, and two runs of pack-refs can leave all three alike.
func (r *Repo) forgetPackedRefs() {
	if r.stamp("packed-refs") != r.packedRefs {
		r.batch.restart()
	}
}

// UpdateRefs makes all written objects durable, then applies every update or none.
func (r *Repo) UpdateRefs(reason string, updates ...RefUpdate) error {
	if err := r.store.flush(); err != nil {
		return err
	}
	none := ID(strings.Repeat("0", len(r.emptyTree())))
	orNone := func(id ID) ID {
		if id == "" {
			return none
		}
		return id
	}
	// Without the closing "commit", input cut short by our death changes nothing.
	var script bytes.Buffer
	script.WriteString("start\x00")
	for _, u := range updates {
		old := orNone(u.Old)
		if u.Blind {
			old = ""
		}
		fmt.Fprintf(&script, "update %s\x00%s\x00%s\x00", u.Name, orNone(u.New), old)
	}
	script.WriteString("commit\x00")

	git := r.git.input(script.Bytes())
	git.sheltered = true // a git killed here would leave its lock file behind
	_, err := git.run("-c", "core.fsync=reference", "-c", "core.filesRefLockTimeout=2000", "-c", "reftable.lockTimeout=2000",
		"update-ref", "-m", reason, "--no-deref", "--stdin", "-z")
	return r.explainUpdate(err)
}

func (r *Repo) explainUpdate(err error) error {
	gitErr, _ := errors.AsType[*Error](err)
	reftableLock := filepath.Join(r.CommonDir, "reftable", "tables.list.lock")
	switch {
	case says(err, "but expected"), says(err, "reference already exists"):
		r.batch.restart() // it may have read the old value from a stale packed-refs
		return fmt.Errorf("%w: %w", ErrRefMoved, err)
	case says(err, ".lock': File exists"):
		before, _, _ := strings.Cut(gitErr.Stderr, "': File exists")
		_, path, _ := strings.Cut(before, "Unable to create '")
		return &LockedRefError{Path: filepath.Clean(path)}
	case says(err, "cannot lock references") && exists(reftableLock):
		return &LockedRefError{Path: reftableLock}
	}
	return err
}

// RefLocks lists the lock files that would stop an update of the refs, or of any
// below them.
func (r *Repo) RefLocks(refs ...string) ([]string, error) {
	var locks []string
	for _, name := range append([]string{"packed-refs", "reftable/tables.list"}, refs...) {
		root := filepath.Join(r.CommonDir, name)
		if exists(root + ".lock") {
			locks = append(locks, root+".lock")
		}
		if !exists(root) {
			continue
		}
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".lock") {
				locks = append(locks, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return locks, nil
}
