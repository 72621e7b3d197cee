package gitstate

import "strings"

// ReflogEntry is a commit that a branch once had.
type ReflogEntry struct {
	Commit
	// Mover is the email of whoever moved the branch there, and Reason git's word for why.
	Mover, Reason string
}

// Reflog returns what is left of a local branch's reflog, newest first.
func (r *Repo) Reflog(branch string) ([]ReflogEntry, error) {
	if tip, err := r.Resolve(BranchPrefix + branch); err != nil || tip == "" {
		return nil, err
	}
	out, err := r.git.run("log", "--walk-reflogs", "--no-show-signature", "--encoding=UTF-8",
		"--format=%ge%x00%gs%x00"+commitFormat, BranchPrefix+branch, "--")
	if err != nil {
		return nil, err
	}
	var entries []ReflogEntry
	for _, line := range lines(out) {
		mover, line, _ := strings.Cut(line, "\x00")
		reason, line, _ := strings.Cut(line, "\x00")
		commit, err := parseCommitLine(line)
		if err != nil {
			return nil, err
		}
		entries = append(entries, ReflogEntry{Commit: commit, Mover: mover, Reason: reason})
	}
	return entries, nil
}
