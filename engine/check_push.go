package engine

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"git-tenon/engine/command"
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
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

// CheckPush judges every Change that has work in the push. If all pass, it
// writes the notes of their commits.
func (e *Engine) CheckPush(push Push) ([]Verdict, error) {
	if excused := strings.Fields(os.Getenv(command.EnvPublishing)); len(excused) > 0 && !slices.ContainsFunc(push.Refs, func(ref PushedRef) bool {
		return !slices.Contains(excused, gitstate.Refspec(ref.New, ref.Remote))
	}) {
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
		if !verdict.OK {
			e.tell(s.whereToMend()...)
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

// whereToMend tells of a blocked Change that is not checked out, for which a
// commit made here would change nothing.
func (s *subject) whereToMend() []string {
	switch branch := text.Shell(s.branch); {
	case s.bases != nil:
		return []string{fmt.Sprintf("this push has work of %s, whose branch was merged and deleted; to mend it there and merge again: git switch -c %s %s",
			s.Name, branch, s.source.Tip.Short())}
	case s.branch != s.e.repo.Branch:
		return []string{fmt.Sprintf("this push has work of %s, which has to be mended on its own branch: git switch %s", s.Name, branch)}
	}
	return nil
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
	if !gitstate.ValidRef(gitstate.BranchPrefix + local) {
		local = "" // a revision such as main~2 has no reflog of its own
	}
	carried, err := e.carried(remote, local, tip, ref.Old, subjects)
	return append(subjects, carried...), err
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
