package engine

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// EnvRunner names the runner to its agents, its workspace hooks and the hooks of its commits.
const EnvRunner = "TENON_RUNNER"

// Enqueued reports whether a Change is now in the queue.
type Enqueued struct {
	Change string `json:"change"`
	Queued bool   `json:"queued"`
	// Reason is the code of Error, which is set on a refusal.
	Reason string       `json:"reason,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
	Notice string       `json:"notice,omitempty"`
}

// Exit is the exit status that the answer deserves.
func (q Enqueued) Exit() fault.Exit {
	if q.Error == nil {
		return 0
	}
	return q.Error.Exit
}

// Enqueue hands a Change to the runners. One that is queued keeps its place.
func (e *Engine) Enqueue(name string) (Enqueued, error) {
	c, err := e.findActive(name)
	if err != nil {
		return Enqueued{}, err
	}
	_, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if c.Queue.Queued {
			return nil
		}
		return tx.Append(c, &change.Enqueue{})
	})
	if fault.Is(err, change.CodeNotEligible) {
		return Enqueued{Change: c.Name, Reason: change.CodeNotEligible, Error: Explain(err)}, nil
	}
	queued := Enqueued{Change: c.Name, Queued: true}
	if c.Branch == e.repo.Branch && c.Branch != c.Base {
		queued.Notice = fmt.Sprintf("while %s is checked out here, a runner in this clone moves the Change to branch afk/%s, "+
			"without what is uncommitted; to keep the branch, switch away first", c.Branch, c.Name)
	}
	return queued, err
}

// Dequeue takes a Change back from the runners, which stop any agent at work on it.
func (e *Engine) Dequeue(name, reason string) (Enqueued, error) {
	c, err := e.findActive(name)
	if err != nil {
		return Enqueued{}, err
	}
	_, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if !c.Queue.Queued && c.Queue.Failure == "" {
			return nil
		}
		return tx.Append(c, &change.Dequeue{Reason: reason})
	})
	return Enqueued{Change: c.Name}, err
}

// GiveUp takes a Change out of the queue as failed, unless it has left the queue already.
func (e *Engine) GiveUp(name, code string) error {
	c, err := e.find(name)
	if err != nil {
		return err
	}
	_, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if !c.Queue.Queued || !c.IsActive() {
			return nil
		}
		return tx.Append(c, &change.GiveUp{Code: code})
	})
	return err
}

// Runs returns what this clone keeps of unattended runs.
func (e *Engine) Runs() runlog.Shelf { return runlog.In(e.repo.LocalDir()) }

// Queued is false for the runner that holds the Change, and for what that runner starts.
func (s *subject) Queued() bool {
	caller := cmp.Or(s.e.opts.Runner, os.Getenv(EnvRunner))
	if !s.Queue.Queued || caller == "" {
		return s.Queue.Queued
	}
	record, err := s.e.Runs().Read(s.ID)
	return err != nil || record.State != runlog.Running || record.Runner != caller
}

// queueAfterExit follows the event that left step by edge, in the same write.
func (s *subject) queueAfterExit(tx *store.Tx, step string, edge workflow.Transition) error {
	if !s.Plan.Automation.EnqueueAfterSpec || !s.IsActive() || s.Queue.Queued ||
		step != specStep(s.Plan) || !s.Plan.IsForward(s.Plan.Step(step), edge) {
		return nil
	}
	return tx.Append(s.Change, &change.Enqueue{})
}

// specStep is the step named spec, or else the one that plans the tests, or else the first.
func specStep(plan *workflow.Plan) string {
	at := plan.Index("spec")
	if at < 0 {
		at = slices.IndexFunc(plan.Steps, func(step workflow.Step) bool { return step.Test == "plan" })
	}
	return plan.Steps[max(at, 0)].ID
}
