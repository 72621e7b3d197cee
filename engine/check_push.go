package engine

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// Push is what git is about to send to a remote.
type Push struct {
	// Remote is the remote's name, or its address if it has none.
	Remote string
	Refs   []PushedRef
}

// PushedRef is one ref of a push.
type PushedRef struct {
	// Local is what the user wrote: a ref, HEAD or any other revision.
	Local  string
	Remote string
	// New is empty for a deletion, and Old where the remote lacks the ref.
	New, Old gitstate.ID
}

// EnvPublishing marks a runner's push. That carries only work that has just passed
// its exit guards, and its state must go out under the lease or not at all.
const EnvPublishing = "TENON_PUBLISHING"

// CheckPush judges every Change that has work in the push. If all pass, it
// writes the notes of their commits.
func (e *Engine) CheckPush(push Push) ([]Verdict, error) {
	if os.Getenv(EnvPublishing) != "" {
		return nil, nil
	}
	var subjects []*subject
	var verdicts []Verdict
	for _, ref := range push.Refs {
		if ref.New == "" || strings.HasPrefix(ref.Remote, "refs/tenon/") || strings.HasPrefix(ref.Remote, "refs/notes/") {
			continue
		}
		found, err := e.pushed(push.Remote, ref)
		if err != nil {
			return nil, err
		}
		uncovered, err := e.judgeUncoveredPush(push.Remote, ref, found)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, uncovered...)
		for _, s := range found {
			if !slices.ContainsFunc(subjects, func(t *subject) bool { return t.ID == s.ID && t.source.Tip == s.source.Tip }) {
				subjects = append(subjects, s)
			}
		}
	}

	for _, s := range subjects {
		verdict, err := s.judgeGuards(guard.Push)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, verdict)
	}
	if slices.ContainsFunc(verdicts, func(v Verdict) bool { return !v.OK }) {
		return verdicts, nil
	}
	// The code's push does not depend on these.
	var told notices
	if len(subjects) > 0 {
		told.add(nil, e.writeNotes(subjects))
	}
	told.add(e.publishWithPush(push, subjects))
	e.tell(told...)
	return verdicts, nil
}

// pushed finds the Changes that a pushed ref carries, each at its commit.
func (e *Engine) pushed(remote string, ref PushedRef) ([]*subject, error) {
	tip, err := e.repo.Resolve(string(ref.New))
	if err != nil || tip == "" {
		return nil, err
	}
	local := strings.TrimPrefix(ref.Local, gitstate.BranchPrefix)
	if ref.Local == "HEAD" || ref.Local == "@" {
		local = e.repo.Branch
	}
	var subjects []*subject
	for _, branch := range slices.Compact([]string{local, strings.TrimPrefix(ref.Remote, gitstate.BranchPrefix)}) {
		changes, err := e.store.ActiveOn(branch)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			s, err := e.examineAt(c, delta.Source{Tip: tip})
			if err != nil {
				return nil, err
			}
			subjects = append(subjects, s)
		}
	}
	carried, err := e.carried(remote, tip, ref.Old, subjects)
	return append(subjects, carried...), err
}

// carried finds the Changes of other branches whose open visit has commits
// among those that the push adds.
func (e *Engine) carried(remote string, tip, old gitstate.ID, known []*subject) ([]*subject, error) {
	outgoing, err := e.repo.Outgoing(remote, tip, old)
	if err != nil || len(outgoing.Commits) == 0 {
		return nil, err
	}
	candidates, err := e.changesNear(outgoing)
	if err != nil {
		return nil, err
	}
	goes := delta.SetOf(outgoing.IDs())

	var subjects []*subject
	for _, candidate := range candidates {
		if slices.ContainsFunc(slices.Concat(known, subjects), func(s *subject) bool { return s.ID == candidate.ID }) {
			continue
		}
		s, err := e.carriedPart(candidate, tip, goes)
		if err != nil {
			return nil, err
		}
		if s != nil {
			subjects = append(subjects, s)
		}
	}
	return subjects, nil
}

// candidate is a Change that may have work in a push. merge is the commit that
// merged its branch by name, if there is one.
type candidate struct {
	*store.Change
	merge *gitstate.Commit
}

// changesNear finds candidates by the branches that share outgoing commits and,
// for branches since deleted, by merge subjects and notes.
func (e *Engine) changesNear(outgoing gitstate.Range) ([]candidate, error) {
	branches, err := e.repo.BranchesSharing(outgoing)
	if err != nil {
		return nil, err
	}
	merges := map[string]*gitstate.Commit{}
	for i, commit := range outgoing.Commits {
		if rest, ok := strings.CutPrefix(commit.Subject, "Merge branch '"); ok && commit.IsMerge() {
			branch, _, _ := strings.Cut(rest, "'")
			branches, merges[branch] = append(branches, branch), &outgoing.Commits[i]
		}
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
	changes, err := e.store.ActiveAmong(branches, ids)
	candidates := make([]candidate, len(changes))
	for i, c := range changes {
		candidates[i] = candidate{Change: c, merge: merges[c.Branch]}
	}
	return candidates, err
}

// carriedPart examines as much of a Change as tip contains, or returns nil if
// none of its open visit goes out.
func (e *Engine) carriedPart(c candidate, tip gitstate.ID, goes map[gitstate.ID]bool) (*subject, error) {
	s, err := e.examine(c.Change)
	if err != nil {
		return nil, err
	}
	var bases []gitstate.ID
	if tips, err := e.repo.BranchTips(s.branch); err != nil {
		return nil, err
	} else if len(tips) == 0 && c.merge != nil {
		s.source.Tip, bases = c.merge.Parents[1], c.merge.Parents[:1]
	} else if s.gone || s.source.Tip == "" {
		return nil, nil
	}
	shared, err := e.repo.MergeBases(tip, s.source.Tip)
	if err != nil || !goes[cmp.Or(shared...)] {
		return nil, err
	}
	if s, err = e.examineAt(c.Change, delta.Source{Tip: shared[0]}); err != nil {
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

// isUnknown reports whether err says that nothing decides which commits are own.
func isUnknown(err error) bool {
	known := explainOurs(err)
	return known != nil && known.Code == codeAttribution
}

func (e *Engine) writeNotes(subjects []*subject) error {
	return e.store.Update(func(tx *store.Tx) error {
		for _, s := range subjects {
			commits, err := s.commits()
			if err != nil {
				return err
			}
			if err := s.note(tx, commits); err != nil {
				return err
			}
		}
		return nil
	})
}
