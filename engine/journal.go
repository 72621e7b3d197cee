package engine

import (
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// JournalOptions are what init is told about a Change's Journal.
type JournalOptions struct{}

// JournalStatus is what status shows of a Journal.
type JournalStatus struct{}

// prepareJournal checks and fetches before init writes, and returns what adds
// the Journal's first events.
func (e *Engine) prepareJournal(*workflow.Plan, StartOptions) (func(*store.Tx, *store.Change) error, error) {
	return func(*store.Tx, *store.Change) error { return nil }, nil
}

// saveJournalEdits stores hand edits, before any other write to the Change.
func (e *Engine) saveJournalEdits(*store.Tx, *store.Change) error { return nil }

// refreshJournal brings the folder up to date after a write.
func (e *Engine) refreshJournal(*store.Change) {}

func (e *Engine) journalAfterExit(*store.Change) ([]string, error) { return nil, nil }

func (e *Engine) recordFailedGate(*store.Change, workflow.Transition, Verdict) {}

func (s *subject) addJournalStatus(*Status) error { return nil }
