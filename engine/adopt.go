package engine

import (
	"errors"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// Adopted reports the commits that became the open visit's own.
type Adopted struct {
	Summary
	Commits []gitstate.ID `json:"commits"`
}

// Exists reports whether a Change has this name.
func (e *Engine) Exists(name string) bool {
	if strings.Contains(name, "..") {
		return false // a range, for which Find would search all refs before saying no
	}
	_, err := e.store.Find(name)
	return !fault.Is(err, "unknown-change")
}

// Adopt makes commits the open visit's own work: those of a range or, without
// one, all on the branch that no Change covers or whose owner is unknown. A range
// also settles that the other commits in doubt are not the Change's.
func (e *Engine) Adopt(name, revisions string) (*Adopted, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return nil, err
	}
	if err := e.requireCalm(s.branch); err != nil {
		return nil, err
	}
	var commits []gitstate.ID
	c, err := e.decide(s, func(s *subject) (err error) {
		if revisions == "" {
			commits, err = s.unclaimed()
		} else {
			commits, err = s.parseRange(revisions)
		}
		return err
	}, func(tx *store.Tx, s *subject) error {
		if revisions == "" && len(commits) == 0 {
			return nil
		}
		return s.adopt(tx, commits)
	})
	if err != nil {
		return nil, err
	}
	return &Adopted{Summary: summarize(c, s.branch), Commits: orEmpty(commits)}, nil
}

// uncovered lists the commits from before a Change that no other Change made.
func (e *Engine) uncovered(work *delta.Snapshot) ([]gitstate.ID, error) {
	var commits []gitstate.ID
	for _, commit := range work.Commits {
		if commit.Visit == 0 {
			commits = append(commits, commit.ID)
		}
	}
	notes, err := e.store.Notes(commits)
	if err != nil {
		return nil, err
	}
	covers := map[string]bool{}
	for _, lines := range notes {
		for _, note := range lines {
			if _, asked := covers[note.ID]; !asked {
				other, err := e.store.Find(note.ID)
				covers[note.ID] = err == nil && (other.IsActive() || other.Status == change.Finished)
			}
		}
	}
	return slices.DeleteFunc(commits, func(id gitstate.ID) bool {
		return slices.ContainsFunc(notes[id], func(note store.Note) bool { return covers[note.ID] })
	}), nil
}

func (s *subject) unclaimed() ([]gitstate.ID, error) {
	commits, err := s.commits()
	if unknown, ok := errors.AsType[*delta.UnknownError](err); ok && len(unknown.Commits) > 0 {
		return gitstate.Range{Commits: unknown.Commits}.IDs(), nil
	} else if err != nil {
		return nil, err
	}
	return s.e.uncovered(&delta.Snapshot{Commits: commits})
}

// parseRange lists a range's commits, which must all be on the branch.
func (s *subject) parseRange(revisions string) ([]gitstate.ID, error) {
	commits, err := s.e.repo.ParseRange(revisions)
	if err != nil {
		return nil, fault.New("unknown-range", "%q is no Change, and no range of commits: %w", revisions, err).
			WithHint("write a range as git does, such as main..HEAD")
	}
	ids := gitstate.Range{Commits: commits}.IDs()
	outside, err := s.e.repo.Range(ids, []gitstate.ID{s.source.Tip})
	if err == nil && len(outside.Commits) > 0 {
		return nil, fault.New("unknown-range", "commit %s is not on branch %s", outside.Commits[0].ID.Short(), s.branch).
			WithHint("merge or cherry-pick it first")
	}
	return ids, err
}

// adopt writes the event that makes the commits the open visit's.
func (s *subject) adopt(tx *store.Tx, commits []gitstate.ID) error {
	floor, err := s.floorBeneath(commits)
	if err != nil {
		return err
	}
	entry, err := s.entry()
	if err != nil {
		return err
	}
	// What a closed visit did stays its own.
	described, err := s.e.repo.Describe(commits...)
	if err != nil {
		return err
	}
	known := delta.Recognise(described, entry.Commits)
	taken := slices.DeleteFunc(slices.Clone(commits), func(id gitstate.ID) bool { return known[id].Visit != 0 })

	payload := &change.Adopt{Visit: s.Visit.ID, Commits: len(taken)}
	if payload.Entry, err = s.markWithout(tx, s.Visit.Entry, taken, floor); err != nil {
		return err
	}
	if payload.Inherited, err = s.markWithout(tx, s.Inherited, taken, floor); err != nil {
		return err
	}
	after := &store.Change{State: s.Clone(), Plan: s.Plan}
	after.Visit.Entry, after.Seen.Floor = payload.Entry, payload.Entry.Floor
	adopted, err := s.e.examineAt(after, s.source)
	if err != nil {
		return err
	}
	adopted.claimed = delta.SetOf(commits)
	snapshot, err := adopted.snapshot()
	if err != nil {
		return err
	}
	if payload.Work, err = tx.Mark(snapshot); err != nil {
		return err
	}
	if err := adopted.note(tx, snapshot.Commits); err != nil {
		return err
	}
	return tx.Append(s.Change, payload)
}

// floorBeneath returns commits that lie beneath both the recorded work and these.
func (s *subject) floorBeneath(commits []gitstate.ID) ([]gitstate.ID, error) {
	repo := s.e.repo
	described, err := repo.Describe(store.IDs(s.Seen.Floor...)...)
	if err != nil {
		return nil, err
	}
	floor := gitstate.Range{Commits: described}.IDs()
	if len(floor) < len(s.Seen.Floor) {
		floor = []gitstate.ID{s.source.Tip} // the old floor is gone, so the range alone decides
	}
	above, err := repo.Range([]gitstate.ID{s.source.Tip}, floor)
	if err != nil {
		return nil, err
	}
	isAbove := delta.SetOf(above.IDs())
	below := slices.DeleteFunc(slices.Clone(commits), func(id gitstate.ID) bool { return isAbove[id] })
	if len(below) == 0 {
		return floor, nil
	}
	oldest, err := repo.Describe(below[0])
	if err != nil {
		return nil, err
	}
	return oldest[0].Parents, nil
}

func (s *subject) markWithout(tx *store.Tx, mark change.Mark, commits, floor []gitstate.ID) (change.Mark, error) {
	snapshot, err := s.e.store.Snapshot(mark)
	if err != nil {
		return change.Mark{}, err
	}
	if snapshot, err = snapshot.Without(s.e.repo, commits); err != nil {
		return change.Mark{}, err
	}
	snapshot.Floor = floor
	return tx.Mark(snapshot)
}
