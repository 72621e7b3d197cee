package delta

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"git-tenon/gitstate"
)

// UnknownError means that git has kept nothing that says whose some commits are.
type UnknownError struct {
	// Commits are those in doubt, oldest first.
	Commits []gitstate.Commit
}

func (e *UnknownError) Error() string {
	if len(e.Commits) == 0 {
		return "attribution is unknown: the commit that this Change started from is gone"
	}
	first, last := e.Commits[0].ID, e.Commits[len(e.Commits)-1].ID
	if first == last {
		return fmt.Sprintf("attribution is unknown: nothing says whether commit %s is this Change's own work", first.Short())
	}
	return fmt.Sprintf("attribution is unknown: nothing says whether %d commits, from %s to %s, are this Change's own work",
		len(e.Commits), first.Short(), last.Short())
}

// attribute corrects the first guess, that the own commits are those ahead of
// the base. That is wrong once the base has taken some of them in.
func (w *Work) attribute(scope Scope) error {
	baseMoved := slices.ContainsFunc(w.floor, func(id gitstate.ID) bool { return !slices.Contains(scope.Floor, id) })
	baseMoved = baseMoved || len(w.floor) == 0 && len(scope.Floor) > 0
	if !baseMoved && !scope.OnBase {
		return nil
	}
	last, err := scope.Last()
	if err != nil {
		return err
	}
	if !scope.OnBase && scope.Claimed == nil && w.hasOldest(last.Commits) {
		return nil // the oldest own commit is still ahead, so all are
	}
	if !w.source.Staged || scope.OnBase || len(w.Commits) == 0 {
		return w.askWitnesses(scope, last, baseMoved)
	}
	return w.askOnce(scope, last)
}

// askOnce is [Work.askWitnesses] for a commit's hook, which after a rebase has the same
// question each time until the work is next recorded. It keeps only the answer that
// changes nothing, which holds while the branch merely grows.
func (w *Work) askOnce(scope Scope, last *Snapshot) error {
	const answerFile = "rebased"
	notes, err := w.repo.Resolve(scope.NotesRef)
	if err != nil {
		return err
	}
	question := fmt.Sprintln(scope.Branch, last.Tip, scope.Floor, w.floor, notes)
	tip, same := strings.CutPrefix(w.repo.ReadCache(answerFile), question)
	if same && slices.Contains(gitstate.Range{Commits: w.Commits}.IDs(), gitstate.ID(tip)) {
		return nil
	}
	guess := w.Identity()
	if err = w.askWitnesses(scope, last, true); err == nil && w.Identity() == guess {
		_ = w.repo.WriteLocal(answerFile, []byte(question+string(w.source.Tip))) // the next hook can ask again
	}
	return err
}

// askWitnesses finds out whose the commits are that lie between the last record and the work.
func (w *Work) askWitnesses(scope Scope, last *Snapshot, baseMoved bool) error {
	var arrived gitstate.Range
	reflog := sync.OnceValues(func() ([]gitstate.ReflogEntry, error) { return w.repo.Reflog(scope.Branch) })
	if baseMoved {
		if len(w.Commits) > 0 { // after a rebase, little else knows whose the new commits are
			go reflog() //nolint:errcheck // whoever uses the result gets the error
		}
		floor, err := w.repo.Describe(scope.Floor...)
		if err != nil {
			return err
		}
		if len(floor) == 0 && len(scope.Floor) > 0 {
			return w.floorGone(scope)
		}
		if arrived, err = w.repo.Range(w.floor, scope.Floor); err != nil {
			return err
		}
		rewritten := slices.DeleteFunc(floor, func(c gitstate.Commit) bool {
			return slices.Contains(w.floor, c.ID) || slices.Contains(arrived.Boundary, c.ID)
		})
		if scope.OnBase && w.skipAmendedFloor(rewritten) {
			arrived = gitstate.Range{}
		}
	}
	a := attribution{repo: w.repo, scope: scope, last: last, reflog: reflog, ahead: w.Commits, arrived: arrived.Commits}
	if err := a.decide(); err != nil {
		return err
	}
	return w.keepOwn(&a)
}

// hasOldest reports whether the first of the recorded commits is among the own
// ones. Where several have its key, it is only certain when none is missing.
func (w *Work) hasOldest(recorded []Commit) bool {
	if len(recorded) == 0 {
		return false
	}
	alike := slices.DeleteFunc(slices.Clone(recorded), func(c Commit) bool { return c.Key != recorded[0].Key })
	return len(Recognise(w.Commits, alike)) == len(alike)
}

func (w *Work) floorGone(scope Scope) error {
	switch {
	case !scope.OnBase:
		return nil
	case w.repo.Shallow():
		return ErrShallow
	default:
		return &UnknownError{}
	}
}

// skipAmendedFloor notices that the commit on which the Change started was
// amended. Only what the amend added is own work, so the old one stays the floor.
func (w *Work) skipAmendedFloor(floor []gitstate.Commit) bool {
	for _, old := range floor {
		for i, commit := range w.Commits {
			if commit.Author.Email == old.Author.Email && commit.Author.When.Equal(old.Author.When) &&
				(slices.Equal(commit.Parents, old.Parents) || commit.Subject == old.Subject) {
				w.floor, w.Commits = []gitstate.ID{old.ID}, w.Commits[i:]
				return true
			}
		}
	}
	return false
}

// keepOwn narrows the work to the commits that were found to be own.
func (w *Work) keepOwn(a *attribution) (err error) {
	if !slices.ContainsFunc(a.arrived, a.isOwn) && !slices.ContainsFunc(a.ahead, func(c gitstate.Commit) bool { return !a.isOwn(c) }) {
		return nil
	}
	w.Commits, w.floor = nil, nil
	onOwn := map[gitstate.ID]bool{}
	for _, commit := range a.all() {
		restsOnOwn := slices.ContainsFunc(commit.Parents, func(id gitstate.ID) bool { return onOwn[id] })
		onOwn[commit.ID] = restsOnOwn || a.isOwn(commit)
		if !a.isOwn(commit) {
			w.interleaved = w.interleaved || restsOnOwn
			continue
		}
		w.Commits = append(w.Commits, commit)
		for _, parent := range commit.Parents {
			if !onOwn[parent] {
				w.floor = append(w.floor, parent)
			}
		}
	}
	for _, tip := range append([]gitstate.ID{w.source.Tip}, w.source.MergeHeads...) {
		if !onOwn[tip] {
			w.floor = append(w.floor, tip)
		}
	}
	w.floor, err = w.repo.Newest(w.floor)
	return err
}
