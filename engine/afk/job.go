package afk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/agent"
	"git-tenon/engine/brief"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
)

// job is one attempt at one Change. It runs beside the loop, and touches none of the loop's fields.
type job struct {
	runner *runner
	*terms
	// ctx ends the job's agent, hooks and tests; its cause says why.
	ctx  context.Context
	stop context.CancelCauseFunc
	run  *runlog.Run
	id   string
	// change is the Change as it was last looked at.
	change *engine.Assignment

	// home is in the runner's own checkout, and there in the workspace.
	home, there *engine.Engine
	session     agent.Session
	printed     printed
	lease       *lease
	// superseded says that another clone has had the lease since this one did.
	superseded bool
	ended      bool
}

// Besides failing, an attempt can end in these ways.
const (
	codeWaiting  = "afk-waiting"
	codeMaxTurns = "max-turns"
)

var errStepFull = errors.New("waiting for a free agent in this step")

func waiting(format string, args ...any) *fault.Error { return fault.New(codeWaiting, format, args...) }

func awaiting(blocker *engine.Blocker) error {
	return waiting("%s", blocker.Message).WithHint("%s", blocker.Hint)
}

// do makes the attempt, and says for how long the loop should leave the Change alone.
func (j *job) do() *parking {
	defer j.run.Release()
	defer j.stop(nil)
	var err error
	if j.home, err = j.runner.open(j.ctx, engine.Options{Messages: io.MultiWriter(&j.printed, j.run.Log)}); err != nil {
		j.tell(runlog.Waiting, describe(err))
		return j.later()
	}
	defer j.home.Close()

	if j.run.State == runlog.Running {
		j.recover()
	}
	if err = j.claim(); errors.Is(err, errOutrun) {
		return nil
	} else if err == nil {
		err = j.attempt()
	}
	if j.ctx.Err() != nil || err != nil && !fault.Is(err, codeWaiting) {
		killStrays(j.runner.name, j.id)
	}
	if err != nil {
		// Ctrl-C at a terminal also ends the git child that an Engine reads from.
		if fresh, err := j.runner.open(context.WithoutCancel(j.ctx), engine.Options{}); err == nil {
			defer fresh.Close()
			j.home = fresh
		}
	}
	state, message, parked := j.conclude(err)
	if err := j.release(); err != nil {
		state, message, parked = runlog.Waiting, "not published: "+describe(err), j.later()
		if errors.Is(err, errLeaseLost) {
			parked = nil
		}
	}
	j.run.State, j.run.Since, j.run.Reason, j.run.Tip = state, time.Now(), message, string(j.change.Tip)
	if err := j.run.Save(); err != nil {
		message, parked = message+"; its record was not saved: "+describe(err), j.later()
	}
	if state == runlog.Retrying {
		message = fmt.Sprintf("attempt %d failed, and the next is in %s: %s", j.run.Failures, j.Config.Agent.Backoff(j.run.Failures), message)
	}
	j.ended = state == runlog.Done
	j.tell(state, message)
	return parked
}

func (j *job) attempt() error {
	// The loop looked before the Change was held, and another runner may have had it since.
	if err := j.look(j.home); err != nil || !j.change.Queue.Queued {
		return err
	}
	if j.change.Awaited != nil {
		return awaiting(j.change.Awaited)
	}
	j.run.Runner, j.run.State, j.run.Since, j.run.Turn = j.runner.name, runlog.Running, time.Now(), 0
	if err := j.run.Save(); err != nil {
		return err
	}
	defer j.leaveWorkspace()
	if err := j.enterWorkspace(); err != nil {
		return err
	}
	if err := j.hook(j.ctx, brief.BeforeRun); err != nil {
		return err
	}
	err := j.work()
	j.endSession()
	if err := j.hook(context.WithoutCancel(j.ctx), brief.AfterRun); err != nil {
		j.run.Log.Printf("%s", describe(err))
	}
	return err
}

// conclude decides what the end of an attempt means for the Change.
func (j *job) conclude(ending error) (runlog.State, string, *parking) {
	if err := j.look(j.home); err != nil {
		return runlog.Waiting, describe(err), j.later()
	}
	switch c := j.change; {
	case j.runner.remote != nil && j.lease == nil:
		return runlog.Waiting, describe(ending), j.later()
	case !c.IsActive():
		return runlog.Done, j.farewell(ending), nil
	case !c.Queue.Queued && c.Queue.Failure != "":
		return runlog.Failed, cmp.Or(j.run.Reason, c.Queue.Failure), nil
	case !c.Queue.Queued:
		return runlog.Idle, "stopped, as " + errWithdrawn.Error(), nil
	case errors.Is(context.Cause(j.ctx), errLeaseOld):
		return runlog.Queued, "stopped, as " + errLeaseOld.Error(), nil
	case j.ctx.Err() != nil:
		return runlog.Queued, "stopped, and still queued", nil
	case errors.Is(ending, errStepFull):
		return runlog.Queued, ending.Error(), nil
	case c.Awaited != nil && c.Unfetched:
		return runlog.Waiting, describe(awaiting(c.Awaited)), j.later()
	case c.Awaited != nil:
		// A parking that is over at once: the poll parks it for what it awaits, and need not say so again.
		return runlog.Waiting, describe(awaiting(c.Awaited)), &parking{tip: c.Tip, until: time.Now(), awaited: true}
	case ending == nil: // approved or queued again in this very moment
		return runlog.Queued, "ready to go on", nil
	case fault.Is(ending, codeWaiting):
		return runlog.Waiting, describe(ending), j.later()
	}

	limits := j.Config.Agent
	if j.run.Failures++; j.run.Failures <= limits.MaxRetryAttempts && !fault.Is(ending, codeMaxTurns) {
		j.run.RetryAt = time.Now().Add(limits.Backoff(j.run.Failures))
		return runlog.Retrying, engine.Explain(ending).Message, &parking{tip: j.change.Tip, until: j.run.RetryAt, awaited: true}
	}
	if err := j.home.GiveUp(j.id, engine.Explain(ending).Code); err != nil {
		return runlog.Waiting, describe(err), j.later()
	}
	return runlog.Failed, fmt.Sprintf("%s; to try again: git tenon afk enqueue %s", engine.Explain(ending).Message, text.Shell(j.change.Name)), nil
}

func (j *job) farewell(ending error) string {
	message := string(j.change.Status)
	if ending != nil && j.ctx.Err() == nil {
		message += ", but " + describe(ending)
	}
	if kept, err := j.removeWorkspace(); err != nil {
		message += "; its workspace stays: " + describe(err)
	} else if kept != "" {
		message += fmt.Sprintf("; %s stays, as it has %s", text.Path(j.run.Workspace), kept)
	}
	return message
}

// later leaves the Change to a later poll. What it waits for is nothing that an event announces.
func (j *job) later() *parking {
	const least = 5 * time.Second
	return &parking{tip: j.change.Tip, until: time.Now().Add(max(j.Config.Polling.Interval.Duration(), least))}
}

func (j *job) look(e *engine.Engine) error {
	now, err := e.Assignment(j.id)
	if err == nil {
		j.change = now
	}
	return err
}

func (j *job) tell(state runlog.State, message string) {
	j.run.Log.Printf("%s in %s: %s", state, j.change.Step, message)
	j.runner.Report(Event{Change: j.change.Name, Step: j.change.Step, State: state, Message: message, Ended: j.ended})
}

// env is what the agent and the hooks are told.
func (j *job) env() []string {
	return append(marks(j.runner.name, j.id), "TENON_CHANGE="+j.change.Name, "TENON_STEP="+j.change.Step)
}

// marks are the variables by which the processes of one runner's job can be known.
func marks(runner, id string) []string {
	return []string{engine.EnvRunner + "=" + runner, "TENON_CHANGE_ID=" + id}
}

// hook runs one of the workspace hooks, if the Brief has it.
func (j *job) hook(ctx context.Context, key string) error {
	permit := j.permits[key]
	if permit == nil {
		return nil
	}
	j.run.Log.Printf("%s", key)
	result, err := permit.Run(ctx, command.Options{
		Root: j.run.Workspace, Env: j.env(),
		Timeout: j.Config.Hooks.Timeout.Duration(), Output: j.run.Log, Tether: true,
	})
	if err != nil || result.Passed() {
		return err
	}
	return fault.New("hook-failed", "%s %s", key, result.Ending())
}
