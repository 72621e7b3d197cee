package engine

import (
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// CodeReviewGate is the code of the blocker that only a person's approval removes.
const CodeReviewGate = "review-gate"

// approvals returns those for an edge that still stand, and why the last of the
// others no longer does.
func (s *subject) approvals(edge workflow.Transition) (standing []change.Review, lapsed string, err error) {
	for _, approval := range s.Visit.Approvals {
		if approval.Event != edge.Event {
			continue
		}
		why, err := s.lapse(approval.Claim)
		if err != nil {
			return nil, "", err
		}
		if why == "" {
			standing = append(standing, approval)
		} else {
			lapsed = "the approval by " + approval.Actor + " no longer holds: " + why
		}
	}
	return standing, lapsed, nil
}

// lapse says what has changed since a request or an approval, or "" if nothing has.
func (s *subject) lapse(claim change.Claim) (string, error) {
	files, err := s.differences(claim.Work)
	if err != nil {
		return "", err
	}
	if len(files) > 0 {
		return text.Paths(delta.Paths(files)) + " changed since", nil
	}
	if fields := changedFields(claim.Fields, s.FieldHashes()); len(fields) > 0 {
		return "field " + text.List(fields, 5) + " changed since", nil
	}
	return "", nil
}

func changedFields(then, now map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(then)), slices.Collect(maps.Keys(now)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return then[name] == now[name] })
}

// gateBlocker is nil once any of the edges is approved.
func (s *subject) gateBlocker(edges []workflow.Transition) (*Blocker, error) {
	blocker := guard.Block(CodeReviewGate, "review gate: a person must approve step %s", s.Step)
	for _, edge := range edges {
		standing, lapsed, err := s.approvals(edge)
		if err != nil || len(standing) > 0 {
			return nil, err
		}
		if lapsed != "" {
			blocker = guard.Block(CodeReviewGate, "review gate: %s", lapsed)
		}
	}
	return blocker.WithCommand(s.reviewCommand("acknowledge", edges[0].Event)), nil
}

// reviewCommand names the event unless it is the one that the command assumes.
func (s *subject) reviewCommand(verb, event string) string {
	command := s.Command("review " + verb)
	if forward := s.Plan.Forward(s.CurrentStep()); len(forward) == 1 && forward[0].Event == event {
		return command
	}
	return command + " --event " + text.Shell(event)
}

// exitCommand is the shortest command that takes an edge.
func (s *subject) exitCommand(edge workflow.Transition) string {
	switch forward := s.Plan.Forward(s.CurrentStep()); {
	case edge.To == "":
		return s.Command("task finish")
	case len(forward) == 1 && forward[0].Event == edge.Event:
		return s.Command("advance")
	default:
		return s.Command("transition", edge.Event)
	}
}
