package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Operation is something of git's that is half done in this worktree.
type Operation struct {
	// Name is the git command: rebase, am, bisect, cherry-pick, revert or merge.
	// It is empty when nothing is in progress.
	Name string
	// Branch is the branch that HEAD was detached from, if it was.
	Branch string
}

// Operation says what is in progress.
func (r *Repo) Operation() (Operation, error) {
	for _, marker := range []struct{ name, file, branchFile string }{
		{"rebase", "rebase-merge", "rebase-merge/head-name"},
		{"am", "rebase-apply/applying", ""},
		{"rebase", "rebase-apply", "rebase-apply/head-name"},
		{"bisect", "BISECT_START", "BISECT_START"},
		{"merge", "MERGE_HEAD", ""},
	} {
		if !exists(filepath.Join(r.GitDir, marker.file)) {
			continue
		}
		if marker.branchFile == "" {
			return Operation{Name: marker.name}, nil
		}
		branch, err := r.stateFile(marker.branchFile)
		return Operation{Name: marker.name, Branch: strings.TrimPrefix(strings.TrimSpace(branch), BranchPrefix)}, err
	}
	// These two are refs, and so no files where the repository uses reftable.
	if !slices.ContainsFunc([]string{"CHERRY_PICK_HEAD", "REVERT_HEAD", "reftable"}, func(name string) bool { return exists(filepath.Join(r.GitDir, name)) }) {
		return Operation{}, nil
	}
	picking, err := r.Stat("CHERRY_PICK_HEAD", "REVERT_HEAD")
	switch {
	case err != nil:
		return Operation{}, err
	case picking[0].ID != "":
		return Operation{Name: "cherry-pick"}, nil
	case picking[1].ID != "":
		return Operation{Name: "revert"}, nil
	}
	return Operation{}, nil
}

// MergeHeads returns the other parents of the merge that is being committed.
func (r *Repo) MergeHeads() ([]ID, error) {
	recorded, err := r.stateFile("MERGE_HEAD")
	if err != nil {
		return nil, err
	}
	var heads []ID
	for id := range strings.FieldsSeq(recorded) {
		heads = append(heads, ID(id))
	}
	if len(heads) > 0 {
		return heads, nil
	}
	// git runs pre-merge-commit before it writes MERGE_HEAD.
	for _, pair := range r.git.env {
		name, _, _ := strings.Cut(pair, "=")
		if id, ok := strings.CutPrefix(name, "GITHEAD_"); ok && ID(id).Valid() {
			heads = append(heads, ID(id))
		}
	}
	return heads, nil
}

func (r *Repo) stateFile(name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(r.GitDir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}
