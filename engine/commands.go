package engine

import (
	"git-tenon/engine/change"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// guardRuns holds the verdicts of a subject's command and chain guards.
type guardRuns struct{}

// runCommands starts those of the guards that run something.
func (s *subject) runCommands([]guard.Spec) error { _ = s.runs; return nil }

func (s *subject) Outcome(spec guard.Spec) (*Blocker, error) {
	return guard.Block("", "this git-tenon cannot run a %s guard yet", spec.Type).WithHint("upgrade git-tenon"), nil
}

// passedGuards lists the command and chain guards that passed on the way out by edge.
func (s *subject) passedGuards(workflow.Transition) ([]change.PassedGuard, error) { return nil, nil }

// automate runs the automations for leaving a step, unless left is "", and for
// entering the one that c is now in.
func (e *Engine) automate(_ *store.Change, _ string) ([]string, error) { return nil, nil }
