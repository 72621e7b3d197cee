package gitstate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// FileChange is one path on which two trees differ. A rename is two of them.
type FileChange struct {
	Path             string
	OldMode, NewMode Mode
	Old, New         ID
}

func rawDiff(command string, rest ...string) []string {
	return append([]string{command, "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}, rest...)
}

// DiffIndex compares a tree or commit with what a commit made now would hold.
// In a hook that is the index that git has prepared for this very commit.
func (r *Repo) DiffIndex(from ID) ([]FileChange, error) {
	if tree := r.stagedTree(); tree != "" {
		return r.DiffTrees(from, tree)
	}
	return r.diff(r.git, rawDiff("diff-index", "--cached", "--ita-invisible-in-index", r.orEmpty(from), "--"))
}

func (r *Repo) diff(git runner, args []string) ([]FileChange, error) {
	if err := r.store.flush(); err != nil {
		return nil, err
	}
	out, err := r.scratch.reader(git).run(args...)
	if err != nil {
		return nil, err
	}
	changes, err := parseRawDiff(out)
	return changes[""], err
}

// DiffCommits compares each commit with its parent. A merge has no changes.
func (r *Repo) DiffCommits(commits []ID) (map[ID][]FileChange, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := r.withoutIndex().input(idLines(commits)).run(rawDiff("diff-tree", "--root", "--stdin")...)
	if err != nil {
		return nil, err
	}
	return parseRawDiff(out)
}

// withoutIndex is for diff-tree, which would load the whole index first, and has no use for it.
func (r *Repo) withoutIndex() runner {
	return r.git.with("GIT_INDEX_FILE=" + filepath.Join(r.LocalDir(), "no-index"))
}

// parseRawDiff groups changes under the commit id printed before them, if any.
func parseRawDiff(out []byte) (map[ID][]FileChange, error) {
	changes := map[ID][]FileChange{}
	var commit ID
	for fields := records(out, "\x00"); len(fields) > 0; fields = fields[1:] {
		meta, isChange := strings.CutPrefix(fields[0], ":")
		if !isChange {
			commit = ID(fields[0])
			continue
		}
		parts := strings.Split(meta, " ")
		if len(parts) != 5 || len(fields) < 2 {
			return nil, fmt.Errorf("cannot read git's diff line %q", fields[0])
		}
		fields = fields[1:]
		changes[commit] = append(changes[commit], FileChange{
			Path:    fields[0],
			OldMode: parseMode(parts[0]), NewMode: parseMode(parts[1]),
			Old: ParseID(parts[2]), New: ParseID(parts[3]),
		})
	}
	for _, list := range changes {
		slices.SortFunc(list, byPath)
	}
	return changes, nil
}
