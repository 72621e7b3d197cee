package engine

import (
	"errors"
	"fmt"
	"slices"

	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Fscked reports a check of all that git tenon keeps in a repository.
type Fscked struct {
	OK       bool      `json:"ok"`
	Changes  int       `json:"changes"`
	Problems []Problem `json:"problems"`
}

// Problem is one thing that fsck found.
type Problem struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	Hint     string `json:"hint"`
	Repaired bool   `json:"repaired"`
}

// Exit fails while a problem remains.
func (f *Fscked) Exit() fault.Exit {
	if f.OK {
		return 0
	}
	return fault.Failed
}

type fsck struct {
	*Engine
	repair   bool
	problems []Problem
	// sound has the Changes whose histories hold.
	sound        []*store.Change
	examineSound func(*store.Change) (*subject, error)
}

// Fsck refolds every Change, and checks what is derived from them. Repairing
// rebuilds only that: it never moves a Change's ref, nor removes a lock file.
func (e *Engine) Fsck(repair bool) (*Fscked, error) {
	audited, err := e.store.Audit()
	if err != nil {
		return nil, err
	}
	f := &fsck{Engine: e, repair: repair}
	for _, a := range audited {
		f.history(a)
	}
	if f.examineSound, err = e.examiner(f.sound); err != nil {
		return nil, err
	}
	for _, check := range []func() error{f.locks, f.index, f.bindings, f.notes} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	ok := !slices.ContainsFunc(f.problems, func(p Problem) bool { return !p.Repaired })
	return &Fscked{OK: ok, Changes: len(audited), Problems: orEmpty(f.problems)}, nil
}

func (f *fsck) found(code, message, hint string) {
	f.problems = append(f.problems, Problem{Code: code, Message: message, Hint: hint})
}

// mendable reports a problem, and mends it if that was asked for.
func (f *fsck) mendable(code, message string, mend func() error) {
	problem := Problem{Code: code, Message: message, Hint: "git tenon fsck --repair"}
	if f.repair {
		if err := mend(); err != nil {
			problem.Message, problem.Hint = message+"; repairing failed: "+Explain(err).Message, Explain(err).Hint
		} else {
			problem.Repaired, problem.Hint = true, ""
		}
	}
	f.problems = append(f.problems, problem)
}

func (f *fsck) history(a store.Audited) {
	if a.Fault == nil {
		f.sound = append(f.sound, a.Change)
		return
	}
	why, ref := Explain(a.Fault), text.Shell(store.Ref(a.Key))
	switch {
	case why.Code == store.CodeTooNew:
		f.found(why.Code, why.Message, why.Hint)
	case a.Sound != "":
		f.found(why.Code, why.Message, fmt.Sprintf("go back to its last sound event, dropping those after: git update-ref %s %s", ref, a.Sound))
	default:
		f.found(why.Code, why.Message, fmt.Sprintf("drop it, and take a remote's copy if there is one: git update-ref -d %s && git tenon sync", ref))
	}
}

func (f *fsck) locks() error {
	locks, err := f.store.Locks()
	for _, path := range locks {
		why := Explain(&gitstate.LockedRefError{Path: path})
		f.found(why.Code, why.Message, why.Hint)
	}
	return err
}

func (f *fsck) index() error {
	misleads, err := f.store.IndexMisleads(f.sound)
	if misleads && err == nil {
		f.mendable("stale-index", "the local index of Changes disagrees with the refs", f.store.Reindex)
	}
	return err
}

func (f *fsck) bindings() error {
	stale, err := f.store.StaleBindings()
	if err != nil {
		return err
	}
	for _, branch := range stale {
		f.mendable("stale-binding", "branch "+branch+" is bound to a Change that is not active on it", func() error { return f.store.Unbind(branch) })
	}
	// A binding only follows renames and saves a look-up, so a missing one is no problem.
	for _, c := range f.sound {
		if f.repair && c.IsActive() {
			if err := f.store.Rebind(c); err != nil {
				return err
			}
		}
	}
	rows, err := f.store.ActiveRows()
	for _, clash := range clashes(rows) {
		f.found("ambiguous-change", clash.message, clash.hint)
	}
	return err
}

func (f *fsck) notes() error {
	closed := make([][]delta.Commit, len(f.sound))
	var ids []gitstate.ID
	for i, c := range f.sound {
		var err error
		if closed[i], err = f.closedCommits(c); err != nil {
			return err
		}
		for _, commit := range closed[i] {
			ids = append(ids, commit.ID)
		}
	}
	notes, err1 := f.store.Notes(ids)
	described, err2 := f.repo.Describe(ids...)
	if err1 != nil || err2 != nil {
		return errors.Join(err1, err2)
	}
	here := delta.SetOf(gitstate.Range{Commits: described}.IDs())
	for i, c := range f.sound {
		unnoted := slices.DeleteFunc(closed[i], func(commit delta.Commit) bool {
			return !here[commit.ID] || slices.ContainsFunc(notes[commit.ID], func(note store.Note) bool { return note.ID == c.ID })
		})
		if len(unnoted) > 0 {
			message := fmt.Sprintf("%s has %s without a note", c.Name, text.Count(len(unnoted), "commit"))
			f.mendable("missing-notes", message, func() error { return f.renote(c, unnoted) })
		}
	}
	return nil
}

// closedCommits lists the commits of a Change's closed visits: as they are now where
// it is still at work on a branch of this clone, and else as they were recorded.
func (f *fsck) closedCommits(c *store.Change) ([]delta.Commit, error) {
	final, err := f.store.Snapshot(c.Final)
	if err != nil {
		return nil, err
	}
	commits := final.Commits
	if c.IsActive() && len(commits) > 0 {
		s, err := f.examineSound(c)
		if err != nil {
			return nil, err
		}
		if now, err := s.commits(); err == nil {
			commits = now
		} else if !isUnknown(err) {
			return nil, err
		}
	}
	return slices.DeleteFunc(commits, func(commit delta.Commit) bool {
		return commit.Visit == 0 || c.IsActive() && commit.Visit == c.Visit.Number
	}), nil
}

func (f *fsck) renote(c *store.Change, commits []delta.Commit) error {
	s, err := f.examineSound(c)
	if err != nil {
		return err
	}
	s.gone = false // these commits are here, whatever became of the branch
	return f.store.Update(func(tx *store.Tx) error { return s.note(tx, commits) })
}
