package gitstate

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is a commit as history shows it.
type Commit struct {
	ID      ID
	Parents []ID
	Author  Person
	Subject string
}

// IsMerge reports whether the commit has several parents.
func (c Commit) IsMerge() bool { return len(c.Parents) > 1 }

// Range is the commits reachable from some and not from others.
type Range struct {
	// Commits has every commit after its parents.
	Commits []Commit
	// Boundary has the parents that were left out.
	Boundary []ID
}

// IDs lists the commits' ids.
func (r Range) IDs() []ID {
	ids := make([]ID, len(r.Commits))
	for i, commit := range r.Commits {
		ids[i] = commit.ID
	}
	return ids
}

// Range walks from include down to exclude. An excluded commit that the
// repository does not have, or "", excludes nothing.
func (r *Repo) Range(include, exclude []ID) (Range, error) {
	commits, _, err := r.walk(include, exclude)
	return rangeOf(commits), err
}

func rangeOf(commits []Commit) Range {
	seen := make(map[ID]bool, len(commits))
	result := Range{Commits: commits}
	for _, commit := range commits {
		seen[commit.ID] = true
		for _, parent := range commit.Parents {
			if !seen[parent] {
				seen[parent] = true
				result.Boundary = append(result.Boundary, parent)
			}
		}
	}
	return result
}

// walk also says whether the range could be recalled if it had one commit more.
func (r *Repo) walk(include, exclude []ID) (_ []Commit, lasts bool, _ error) {
	include, exclude = slices.DeleteFunc(slices.Clone(include), isNone), distinct(exclude)
	if len(include) == 0 {
		return nil, false, nil
	} else if len(include) == 1 {
		if commits, grown, found := r.recallRange(include[0], exclude); found {
			return commits, grown < newCommits, nil
		}
	}
	revs := bytes.NewBuffer(idLines(include))
	for _, id := range exclude {
		fmt.Fprintf(revs, "^%s\n", id)
	}
	commits, err := r.revList(revs.Bytes(), "--topo-order", "--reverse")
	return commits, false, err
}

func isNone(id ID) bool { return id == "" }

func distinct(ids []ID) []ID {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), isNone)
}

// Describe returns those of the commits that the repository has.
func (r *Repo) Describe(ids ...ID) ([]Commit, error) {
	if len(ids) == 0 {
		return nil, nil
	} else if len(ids) == 1 && r.ownsHistory() {
		if commit, plain := r.plainCommit(ids[0]); plain {
			return []Commit{commit}, nil
		}
	}
	return r.revList(idLines(ids), "--no-walk=unsorted")
}

// ParseRange lists the commits of a range as a user writes it. A lone revision
// is that one commit.
func (r *Repo) ParseRange(spec string) ([]Commit, error) {
	args := []string{"rev-list", "--no-walk"}
	if strings.Contains(spec, "..") {
		args = []string{"rev-list", "--topo-order", "--reverse"}
	}
	out, err := r.git.run(append(args, "--end-of-options", spec, "--")...)
	if err != nil || len(out) == 0 {
		return nil, err
	}
	return r.revList(out, "--no-walk=unsorted")
}

func (r *Repo) revList(revs []byte, flags ...string) ([]Commit, error) {
	if err := r.store.flush(); err != nil {
		return nil, err
	}
	// A partial clone has every commit, so asking its remote for one is wasted time.
	git := r.git.input(revs).with("GIT_NO_LAZY_FETCH=1")
	out, err := git.run(slices.Concat([]string{"rev-list"}, flags, []string{
		"--no-commit-header", "--encoding=UTF-8", "--format=" + commitFormat, "--ignore-missing", "--stdin",
	})...)
	if err != nil {
		return nil, err
	}
	return parseCommitLines(out)
}

func parseCommitLines(out []byte) (commits []Commit, _ error) {
	for _, line := range lines(out) {
		commit, err := parseCommitLine(line)
		if err != nil {
			return nil, err
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

const commitFormat = "%H%x00%P%x00%an%x00%ae%x00%at%x00%s"

func parseCommitLine(line string) (Commit, error) {
	fields := strings.SplitN(line, "\x00", 6)
	if len(fields) != 6 {
		return Commit{}, fmt.Errorf("cannot read git's line %q about a commit", line)
	}
	seconds, _ := strconv.ParseInt(fields[4], 10, 64) // git prints nothing for a broken date
	commit := Commit{ID: ID(fields[0]), Author: Person{fields[2], fields[3], time.Unix(seconds, 0)}, Subject: fields[5]}
	for parent := range strings.FieldsSeq(fields[1]) {
		commit.Parents = append(commit.Parents, ID(parent))
	}
	return commit, nil
}

// IsAncestor reports whether commit is reachable from tip.
func (r *Repo) IsAncestor(commit, tip ID) (bool, error) {
	if commit == tip {
		return true, nil
	}
	_, err := r.git.run("merge-base", "--is-ancestor", string(commit), string(tip))
	if exitedWith(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// MergeBases returns the best common ancestors of two commits.
func (r *Repo) MergeBases(a, b ID) ([]ID, error) { return r.mergeBase("--all", []ID{a, b}) }

// Newest drops each commit that is an ancestor of another.
func (r *Repo) Newest(commits []ID) ([]ID, error) {
	if len(commits) < 2 {
		return commits, nil
	}
	return r.mergeBase("--independent", commits)
}

func (r *Repo) mergeBase(mode string, commits []ID) ([]ID, error) {
	if err := r.store.flush(); err != nil {
		return nil, err
	}
	out, err := r.git.run(append([]string{"merge-base", mode}, Strings(commits)...)...)
	if err != nil && !exitedWith(err, 1) {
		return nil, err
	}
	var ids []ID
	for _, line := range lines(out) {
		ids = append(ids, ID(line))
	}
	return ids, nil
}

// Outgoing returns the commits that pushing tip adds to a remote's ref, which is
// at old. Where that is unknown here, they are the ones that the remote is not
// known to have.
func (r *Repo) Outgoing(remote string, tip, old ID) (Range, error) {
	if old != "" {
		if known, err := r.Resolve(string(old)); err != nil {
			return Range{}, err
		} else if known != "" {
			return r.Range([]ID{tip}, []ID{known})
		}
	}
	refs, err := r.Refs("refs/remotes/" + remote)
	if err == nil && len(refs) == 0 {
		refs, err = r.Refs("refs/remotes")
	}
	if err != nil {
		return Range{}, err
	}
	theirs := make([]ID, len(refs))
	for i, ref := range refs {
		theirs[i] = ref.ID
	}
	return r.Range([]ID{tip}, theirs)
}
