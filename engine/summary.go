package engine

import (
	"git-tenon/engine/change"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// Summary says which Change is meant and where it stands. Every report on a
// Change starts with it.
type Summary struct {
	Change   string `json:"change"`
	ID       string `json:"id"`
	Title    string `json:"title,omitempty"`
	Workflow string `json:"workflow"`
	// Track is null for a flat Workflow.
	Track  *string       `json:"track"`
	Branch string        `json:"branch"`
	State  change.Status `json:"state"`
	Step   StepSummary   `json:"step"`
}

// StepSummary is the step that a Change is in.
type StepSummary struct {
	ID     string        `json:"id"`
	Label  string        `json:"label,omitempty"`
	Gate   workflow.Gate `json:"gate,omitempty"`
	Prompt string        `json:"prompt,omitempty"`
	Role   string        `json:"role,omitempty"`
	Visit  int           `json:"visit,omitempty"`
	// Round counts the entries into a step that allows only MaxRounds of them.
	Round     int `json:"round,omitempty"`
	MaxRounds int `json:"max_rounds,omitempty"`
}

func summarize(c *store.Change, branch string) Summary {
	step := c.CurrentStep()
	return Summary{
		Change: c.Name, ID: c.ID, Title: c.Title, Workflow: c.Workflow, Track: nullable(c.Track), Branch: branch, State: c.Status,
		Step: StepSummary{
			ID: step.ID, Label: step.Label, Gate: step.Gate, Prompt: step.Prompt, Role: step.Role,
			Visit: c.Visit.Number, Round: c.Rounds[step.ID], MaxRounds: c.RoundLimit(step),
		},
	}
}

// summary is summarize for a Change whose local branch is not known yet.
func (e *Engine) summary(c *store.Change) (Summary, error) {
	branch, err := e.store.LocalBranch(c.Key, c.Branch)
	return summarize(c, branch), err
}

// Which chooses Changes by whether they have ended.
type Which int

// The choices.
const (
	ActiveChanges Which = iota
	EndedChanges
	AllChanges
)

// List lists Changes by name. It reads the index alone, so of each step it knows
// only the id.
func (e *Engine) List(which Which) ([]Summary, error) {
	list := e.store.Rows
	if which == ActiveChanges {
		list = e.store.ActiveRows
	}
	rows, err := list()
	if err != nil {
		return nil, err
	}
	renames, err := e.store.Renames()
	summaries := make([]Summary, 0, len(rows))
	for _, row := range rows {
		if which == EndedChanges && row.IsOpen() {
			continue
		}
		summaries = append(summaries, Summary{
			Change: row.Name, ID: row.ID, Workflow: row.Workflow, Track: nullable(row.Track),
			Branch: renames.Local(row.Key, row.Branch), State: row.Status, Step: StepSummary{ID: row.Step},
		})
	}
	return summaries, err
}
