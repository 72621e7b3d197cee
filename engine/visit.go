package engine

import (
	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/store"
)

// openRecord is the open visit's record so far.
func (s *subject) openRecord() (*store.Record, error) {
	outcome, err := s.outcome()
	record := &store.Record{Number: s.Visit.Number, Step: s.Visit.Step, Entered: s.Visit.Entered, Outcome: outcome}
	if err != nil {
		return record, err
	}
	return record, s.creditSkills(record.Files)
}

// closeVisit completes and stores the open visit's record, the snapshot of the
// work, and the notes of its commits.
func (s *subject) closeVisit(tx *store.Tx, record *store.Record) (change.Closing, error) {
	open, err := s.openRecord()
	if err != nil {
		return change.Closing{}, err
	}
	record.Outcome = open.Outcome
	snapshot, err := s.snapshot()
	if err != nil {
		return change.Closing{}, err
	}
	for _, commit := range snapshot.Commits {
		if commit.Visit == s.Visit.Number {
			record.Commits = append(record.Commits, commit.ID)
		}
	}
	if err := s.note(tx, snapshot.Commits); err != nil {
		return change.Closing{}, err
	}
	work, err := tx.Mark(snapshot)
	if err != nil {
		return change.Closing{}, err
	}
	return s.storeRecord(tx, record, work)
}

func (s *subject) storeRecord(tx *store.Tx, record *store.Record, work change.Mark) (change.Closing, error) {
	earlier, err := s.earlier()
	if err != nil {
		return change.Closing{}, err
	}
	record.Number, record.Step, record.Entered, record.Left = s.Visit.Number, s.Visit.Step, s.Visit.Entered, tx.Stamp()
	record.Earlier, record.Previous = earlier.Written(), s.LastRecord
	blob, err := tx.PutRecord(record)
	return change.Closing{Visit: s.Visit.ID, From: s.Step, Number: s.Visit.Number, Work: work, Record: blob}, err
}

// note has each commit's note name its visit. Earlier visits' commits are
// included, which gives back the notes that a rebase dropped.
func (s *subject) note(tx *store.Tx, commits []delta.Commit) error {
	if s.gone {
		return nil
	}
	skills, err := s.commitSkills(commits)
	for _, commit := range commits {
		tx.Note(s.Change, commit, skills[commit.ID]...)
	}
	return err
}
