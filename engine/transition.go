package engine

import (
	"errors"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Moved reports a step that was left.
type Moved struct {
	Summary
	From  string `json:"from"`
	Event string `json:"event"`
	// Files are those of the visit that was closed, and Inputs the documents
	// among them that the new step must read.
	Files   []Output `json:"files"`
	Inputs  []string `json:"inputs"`
	Next    []string `json:"next"`
	Notices []string `json:"notices"`
}

// Advance takes the step's single forward edge.
func (e *Engine) Advance(name string) (*Moved, error) {
	return e.leave(name, func(s *subject) (workflow.Transition, error) {
		if s.Plan.IsFinal(s.CurrentStep()) {
			return workflow.Transition{}, fault.New("final-step", "step %s is the last one, so there is none to advance to", s.Step).
				WithHint("%s", s.Command("task finish"))
		}
		return s.edge("", func(event string) string { return s.Command("transition", event) })
	})
}

// Transition takes the edge with this event.
func (e *Engine) Transition(name, event string) (*Moved, error) {
	return e.leave(name, func(s *subject) (workflow.Transition, error) { return s.Edge(s.Plan, event) })
}

// Finish leaves a final step, which ends the Change.
func (e *Engine) Finish(name string) (*Moved, error) {
	return e.leave(name, func(s *subject) (workflow.Transition, error) {
		if !s.Plan.IsFinal(s.CurrentStep()) {
			return workflow.Transition{}, fault.New("not-final-step", "step %s is not the last one, so the Change cannot finish here", s.Step).
				WithHint("go on with %s, or give it up with %s --yes", s.exitCommand(s.Plan.Forward(s.CurrentStep())[0]), s.Command("task terminate"))
		}
		return s.Edge(s.Plan, workflow.EventFinish)
	})
}

// edge returns the edge with this event or, without one, the single way forward.
// choose words the command that would name one.
func (s *subject) edge(event string, choose func(event string) string) (workflow.Transition, error) {
	if event != "" {
		return s.Edge(s.Plan, event)
	}
	forward := s.Plan.Forward(s.CurrentStep())
	if len(forward) == 1 {
		return forward[0], nil
	}
	commands := make([]string, len(forward))
	for i, edge := range forward {
		commands[i] = choose(edge.Event)
	}
	return workflow.Transition{}, fault.New("ambiguous-event", "step %s has %d ways forward", s.Step, len(forward)).
		WithHint("choose one: %s", strings.Join(commands, ", or "))
}

func (e *Engine) leave(name string, choose func(*subject) (workflow.Transition, error)) (*Moved, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return nil, err
	}
	if err := e.requireCalm(s.branch); err != nil {
		return nil, err
	}
	edge, err := choose(s)
	if err != nil {
		return nil, err
	}

	var record *store.Record
	c, err := e.decide(s, func(s *subject) error {
		verdict, err := s.judgeExit(edge)
		if err != nil {
			return err
		}
		return verdict.Err(exitName(edge))
	}, func(tx *store.Tx, s *subject) (err error) {
		record, err = s.takeEdge(tx, edge)
		return err
	})
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		e.recordFailedGate(s.Change, edge, blocked.Verdict)
	}
	if err != nil {
		return nil, err
	}
	return s.moved(c, record), nil
}

// moved does what follows a closed visit, and reports on it.
func (s *subject) moved(c *store.Change, record *store.Record) *Moved {
	moved := &Moved{
		Summary: summarize(c, s.branch), From: record.Step, Event: record.Event, Files: outputsOf(record),
		Inputs: []string{}, Next: []string{}, Notices: s.e.afterExit(c, record),
	}
	if !c.IsActive() {
		moved.Next = s.afterEnd(c.Status)
		return moved
	}
	if moved.Inputs = delta.Paths(documents(record.Files)); len(moved.Inputs) > 0 {
		moved.Next = append(moved.Next, s.Command("document read", "all"))
	}
	moved.Next = append(moved.Next, s.Command("status"))
	return moved
}

// afterEnd lists the commands that carry an escalated Change's work on. The other
// ends leave nothing to run.
func (s *subject) afterEnd(end change.Status) []string {
	if end != change.Escalated {
		return []string{}
	}
	start := "git tenon init " + text.Shell(s.Name) + " --adopt"
	if s.branch != s.e.repo.Branch {
		start += " --branch " + text.Shell(s.branch)
	}
	if s.Trunk != "" {
		start += " --base " + text.Shell(s.Base)
	}
	switch {
	case s.Track == "":
		return []string{"git tenon workflow list", start + " --workflow <workflow>"}
	case s.Workflow != workflow.Default:
		start += " --workflow " + text.Shell(s.Workflow)
	}
	return []string{"git tenon tracks list", start + " --track <track>"}
}

func exitName(edge workflow.Transition) string {
	if edge.To == "" {
		return "finishing"
	}
	return edge.Event
}

// takeEdge writes the event that leaves the step, which must have been judged.
func (s *subject) takeEdge(tx *store.Tx, edge workflow.Transition) (*store.Record, error) {
	approvals, _, err := s.approvals(edge)
	if err != nil {
		return nil, err
	}
	passed, err := s.passedGuards(edge)
	if err != nil {
		return nil, err
	}
	payload := &change.Transition{Event: edge.Event, To: edge.To, Passed: passed}
	record := &store.Record{Event: edge.Event}
	for _, approval := range approvals {
		payload.Approvals, record.Approvers = append(payload.Approvals, approval.ID), append(record.Approvers, approval.Actor)
	}
	if payload.Closing, err = s.closeVisit(tx, record); err != nil {
		return nil, err
	}
	if err := tx.Append(s.Change, payload); err != nil {
		return nil, err
	}
	return record, s.queueAfterExit(tx, record.Step, edge)
}
