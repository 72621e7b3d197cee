package afk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// work takes the Change from step to step, until it ends or needs a person.
func (j *job) work() error {
	// Counting by step, not by visit, also ends an agent that goes round a return edge.
	turns := map[string]int{}
	for arrived := false; ; arrived = true {
		if err := j.look(j.there); err != nil {
			return err
		}
		switch c := j.change; {
		case c.Status == change.Finished && c.Plan.Spec == workflow.SpecOpenSpec:
			return j.commitArchive()
		case !c.Queue.Queued:
			return nil
		case c.Awaited != nil:
			return awaiting(c.Awaited)
		}
		if arrived {
			j.run.Failures = 0
			if err := j.publish(); err != nil {
				return err
			}
		}
		if err := j.visit(turns, j.needsTurn()); err != nil {
			return err
		}
		j.endSession()
	}
}

// needsTurn says whether the agent has anything to do before the guards are asked.
// In a bare step for reviewing or ending, a turn could only spoil finished work, whoever
// brought the Change there. But a step in which it was queued is meant to be worked on.
func (j *job) needsTurn() bool {
	c, step := j.change, j.change.CurrentStep()
	asksNothing := step.Prompt == "" && len(step.Skills)+len(step.Executors) == 0 &&
		(step.Gate == workflow.GateReview || c.Plan.IsFinal(step))
	return c.Approved == "" && j.run.Judged != c.Visit.ID && (c.Queue.Visit == c.Visit.ID || !asksNothing)
}

// visit alternates turns and judging until the step is left or a review is requested.
func (j *job) visit(turns map[string]int, due bool) error {
	visit, step := j.change.Visit.ID, j.change.Step
	for unmet := []engine.Blocker(nil); ; due = true {
		var err error
		if due {
			if err := j.mayTurn(turns[step], unmet); err != nil {
				return err
			}
			turns[step]++
			if unmet, err = j.turn(turns[step], unmet); err != nil {
				return err
			}
			// The agent can move the Change on by itself.
			if err := j.look(j.there); err != nil || j.change.Visit.ID != visit || !j.change.Queue.Queued || j.askedToTurnBack() {
				return err
			}
		}
		if len(unmet) == 0 {
			if unmet, err = j.leave(); err != nil || len(unmet) == 0 {
				return err
			}
		}
		for _, blocker := range unmet {
			if blocker.Code != codeOutput { // the log has that already
				j.run.Log.Printf("unmet: %s", blocker.Message)
			}
		}
		if i := slices.IndexFunc(unmet, needsPerson); i >= 0 {
			j.run.Judged = visit
			return awaiting(&unmet[i])
		}
	}
}

// askedToTurnBack reports whether a person has been asked for a way out that is not forward.
func (j *job) askedToTurnBack() bool {
	c := j.change
	forward := c.Plan.Forward(c.CurrentStep())
	return c.Awaited != nil && slices.ContainsFunc(c.Visit.Requests, func(request change.Review) bool {
		return !slices.ContainsFunc(forward, func(edge workflow.Transition) bool { return edge.Event == request.Event })
	})
}

const codeChoice = "ambiguous-event"

// needsPerson knows the blockers on which another turn would be wasted.
func needsPerson(blocker engine.Blocker) bool {
	return blocker.Refused || slices.Contains([]string{command.CodeHeld, command.CodeDenied, "attribution-unknown", "max-rounds", codeChoice}, blocker.Code)
}

func (j *job) mayTurn(taken int, unmet []engine.Blocker) error {
	limits := j.Config.Agent
	if taken >= limits.MaxTurns || taken > 0 && !limits.ContinuationTurns {
		why := ""
		if len(unmet) > 0 {
			why = ": " + text.Cut(strings.Join(strings.Fields(unmet[0].Message), " "), 300)
		}
		return fault.New(codeMaxTurns, "step %s is not done after %s%s", j.change.Step, text.Count(taken, "turn"), why)
	}
	if !j.runner.slots.take(j.id, j.change.Step, limits) {
		return errStepFull
	}
	return j.ctx.Err()
}

// leave runs the step's tests, and then leaves it or asks for its review. It never approves.
func (j *job) leave() ([]engine.Blocker, error) {
	c, step := j.change, j.change.CurrentStep()
	output, err := j.runTests()
	if err != nil {
		return nil, err
	}
	event, unmet, err := j.chooseEvent()
	if event == "" {
		return append(unmet, output...), err
	}
	if err := j.ctx.Err(); err != nil {
		return nil, err
	}
	if step.Gate == workflow.GateReview && c.Approved == "" {
		_, err = j.there.RequestReview(engine.ReviewOptions{Change: j.id, Event: event})
	} else {
		err = j.transition(event)
	}
	if blocked, ok := errors.AsType[*engine.BlockedError](err); ok {
		return append(blocked.Blockers, output...), j.ctx.Err()
	}
	return nil, err
}

const codeOutput = "test-output"

// runTests returns, if they fail, what they printed. The guards will say the rest.
func (j *job) runTests() ([]engine.Blocker, error) {
	if step := j.change.CurrentStep(); step.Test == "" && len(step.Tests) == 0 {
		return nil, nil
	}
	j.printed.take()
	run, err := j.there.RunTests(engine.TestOptions{Change: j.id})
	if err != nil && engine.Explain(err).Exit != fault.Blocked {
		return nil, err
	}
	if output := j.printed.take(); err == nil && !run.OK && output != "" {
		return []engine.Blocker{{Code: codeOutput, Message: "the tests' output ended:\n" + output}}, nil
	}
	return nil, nil
}

func (j *job) transition(event string) error {
	moved, err := j.there.Transition(j.id, event)
	if err != nil {
		return err
	}
	for _, notice := range moved.Notices {
		j.run.Log.Printf("%s", notice)
	}
	if moved.State == change.Active {
		j.tell(runlog.Running, fmt.Sprintf("took %s, and is in %s", event, moved.Step.ID))
	}
	return nil
}

// chooseEvent picks the way out that a person approved, or else the only open one forward.
func (j *job) chooseEvent() (string, []engine.Blocker, error) {
	c, step := j.change, j.change.CurrentStep()
	forward := c.Plan.Forward(step)
	if c.Approved != "" {
		return c.Approved, nil, nil
	} else if len(forward) == 1 {
		return forward[0].Event, nil, nil
	}
	var open []string
	var unmet []engine.Blocker
	for _, edge := range forward {
		verdict, err := j.there.Attempt(j.id, edge.Event)
		if err != nil {
			return "", nil, err
		}
		blockers := slices.DeleteFunc(verdict.Blockers, func(b engine.Blocker) bool { return b.Code == engine.CodeReviewGate })
		if unmet = append(unmet, blockers...); len(blockers) == 0 {
			open = append(open, edge.Event)
		}
	}
	switch {
	case len(open) == 0:
		return "", unmet, nil
	case len(open) == 1 || step.Gate == workflow.GateReview: // a reviewer can approve another
		return open[0], nil, nil
	}
	return "", []engine.Blocker{{
		Code: codeChoice, Message: "waiting for a person to choose between " + text.List(open, 5),
		Hint: "git tenon transition " + text.Shell(c.Name) + " <event>",
	}}, nil
}
