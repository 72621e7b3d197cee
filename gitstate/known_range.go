package gitstate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A branch grows a commit at a time, so each commit's hook asks for the range that the last
// one did, and one commit more. History never changes, so that answer can be kept for good.
// Its file has the excluded commits on one line, a line for each commit, and an empty line.

// newCommits is how far a branch can have grown for its range to be recalled.
const newCommits = 4

func (r *Repo) rangeFile() string { return filepath.Join(r.GitDir, "tenon", "range") }

func rangeKey(exclude []ID) string { return strings.Join(Strings(exclude), " ") + "\n" }

// GrowingRange is [Repo.Range] for a commit's hook. It keeps the answer, in place of
// what this worktree had, before the branch outgrows the one that is kept.
func (r *Repo) GrowingRange(include, exclude []ID) (Range, error) {
	commits, lasts, err := r.walk(include, exclude)
	if err == nil && !lasts && len(include) == 1 && len(commits) > 0 && r.ownsHistory() {
		r.remember(commits, distinct(exclude))
	}
	return rangeOf(commits), err
}

// remember only saves work, so it does not report a failure.
func (r *Repo) remember(commits []Commit, exclude []ID) {
	// An excluded commit that arrives later would change the answer.
	if present, err := r.Stat(Strings(exclude)...); err != nil || slices.ContainsFunc(present, func(o Object) bool { return o.ID == "" }) {
		return
	}
	data := []byte(rangeKey(exclude))
	for _, c := range commits {
		data = fmt.Appendf(data, "%s\x00%s\x00%s\x00%s\x00%d\x00%s\n",
			c.ID, strings.Join(Strings(c.Parents), " "), c.Author.Name, c.Author.Email, c.Author.When.Unix(), c.Subject)
	}
	_ = r.replaceFile(r.rangeFile(), append(data, '\n'))
}

// remembered returns the commits that were kept for these excluded ones, if any.
func (r *Repo) remembered(exclude []ID) []Commit {
	data, _ := os.ReadFile(r.rangeFile())
	body, same := strings.CutPrefix(string(data), rangeKey(exclude))
	body, whole := strings.CutSuffix(body, "\n\n")
	if !same || !whole {
		return nil
	}
	commits, _ := parseCommitLines([]byte(body))
	return commits
}

// recallRange answers [Repo.Range] without a process where a few plain commits lead
// from the tip to a remembered one, or to the only excluded one. It says how many
// those were. Otherwise, and after any failure, git has to be asked.
func (r *Repo) recallRange(tip ID, exclude []ID) (_ []Commit, grown int, found bool) {
	if slices.Contains(exclude, tip) {
		return nil, 0, true
	} else if len(exclude) == 0 || !r.ownsHistory() {
		return nil, 0, false
	}
	known := r.remembered(exclude)
	var added []Commit
	for at := tip; len(added) < newCommits; {
		commit, plain := r.plainCommit(at) // even a remembered tip may have been pruned
		if beneath := downFrom(known, at); plain && beneath != nil {
			return beneath, 0, true
		} else if len(commit.Parents) != 1 {
			break
		}
		added, at = slices.Insert(added, 0, commit), commit.Parents[0]
		if beneath := downFrom(known, at); beneath != nil || slices.Equal(exclude, commit.Parents) {
			return append(beneath, added...), len(added), true
		}
	}
	return nil, 0, false
}

// downFrom narrows a tip's range to that of a commit in it, as after an amend. It
// returns nil if a merge lies between the two.
func downFrom(commits []Commit, id ID) []Commit {
	for i, commit := range slices.Backward(commits) {
		if commit.ID == id {
			return commits[:i+1]
		} else if commit.IsMerge() {
			break
		}
	}
	return nil
}
