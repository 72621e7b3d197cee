package dashboard

import (
	"time"

	"git-tenon/engine"
	"git-tenon/engine/change"
)

// moment is an event without its data, which can be large.
type moment struct {
	Type    string    `json:"type"`
	Actor   string    `json:"actor"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	Comment string    `json:"comment"`
}

func timeline(e *engine.Engine, q query) ([]moment, error) {
	log, err := e.Log(q.Get("change"))
	moments := make([]moment, len(log))
	for i, entry := range log {
		moments[i] = moment{Type: entry.Type, Actor: entry.Actor, Time: entry.Time, Summary: entry.Summary}
		switch data := entry.Data.(type) {
		case *change.Approve:
			moments[i].Comment = data.Comment
		case *change.Request:
			moments[i].Comment = data.Comment
		}
	}
	return moments, err
}

func tests(e *engine.Engine, q query) (*engine.TestReport, error) {
	return e.TestStatus(q.Get("change"), "")
}

type journalPage struct {
	*engine.JournalView
	// Documents has its Markdown files.
	Documents []rendered `json:"documents"`
}

func journalOf(e *engine.Engine, q query) (journalPage, error) {
	view, err := e.Journal(q.Get("change"))
	if err != nil {
		return journalPage{}, err
	}
	page := journalPage{JournalView: view, Documents: []rendered{}}
	for _, file := range []engine.Document{{Path: "Investigation", Content: view.Investigation}, {Path: "Manifest", Content: view.Manifest}} {
		if file.Content == "" {
			continue
		}
		document, err := render(file)
		if err != nil {
			return page, err
		}
		page.Documents = append(page.Documents, document)
	}
	return page, nil
}
