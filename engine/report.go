package engine

import (
	"slices"
	"time"

	"git-tenon/engine/fault"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
)

// ReportOptions narrow a report. The zero value covers every Change.
type ReportOptions struct {
	Change, Workflow string
	// Progress, if set, is told how many Changes have been read.
	Progress func(done, total int)
}

// Report sums up time per step, gates, rework and time to resolution over active
// and ended Changes, and writes nothing. The dashboard shows it.
func (e *Engine) Report(opts ReportOptions) (*journal.Report, error) {
	rows, err := e.store.Rows()
	if err != nil {
		return nil, err
	}
	if opts.Change != "" {
		c, err := e.find(opts.Change)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(row store.Row) bool { return row.Key != c.Key })
	}
	if opts.Workflow != "" {
		if rows = slices.DeleteFunc(rows, func(row store.Row) bool { return row.Workflow != opts.Workflow }); len(rows) == 0 {
			if _, err := e.Library().Find(opts.Workflow); err != nil {
				return nil, err
			}
		}
	}
	return journal.Summarize(e.repo, rows, time.Now(), func(done int) {
		if opts.Progress != nil {
			opts.Progress(done, len(rows))
		}
	})
}

// Incident returns the data for a bug's post-mortem.
func (e *Engine) Incident(name string) (*JournalView, error) {
	view, err := e.Journal(name)
	if err == nil && len(view.Milestones) == 0 {
		return nil, fault.New("no-incident", "%s has no severity and no milestones, so it is not an incident", view.Change).
			WithHint("name a Change that was started with --workflow bug-hotfix; git tenon list --finished shows the ended ones")
	}
	return view, err
}
