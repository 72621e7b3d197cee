package engine

import (
	"git-tenon/engine/change"
	"git-tenon/engine/guard"
	"git-tenon/engine/workflow"
)

// Checked is the verdict on leaving a step.
type Checked struct {
	Verdict
	State change.Status `json:"state"`
	// Next has the command that leaves the step, once nothing blocks it.
	Next []string `json:"next"`
}

// Check says whether the Change could leave its step by event or, without one,
// by its forward edges. It writes only what the guards that it runs leave in this
// clone: their passes, and held commands. An ended Change has nothing left to meet.
func (e *Engine) Check(name, event string) (Checked, error) { return e.check(name, event, "") }

// Attempt is [Engine.Check] as a part of leaving the step, so the Chains that it runs are logged.
func (e *Engine) Attempt(name, event string) (Checked, error) {
	return e.check(name, event, guard.Exit)
}

func (e *Engine) check(name, event string, logAs guard.Moment) (Checked, error) {
	c, err := e.find(name)
	if err != nil {
		return Checked{}, err
	}
	if !c.IsActive() && event == "" {
		return Checked{Verdict: Verdict{OK: true, Change: c.Name, Step: c.Step, Blockers: []Blocker{}}, State: c.Status, Next: []string{}}, nil
	} else if err := c.RequireActive(); err != nil {
		return Checked{}, err
	}
	edges := c.Plan.Forward(c.CurrentStep())
	if event != "" {
		edge, err := c.Edge(c.Plan, event)
		if err != nil {
			return Checked{}, err
		}
		edges = []workflow.Transition{edge}
	}
	s, err := e.examine(c)
	if err != nil {
		return Checked{}, err
	}
	s.runs.logAs = logAs
	checked := Checked{State: c.Status, Next: []string{}}
	if checked.Verdict, err = s.judgeExit(edges...); err != nil || !checked.OK {
		return checked, err
	}
	checked.Next = []string{s.Command("status")} // it lists the ways
	if len(edges) == 1 {
		checked.Next = []string{s.exitCommand(edges[0])}
	}
	return checked, nil
}
