package engine

import (
	"git-tenon/engine/command"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// testBlockers says what the step's test level and its own tests still need.
func (s *subject) testBlockers() ([]Blocker, error) {
	if step := s.CurrentStep(); step.Test == "" && len(step.Tests) == 0 {
		return nil, nil
	}
	return []Blocker{*guard.Block("tests", "this git-tenon cannot run tests yet").WithHint("upgrade git-tenon")}, nil
}

// setUpWorktree runs the catalog's setup in a Change's new worktree.
func (e *Engine) setUpWorktree(*store.Change) ([]string, error) { return nil, nil }

// testCommands lists what the catalog and the Plans' step tests would run.
func (e *Engine) testCommands([]*workflow.Plan) ([]command.Command, error) { return nil, nil }
