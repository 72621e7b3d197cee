package engine

import (
	"cmp"

	"git-tenon/engine/journal"
	"git-tenon/engine/store"
)

// JournalView is all that a Change's Journal holds. Its lists are oldest first.
type JournalView struct {
	Summary
	// Folder is the path of the working copy or of the archive, or empty if the Journal was never opened.
	Folder   string `json:"folder"`
	Severity string `json:"severity,omitempty"`
	Issue    string `json:"issue,omitempty"`

	Stories   []journal.Story  `json:"stories"`
	Decisions []*journal.Entry `json:"decisions"`
	// Blockers are the open ones. BlockerLog has all, and the entries that resolve them.
	Blockers   []*journal.Entry  `json:"blockers"`
	BlockerLog []*journal.Entry  `json:"blocker_log"`
	Learnings  []*journal.Entry  `json:"learnings"`
	Comments   []*journal.Entry  `json:"comments"`
	Updates    []*journal.Entry  `json:"updates"`
	Gates      []journal.Gate    `json:"gates"`
	Milestones []journal.Reached `json:"milestones"`
	Resolution *int64            `json:"time_to_resolution_seconds"`
	// Queued counts the items that Jira has not been told of.
	Queued int `json:"queued"`
	// Manifest is workflow.md, and Investigation investigation.md, in Markdown that
	// anybody may have written.
	Manifest      string `json:"manifest"`
	Investigation string `json:"investigation,omitempty"`
	RootCause     string `json:"root_cause,omitempty"`
}

// Journal returns a Change's Journal as it is stored, and writes nothing. Every
// Change has one, if only with its gates. The dashboard shows it.
func (e *Engine) Journal(name string) (*JournalView, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	j := journal.Of(e.repo, c)
	view := &JournalView{Folder: journal.Place(c.State), Severity: c.Journal.Severity, Issue: c.Journal.Issue}
	if view.Summary, err = e.summary(c); err != nil {
		return nil, err
	}
	for kind, list := range map[journal.Kind]*[]*journal.Entry{
		journal.Decision: &view.Decisions, journal.Blocker: &view.BlockerLog, journal.Learning: &view.Learnings,
		journal.Comment: &view.Comments, journal.Update: &view.Updates,
	} {
		if *list, err = j.Entries(kind); err != nil {
			return nil, err
		}
	}
	history, err := j.History()
	if err != nil {
		return nil, err
	}
	view.Gates, view.Milestones, view.Resolution = history.Gates, history.Milestones, history.Resolution()
	return view, view.fill(j, c)
}

func (view *JournalView) fill(j *journal.Journal, c *store.Change) error {
	var errs [5]error
	var queue []journal.Queued
	view.Stories, errs[0] = j.Stories()
	view.Blockers, errs[1] = j.OpenBlockers()
	queue, errs[2] = j.Queue()
	view.Investigation, errs[3] = j.Text(journal.InvestigationFile)
	if c.Journal.IsOpen() {
		view.Manifest, errs[4] = j.Render(journal.ManifestFile)
	}
	view.Queued, view.RootCause = len(queue), journal.Section(view.Investigation, rootCauseHeading)
	return cmp.Or(errs[:]...)
}

const rootCauseHeading = "Root Cause"
