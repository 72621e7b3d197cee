package engine

import (
	"slices"

	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// approvedReturns lists the edges by which a reviewer has sent the work back or
// given it up, and says who did so and why.
func (s *subject) approvedReturns() (edges []workflow.Transition, told []string, _ error) {
	step := s.CurrentStep()
	for _, edge := range step.Transitions {
		if s.Plan.IsForward(step, edge) {
			continue
		}
		standing, _, err := s.approvals(edge)
		if err != nil && !isUnknown(err) {
			return nil, nil, err
		}
		if len(standing) > 0 {
			edges = append(edges, edge)
		}
		for _, approval := range standing {
			notice := approval.Actor + " sends the work to " + edge.To
			if approval.Comment != "" {
				notice += ": " + text.Cut(oneLine(approval.Comment), 200)
			}
			told = append(told, notice)
		}
	}
	return edges, told, nil
}

// nearestWay picks the first of the edges that has the least in its way. Each has
// its own guards and approvals, so one may be open while the verdict on all is no.
func (s *subject) nearestWay(edges []workflow.Transition) (way workflow.Transition, verdict Verdict, _ error) {
	for i, edge := range edges {
		own, err := s.judgeExit(edge)
		if err != nil {
			return way, verdict, err
		}
		if i == 0 || len(own.Blockers) < len(verdict.Blockers) {
			way, verdict = edge, own
		}
	}
	return way, verdict, nil
}

// next lists the commands that lead out by an edge, in the order to run them.
func (s *subject) next(way workflow.Transition, verdict Verdict) []string {
	var next []string
	for _, blocker := range verdict.Blockers {
		switch {
		case blocker.Code == CodeReviewGate && len(verdict.Blockers) > 1: // a review comes last
		case blocker.Command != "" && !slices.Contains(next, blocker.Command):
			next = append(next, blocker.Command)
		}
	}
	needsWork := slices.ContainsFunc(verdict.Blockers, func(b Blocker) bool { return b.Command == "" })
	switch gated := slices.IndexFunc(verdict.Blockers, func(b Blocker) bool { return b.Code == CodeReviewGate }); {
	case needsWork:
		return append(next, s.checkCommand(way))
	case gated >= 0 && len(verdict.Blockers) > 1:
		next = append(next, verdict.Blockers[gated].Command)
	}
	return append(next, s.exitCommand(way))
}

// checkCommand names the event where check alone would judge other edges too.
func (s *subject) checkCommand(way workflow.Transition) string {
	if s.isOnlyWayForward(way.Event) {
		return s.Command("check")
	}
	return s.Command("check") + " --event " + text.Shell(way.Event)
}
