package engine

import (
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Status is everything about where a Change stands.
type Status struct {
	Summary
	Base         string            `json:"base"`
	Steps        []StepState       `json:"steps"`
	Fields       map[string]string `json:"fields"`
	Dependencies []string          `json:"dependencies"`
	// Files are the open visit's, and Lost the earlier work that a reset dropped.
	Files  []Output `json:"files"`
	Lost   []string `json:"lost"`
	Inputs []Input  `json:"inputs"`
	// Blockers stand in the way forward. Next has the commands to run, first one first.
	Blockers []Blocker `json:"blockers"`
	Next     []string  `json:"next"`
	// Alternatives are the ways out besides the one that Next leads to.
	Alternatives []Alternative `json:"alternatives"`
	// Skills, Journal and Queue are left out where the Change has none.
	Skills  []SkillState   `json:"skills,omitempty"`
	Journal *JournalStatus `json:"journal,omitempty"`
	Queue   *QueueStatus   `json:"afk,omitempty"`
	// Drifted says that the Workflow's file no longer gives the frozen Plan.
	Drifted bool     `json:"drifted"`
	Notices []string `json:"notices"`
}

// StepState is a line of the checklist.
type StepState struct {
	ID    string        `json:"id"`
	Label string        `json:"label"`
	Gate  workflow.Gate `json:"gate"`
	// State is done, current or todo.
	State string `json:"state"`
}

// Alternative is another edge, with the command that starts on it.
type Alternative struct {
	Event   string `json:"event"`
	To      string `json:"to"`
	Command string `json:"command"`
}

// Status reports on a Change. It starts none of the project's commands.
func (e *Engine) Status(name string) (*Status, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	status, _, err := e.statusOf(c)
	return status, err
}

// statusOf also returns the subject that it has measured.
func (e *Engine) statusOf(c *store.Change) (*Status, *subject, error) {
	drift := make(chan Drift, 1)
	go func() { drift <- e.drift(c) }()
	s, err := e.examine(c)
	if err != nil {
		return nil, nil, err
	}
	s.passive = true
	status := &Status{
		Summary: summarize(c, s.branch), Base: c.Base, Steps: s.checklist(), Fields: map[string]string{},
		Dependencies: orEmpty(slices.Sorted(maps.Values(c.Dependencies))),
		Files:        []Output{}, Lost: []string{}, Inputs: []Input{}, Blockers: []Blocker{}, Next: []string{},
		Alternatives: []Alternative{}, Notices: []string{},
	}
	maps.Copy(status.Fields, c.Fields)
	if !c.IsActive() {
		status.Next = s.afterEnd(c.Status)
		return status, s, nil
	}
	// After a large visit these take long to decode, so they do it side by side. Their users get their errors.
	go func() { _, _ = s.previous() }()
	go func() { _, _ = s.entry() }()
	if err := s.fillStatus(status); err != nil {
		return nil, nil, err
	}
	if drifted := <-drift; drifted.Notice != "" {
		status.Drifted, status.Notices = true, append(status.Notices, drifted.Notice)
	}
	return status, s, nil
}

func (s *subject) checklist() []StepState {
	steps := make([]StepState, len(s.Plan.Steps))
	current := s.Plan.Index(s.Step)
	for i, step := range s.Plan.Steps {
		steps[i] = StepState{ID: step.ID, Label: step.Label, Gate: step.Gate, State: "todo"}
		switch {
		case i == current && (s.IsActive() || s.Status == change.Terminated):
			steps[i].State = "current"
		case i == current, i < current && s.Records[step.ID] != "":
			steps[i].State = "done"
		}
	}
	return steps
}

func (s *subject) fillStatus(status *Status) error {
	step := s.CurrentStep()
	forward := s.Plan.Forward(step)
	verdict, err := s.judgeExit(forward...)
	if err != nil {
		return err
	}
	status.Blockers = verdict.Blockers
	status.Skills, status.Queue = s.skillStates(), s.queueStatus()
	if status.Inputs, err = s.inputs(); err != nil {
		return err
	}
	record, err := s.openRecord()
	if err != nil && !isUnknown(err) {
		return err
	}
	status.Files, status.Lost = outputsOf(record), rawPaths(record.Lost)
	if len(status.Lost) > 0 {
		status.Notices = append(status.Notices, "earlier steps' work is lost from the branch: "+text.Paths(status.Lost)+"; git reflog may still have it")
	}
	returns, told, err := s.approvedReturns()
	if err != nil {
		return err
	}
	status.Notices = append(status.Notices, told...)
	way := forward[0]
	if ways := slices.Concat(forward, returns); len(ways) > 1 {
		if way, verdict, err = s.nearestWay(ways); err != nil {
			return err
		}
	}
	status.Next = s.next(way, verdict)
	if err := s.addJournalStatus(status); err != nil {
		return err
	}
	for _, edge := range step.Transitions {
		if edge.Event == way.Event {
			continue
		}
		alternative := Alternative{Event: edge.Event, To: edge.To, Command: s.exitCommand(edge)}
		if step.Gate == workflow.GateReview {
			if blocker, _ := s.gateBlocker([]workflow.Transition{edge}); blocker != nil {
				alternative.Command = blocker.Command + " && " + alternative.Command
			}
		}
		status.Alternatives = append(status.Alternatives, alternative)
	}
	return nil
}
