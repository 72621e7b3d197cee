package engine

import (
	"git-tenon/engine/workflow"
)

// Check says whether the Change could leave its step by event or, without one,
// by its forward edges. It writes only what the guards that it runs leave in this
// clone: their passes, and held commands. An ended Change has nothing left to meet.
func (e *Engine) Check(name, event string) (Verdict, error) {
	c, err := e.find(name)
	if err != nil {
		return Verdict{}, err
	}
	if !c.IsActive() && event == "" {
		return Verdict{OK: true, Change: c.Name, Step: c.Step, Blockers: []Blocker{}}, nil
	} else if err := c.RequireActive(); err != nil {
		return Verdict{}, err
	}
	edges := c.Plan.Forward(c.CurrentStep())
	if event != "" {
		edge, err := c.Edge(c.Plan, event)
		if err != nil {
			return Verdict{}, err
		}
		edges = []workflow.Transition{edge}
	}
	s, err := e.examine(c)
	if err != nil {
		return Verdict{}, err
	}
	return s.judgeExit(edges...)
}
