package engine

import (
	"git-tenon/engine/command"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// QueueStatus is what status shows of unattended work.
type QueueStatus struct{}

// Queued is false, as nothing queues a Change yet.
func (s *subject) Queued() bool { return false }

func (s *subject) queueStatus() *QueueStatus { return nil }

// queueAfterExit follows the event that left step by edge, in the same write.
func (s *subject) queueAfterExit(_ *store.Tx, _ string, _ workflow.Transition) error { return nil }

// briefCommands lists what the Brief would run.
func (e *Engine) briefCommands() ([]command.Command, error) { return nil, nil }
