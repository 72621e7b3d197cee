package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// carried finds the Changes of other branches whose open visit has commits
// among those that the push adds.
func (e *Engine) carried(remote, local string, tip, old gitstate.ID, known []*subject) ([]*subject, error) {
	outgoing, err := e.repo.Outgoing(remote, tip, old)
	if err != nil || len(outgoing.Commits) == 0 {
		return nil, err
	}
	merges, err := e.mergesIn(outgoing, local)
	if err != nil {
		return nil, err
	}
	candidates, err := e.changesNear(outgoing, slices.Sorted(maps.Keys(merges)))
	if err != nil {
		return nil, err
	}
	goes := delta.SetOf(outgoing.IDs())

	var subjects []*subject
	for _, candidate := range candidates {
		if slices.ContainsFunc(slices.Concat(known, subjects), func(s *subject) bool { return s.ID == candidate.ID }) {
			continue
		}
		s, err := e.carriedPart(candidate, merges[candidate.Branch], tip, goes)
		if err != nil {
			return nil, err
		}
		if s != nil {
			subjects = append(subjects, s)
		}
	}
	return subjects, nil
}

// mergedBranch stands in for a branch that was deleted after it was merged: tip
// is what was last merged of it, and base what it was first merged into.
type mergedBranch struct{ tip, base gitstate.ID }

// mergesIn finds the branches that outgoing commits merged, by name. git keeps
// that in a merge's subject, unless the user wrote another, and in the reflog of
// the local branch, which also knows of fast-forwards.
func (e *Engine) mergesIn(outgoing gitstate.Range, local string) (map[string]mergedBranch, error) {
	reflog, err := e.repo.Reflog(local)
	if err != nil {
		return nil, err
	}
	logged := map[gitstate.ID][]int{}
	for i, entry := range reflog {
		if strings.HasPrefix(entry.Reason, "merge ") && i+1 < len(reflog) {
			logged[entry.ID] = append(logged[entry.ID], i)
		}
	}
	merges := map[string]mergedBranch{}
	found := func(branch string, tip, base gitstate.ID) {
		merges[branch] = mergedBranch{tip: tip, base: cmp.Or(merges[branch].base, base)}
	}
	for _, commit := range outgoing.Commits {
		if rest, ok := strings.CutPrefix(commit.Subject, "Merge branch '"); ok && commit.IsMerge() {
			branch, _, _ := strings.Cut(rest, "'")
			found(branch, commit.Parents[1], commit.Parents[0])
		}
		for _, i := range logged[commit.ID] {
			branch, how, _ := strings.Cut(strings.TrimPrefix(reflog[i].Reason, "merge "), ": ")
			if strings.HasPrefix(how, "Fast-forward") {
				found(branch, commit.ID, reflog[i+1].ID)
			} else if commit.IsMerge() {
				found(branch, commit.Parents[1], commit.Parents[0])
			}
		}
	}
	return merges, nil
}

// changesNear finds the Changes that may have work in a push: by the branches
// that share outgoing commits or were merged by them, and by notes.
func (e *Engine) changesNear(outgoing gitstate.Range, merged []string) ([]*store.Change, error) {
	among, err := e.store.FewOpenBranches()
	if err != nil {
		return nil, err
	}
	branches, err := e.repo.BranchesSharing(outgoing, among...)
	if err != nil {
		return nil, err
	}
	notes, err := e.store.Notes(outgoing.IDs())
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, lines := range notes {
		for _, note := range lines {
			ids = append(ids, note.ID)
		}
	}
	return e.store.ActiveAmong(append(branches, merged...), ids)
}

// carriedPart examines as much of a Change as tip contains, or returns nil if
// none of its open visit goes out.
func (e *Engine) carriedPart(c *store.Change, merged mergedBranch, tip gitstate.ID, goes map[gitstate.ID]bool) (*subject, error) {
	s, err := e.examine(c)
	if err != nil {
		return nil, err
	}
	var bases []gitstate.ID
	if tips, err := e.repo.BranchTips(s.branch); err != nil {
		return nil, err
	} else if len(tips) == 0 && merged.tip != "" {
		s.source.Tip, bases = merged.tip, []gitstate.ID{merged.base}
	} else if s.gone || s.source.Tip == "" {
		return nil, nil
	}
	shared, err := e.repo.MergeBases(tip, s.source.Tip)
	if err != nil || !goes[cmp.Or(shared...)] {
		return nil, err
	}
	if s, err = e.examineAt(c, delta.Source{Tip: shared[0]}); err != nil {
		return nil, err
	}
	s.bases = bases
	commits, err := s.commits()
	if isUnknown(err) {
		return s, nil // its guards will say so, if they need its files
	}
	if !slices.ContainsFunc(commits, func(commit delta.Commit) bool { return commit.Visit == s.Visit.Number && goes[commit.ID] }) {
		return nil, err
	}
	return s, err
}
