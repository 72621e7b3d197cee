package engine

import (
	"path"
	"slices"

	"git-tenon/engine/guard"
	"git-tenon/engine/journal"
	"git-tenon/engine/workflow"
)

// JournalStatus is what status shows of a Journal.
type JournalStatus struct {
	Folder   string `json:"folder"`
	Severity string `json:"severity,omitempty"`
	// Blockers are the open ones. They inform, and hold nothing up.
	Blockers []*journal.Entry `json:"blockers"`
}

func (s *subject) addJournalStatus(status *Status) error {
	if s.Journal.Tree == "" && s.Journal.Severity == "" {
		return nil
	}
	open, err := journal.Of(s.e.repo, s.Change).OpenBlockers()
	(*notices)(&status.Notices).add(nil, err)
	status.Journal = &JournalStatus{Folder: journal.Dir(s.State), Severity: s.Journal.Severity, Blockers: orEmpty(open)}
	return nil
}

// investigationBlocker has a severe bug's root cause written down before its fix begins.
func (s *subject) investigationBlocker(edges []workflow.Transition) (*Blocker, error) {
	step := s.CurrentStep()
	if !s.Journal.IsSevere() || step.GateID != journal.RootCauseGate ||
		!slices.ContainsFunc(edges, func(edge workflow.Transition) bool { return s.Plan.IsForward(step, edge) }) {
		return nil, nil
	}
	// Leaving the step saves the edits, so they count already. A refused file does not.
	edits, _ := s.e.unsavedEdits(s.Change)
	investigation, err := journal.Of(s.e.repo, s.Change).TextWith(journal.InvestigationFile, edits)
	if err != nil || journal.Section(investigation, rootCauseHeading) != "" {
		return nil, err
	}
	return guard.Block("investigation", "a %s bug needs its investigation, and that names no root cause yet", s.Journal.Severity).
		WithHint("write it under the heading %q in %s", rootCauseHeading, path.Join(journal.Dir(s.State), journal.InvestigationFile)), nil
}
