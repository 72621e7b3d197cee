package engine

import (
	"slices"

	"git-tenon/engine/delta"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// warnIfStale tells a reviewer whose copy of the branch lacks work that others have,
// for whom an approval of what is here would be void.
func (s *subject) warnIfStale() error {
	if s.gone || s.source.Tip == "" {
		return nil
	}
	lacking, err := s.lackingCommits()
	if err != nil || len(lacking) == 0 {
		return err
	}
	// What the branch once held here, somebody here has rewritten or dropped on purpose.
	reflog, err := s.e.repo.Reflog(s.branch)
	for _, entry := range reflog {
		lacking = slices.DeleteFunc(lacking, func(id gitstate.ID) bool { return id == entry.ID })
	}
	if err == nil && len(lacking) > 0 {
		s.e.tell("warning: your copy of branch " + s.branch + " lacks the commit " + lacking[0].Short() +
			", so this is older work than others have; bring it up to date: git switch " + text.Shell(s.branch) + " && git pull")
	}
	return err
}

// lackingCommits lists the remotes' tips of the branch that the judged one does not
// hold, and the tip last recorded if that went on from the judged one. It may not
// have been fetched.
func (s *subject) lackingCommits() (lacking []gitstate.ID, err error) {
	tips, err := s.e.repo.BranchTips(s.branch)
	if err != nil {
		return nil, err
	}
	for _, tip := range tips {
		if held, err := s.e.repo.IsAncestor(tip, s.source.Tip); err != nil {
			return nil, err
		} else if !held {
			lacking = append(lacking, tip)
		}
	}
	if s.Seen.Tip == string(s.source.Tip) {
		return lacking, nil
	}
	seen, err := s.seen()
	if err == nil && slices.ContainsFunc(seen.Commits, func(commit delta.Commit) bool { return commit.ID == s.source.Tip }) {
		lacking = append(lacking, seen.Tip)
	}
	return lacking, err
}
