package engine

import (
	"cmp"
	"slices"
	"time"

	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// QueueStatus is how a Change stands with the runners. What it says of a run is
// of this clone's; the rest is in the Change's state.
type QueueStatus struct {
	Change string       `json:"change"`
	ID     string       `json:"id"`
	Step   string       `json:"step"`
	Branch string       `json:"branch"`
	Queued bool         `json:"queued"`
	State  runlog.State `json:"state"`
	// Reason says why it waits or failed, and Next what a person can do about it.
	Reason   string    `json:"reason,omitempty"`
	Next     string    `json:"next,omitempty"`
	QueuedAt time.Time `json:"queued_at,omitzero"`
	Issue    string    `json:"issue,omitempty"`

	Runner    string    `json:"runner,omitempty"`
	Attempt   int       `json:"attempt,omitempty"`
	Turn      int       `json:"turn,omitempty"`
	RetryAt   time.Time `json:"retry_at,omitzero"`
	Workspace string    `json:"workspace,omitempty"`
}

// QueueList lists the Changes that are queued, in the order of work, and then the
// active ones that a runner gave up. It serves `afk status` and the dashboard, and writes nothing.
func (e *Engine) QueueList() ([]QueueStatus, error) {
	rows, err := e.store.ActiveRows()
	if err != nil {
		return nil, err
	}
	list := []QueueStatus{}
	for _, row := range inQueueOrder(rows) {
		status, err := e.QueueStatus(row.Key)
		if err != nil {
			return nil, err
		}
		list = append(list, *status)
	}
	return list, nil
}

// QueuedRows lists the queued Changes in the order of work, from the index alone.
func (e *Engine) QueuedRows() ([]store.Row, error) {
	rows, err := e.store.ActiveRows()
	return slices.DeleteFunc(inQueueOrder(rows), func(row store.Row) bool { return row.Queue == store.GivenUp }), err
}

func inQueueOrder(rows []store.Row) []store.Row {
	rows = slices.DeleteFunc(rows, func(row store.Row) bool { return row.Queue == "" || row.Status == store.Unreadable })
	slices.SortStableFunc(rows, func(a, b store.Row) int { return cmp.Compare(a.Queue, b.Queue) })
	return rows
}

// QueueStatus reports on one Change, queued or not.
func (e *Engine) QueueStatus(name string) (*QueueStatus, error) {
	s, err := e.examineNamed(name)
	if err != nil {
		return nil, err
	}
	return s.standing()
}

// queueStatus is what status shows: nothing of a Change that no runner has to do with.
func (s *subject) queueStatus() *QueueStatus {
	if !s.Queue.Queued && s.Queue.Failure == "" {
		return nil
	}
	status, err := s.standing()
	if err != nil {
		status.Reason = Explain(err).Message
	}
	return status
}

func (s *subject) standing() (*QueueStatus, error) {
	status := &QueueStatus{
		Change: s.Name, ID: s.ID, Step: s.Step, Branch: s.branch, Queued: s.Queue.Queued && s.IsActive(), State: runlog.Queued,
		QueuedAt: s.Queue.Since.Time, Issue: s.Queue.Issue,
	}
	record, err := s.e.Runs().Read(s.ID)
	if err != nil {
		return status, err
	}
	held, err := s.e.Runs().Held(s.ID)
	if err != nil {
		return status, err
	}
	status.Workspace = record.Workspace
	current := record.Tip == string(s.Tip)
	switch {
	case held && record.State == runlog.Running:
		status.State, status.Runner, status.Attempt, status.Turn = runlog.Running, record.Runner, record.Failures+1, record.Turn
	case !s.IsActive():
		status.State, status.Reason = runlog.Done, string(s.Status)
	case !s.Queue.Queued && s.Queue.Failure != "":
		status.State, status.Reason, status.Next = runlog.Failed, s.Queue.Failure, s.Command("afk logs")
		if record.State == runlog.Failed {
			status.Reason = record.Reason
		}
	case !s.Queue.Queued:
		status.State = runlog.Idle
	default:
		wait, err := s.awaited()
		if err != nil {
			return status, err
		}
		if wait != nil {
			status.State, status.Reason, status.Next = runlog.Waiting, wait.Message, wait.Hint
		} else if current && (record.State == runlog.Waiting || record.State == runlog.Retrying) {
			status.State, status.Reason, status.Attempt, status.RetryAt = record.State, record.Reason, record.Failures, record.RetryAt
		}
	}
	return status, nil
}

// awaited says what a queued Change waits for, or is nil if it is ready for a runner.
func (s *subject) awaited() (*Blocker, error) {
	open, err := s.OpenDependencies()
	if err != nil {
		return nil, err
	}
	if len(open) > 0 {
		return &Blocker{Message: "waiting for " + text.List(open, 5) + " to end"}, nil
	}
	if len(s.Visit.Requests) == 0 {
		return nil, nil
	}
	if approved, err := s.approvedEvent(); approved != "" || err != nil {
		return nil, err
	}
	request := s.Visit.Requests[len(s.Visit.Requests)-1]
	wait := &Blocker{Message: "waiting for a person to review step " + s.Step, Hint: s.reviewCommand("acknowledge", request.Event)}
	switch behind, err := s.isBehind(s.Seen.Tip); {
	case err != nil:
		return nil, err
	case behind:
		wait.Message += "; pull branch " + s.branch + " first, as this clone's lacks some of the work"
	case len(s.Visit.Approvals) > 0:
		wait.Message += " again, as the work is not what was approved"
	}
	return wait, nil
}

// isBehind reports whether the branch has yet to reach a commit that the state names.
func (s *subject) isBehind(commit string) (bool, error) {
	if commit == string(s.source.Tip) {
		return false, nil
	}
	if have, err := s.e.hasCommit(commit); !have || err != nil || s.gone {
		return !have, err
	}
	return s.e.repo.IsAncestor(s.source.Tip, gitstate.ID(commit))
}

// approvedEvent is the way out, forward or back, that a person last opened, or "".
func (s *subject) approvedEvent() (string, error) {
	for _, approval := range slices.Backward(s.Visit.Approvals) {
		if why, err := s.lapse(approval.Claim); why == "" || err != nil {
			return approval.Event, err
		}
	}
	return "", nil
}

// RunLog is what this clone has kept of the runs of a Change.
type RunLog struct {
	Change string `json:"change"`
	// Log is the runner's notes and the output of agents and hooks, not escaped. It has at most about 20 MiB.
	Log string `json:"log"`
}

// RunLog serves `afk logs` and the dashboard.
func (e *Engine) RunLog(name string) (RunLog, error) {
	c, err := e.find(name)
	if err != nil {
		return RunLog{}, err
	}
	log, err := e.Runs().ReadLog(c.ID)
	return RunLog{Change: c.Name, Log: log}, err
}
