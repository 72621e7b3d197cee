package engine

import (
	"fmt"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Blocker is one unmet condition, with its remedy.
type Blocker = guard.Blocker

// Verdict is the evaluator's answer for one Change.
type Verdict struct {
	OK       bool      `json:"ok"`
	Change   string    `json:"change"`
	Step     string    `json:"step"`
	Blockers []Blocker `json:"blockers"`
}

// BlockedError is a [Verdict] that stopped something.
type BlockedError struct {
	// Action is what was stopped, such as "commit".
	Action string
	Verdict
}

func (e *BlockedError) Error() string {
	if e.Change == "" {
		return e.Action + " is blocked by the project's policy"
	}
	return fmt.Sprintf("%s is blocked: %s is in step %s, with %s", e.Action, e.Change, e.Step, text.Count(len(e.Blockers), "unmet condition"))
}

// Err returns a [BlockedError] for action, or nil if the verdict allows it.
func (v Verdict) Err(action string) error {
	if v.OK {
		return nil
	}
	return &BlockedError{Action: action, Verdict: v}
}

// Exit is the exit status that the verdict deserves.
func (v Verdict) Exit() fault.Exit {
	if v.OK {
		return 0
	}
	return fault.Blocked
}

// findings gathers blockers, so that the user sees all of them at once.
type findings struct {
	blockers []Blocker
	err      error
}

// add takes the answer of one condition. One that could not be evaluated for a
// reason the user can mend becomes a blocker; any other failure is kept as such.
func (f *findings) add(blocker *Blocker, err error) {
	if err != nil {
		known := explainOurs(err)
		if known == nil || known.Exit != fault.Blocked {
			if f.err == nil {
				f.err = err
			}
			return
		}
		blocker = &Blocker{Code: known.Code, Message: known.Message, Hint: known.Hint}
	}
	if blocker != nil && !slices.Contains(f.blockers, *blocker) {
		f.blockers = append(f.blockers, *blocker)
	}
}

// addAll is add for a condition that can fall short in several ways.
func (f *findings) addAll(blockers []Blocker, err error) {
	f.add(nil, err)
	for i := range blockers {
		f.add(&blockers[i], nil)
	}
}

func (s *subject) verdict(f findings) (Verdict, error) {
	return Verdict{OK: len(f.blockers) == 0 && f.err == nil, Change: s.Name, Step: s.Step, Blockers: orEmpty(f.blockers)}, f.err
}

// judgeGuards judges the step's guards that hold at a commit or a push.
func (s *subject) judgeGuards(moment guard.Moment) (Verdict, error) {
	s.runs.logAs = moment
	var f findings
	s.checkGuards(&f, s.guardsAt(moment), s.Plan.Forward(s.CurrentStep())...)
	f.add(s.contextBlocker())
	return s.verdict(f)
}

func (s *subject) guardsAt(moment guard.Moment) []guard.Spec {
	return slices.DeleteFunc(slices.Clone(s.CurrentStep().Guards), func(spec guard.Spec) bool { return !spec.HoldsAt(moment) })
}

// judgeExit judges leaving the step by each of the edges, gate included.
func (s *subject) judgeExit(edges ...workflow.Transition) (Verdict, error) {
	f := s.conditions(edges...)
	if s.CurrentStep().Gate == workflow.GateReview {
		f.add(s.gateBlocker(edges))
	}
	return s.verdict(f)
}

// conditions checks all that leaving by the edges needs, but for the gate.
func (s *subject) conditions(edges ...workflow.Transition) findings {
	var f findings
	step := s.CurrentStep()
	_, err := s.outcome() // leaving records the visit's files, so they must be known
	f.add(nil, err)
	f.add(s.contextBlocker())
	f.add(s.investigationBlocker(edges))
	for _, edge := range edges {
		if edge.Event != workflow.EventAbandon {
			f.add(s.unreadBlocker())
		}
		if len(edges) == 1 {
			s.checkGuards(&f, slices.Concat(step.Guards, edge.Guards), edge)
		} else {
			s.checkGuards(&f, step.Guards, edge)
			f.addAll(s.edgeBlockers(edge))
		}
		if s.Plan.IsReturn(step, edge) && s.OutOfRounds(step) {
			f.add(s.roundsBlocker(step), nil)
		}
	}
	if slices.ContainsFunc(edges, func(edge workflow.Transition) bool { return s.Plan.IsForward(step, edge) }) {
		f.addAll(s.testBlockers())
		f.addAll(s.reviewerBlockers())
	}
	return f
}

// edgeBlockers checks the guards of one edge among several, and says which they close.
func (s *subject) edgeBlockers(edge workflow.Transition) ([]Blocker, error) {
	var f findings
	s.checkGuards(&f, edge.Guards, edge)
	for i := range f.blockers {
		f.blockers[i].Message = "for " + edge.Event + ": " + f.blockers[i].Message
	}
	return f.blockers, f.err
}

// checkGuards checks guards on the way out by any of the edges.
func (s *subject) checkGuards(f *findings, specs []guard.Spec, edges ...workflow.Transition) {
	at := guard.Situation{View: s, Change: s.Name, Current: s.Plan.Index(s.Step)}
	for _, step := range s.Plan.Steps {
		at.Steps = append(at.Steps, guard.Step{ID: step.ID, Label: step.Label})
	}
	for _, edge := range edges {
		at.Freezes = at.Freezes || edge.Has(workflow.FreezeBuildSHA)
		at.FailsVerification = len(edges) == 1 && edge.Has(workflow.MarkVerificationFailed)
	}
	f.add(nil, s.runCommands(specs))
	for _, spec := range specs {
		f.add(guard.Check(spec, at))
	}
}

func (s *subject) roundsBlocker(step *workflow.Step) *Blocker {
	rounds := s.Rounds[step.ID]
	blocker := guard.Block("max-rounds", "step %s has had %s, and max_rounds is %d, so it cannot send the work back again",
		step.ID, text.Count(rounds, "round"), s.RoundLimit(step))
	if rounds >= change.MaxRounds {
		return blocker.WithHint("go forward, or give the Change up: %s --yes", s.Command("task terminate"))
	}
	return blocker.WithHint("a person can allow another: %s", s.Command("set", change.FieldMaxRounds, fmt.Sprint(rounds+1)))
}

// orEmpty keeps an empty list from being null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
