package engine

import (
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

func checkOpenSpecName(*workflow.Plan, string) error { return nil }

func (e *Engine) startOpenSpec(*store.Change) ([]string, error) { return nil, nil }

// archiveOpenSpec is called after every closed visit.
func (e *Engine) archiveOpenSpec(*store.Change) ([]string, error) { return nil, nil }
