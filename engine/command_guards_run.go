package engine

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"git-tenon/engine/chain"
	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/gitstate"
)

// jobRunner gives pending jobs their verdicts.
type jobRunner struct {
	*subject
	ctx  context.Context
	gate *command.Gate
}

func (s *subject) runJobs(jobs []*job) error {
	gate, err := s.commandGate()
	if err != nil {
		return err
	}
	ctx, stop := s.e.interruptible()
	defer stop()
	defer s.logChains(jobs)
	if err := (jobRunner{s, ctx, gate}).runAll(jobs); err != nil || ctx.Err() != nil {
		for _, j := range jobs {
			j.passed = false
		}
		return cmp.Or(interrupted(ctx), err)
	}
	var told notices
	for _, j := range jobs {
		if j.passed {
			told.add(nil, s.e.passes().Remember(j.key, j.steps))
		} else if s.runs.again {
			told.add(nil, s.e.passes().Forget(j.key))
		}
	}
	s.e.tell(told...) // the verdicts stand without the memory
	return nil
}

// logChains records those of the jobs that ran a Chain.
func (s *subject) logChains(jobs []*job) {
	var runs []*change.Run
	for _, j := range jobs {
		if j.status == "" || s.runs.logAs == "" {
			continue
		}
		run := &change.Run{Chain: j.what, Status: string(j.status), Step: s.Step, Trigger: string(s.runs.logAs), Steps: j.steps}
		// A runner that waits for a person tries again at every poll.
		if j.blocker != nil && j.blocker.Refused && s.e.passes().Repeats(command.Key(j.key, string(change.Encode(run)))) {
			continue
		}
		runs = append(runs, run)
	}
	s.logRuns(runs...)
}

const codeInterrupted = "interrupted"

func interrupted(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return fault.New(codeInterrupted, "interrupted: what was running has been stopped, and has not passed").WithHint("run the command again")
}

func (r jobRunner) runAll(jobs []*job) error {
	for _, j := range jobs {
		if err := r.admit(j); err != nil {
			return err
		}
	}
	if jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return !j.pending() }); len(jobs) == 0 {
		return nil
	}
	checkout, err := r.openCheckout()
	if err != nil {
		return err
	}
	defer checkout.Release()
	var running errgroup.Group
	running.SetLimit(max(runtime.NumCPU(), 8))
	for _, j := range jobs {
		running.Go(func() error { return r.run(j, checkout) })
	}
	if err := running.Wait(); err != nil || checkout.Scratch && len(jobs) == 1 {
		return err
	}
	// An editor, or another of the commands, may have changed what a command saw.
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return !j.passed })
	if len(jobs) == 0 {
		return nil
	} else if disturbed, err := checkout.Disturbed(); !disturbed || err != nil {
		return err
	}
	r.e.tell("tracked files changed while the guards ran, so each runs again in a scratch checkout")
	for _, j := range jobs {
		if err := r.runAlone(j); err != nil {
			return err
		}
	}
	return nil
}

// admit asks every question that can be asked before anything runs.
func (r jobRunner) admit(j *job) (err error) {
	if command.Within(j.key) {
		j.blocker = guard.Block("", "%s starts the very check that runs it", j.label).WithHint("take the call of git tenon out of it")
		return nil
	} else if j.chain != nil {
		return nil
	}
	if j.permit, err = r.gate.Admit(r.ctx, j.command); err == nil {
		return nil
	}
	refusal := Explain(err)
	if refusal.Exit != fault.Blocked {
		return err
	}
	j.blocker = refused(refusal.Message, refusal.Hint)
	return nil
}

func refused(message, hint string) *Blocker {
	blocker := guard.Block("", "%s", message)
	blocker.Refused = true
	if hint == command.TrustHint {
		return blocker.WithCommand(hint)
	}
	return blocker.WithHint("%s", hint)
}

func (r jobRunner) runAlone(j *job) error {
	checkout, err := r.scratchCheckout()
	if err != nil {
		return err
	}
	defer checkout.Release()
	checkout.Why = "tracked files changed while it first ran"
	return r.run(j, checkout)
}

func (r jobRunner) run(j *job, checkout *gitstate.Checkout) error {
	j.passed = false
	if progress := r.e.opts.Progress; progress != nil {
		ended := progress(j.label)
		defer func() { ended(j.passed) }()
	}
	env := append(r.commandEnv(), command.Enter(j.key))
	if j.chain == nil {
		result, err := j.permit.Run(r.ctx, command.Options{Root: checkout.Dir, Env: env, Timeout: time.Duration(j.timeoutS) * time.Second})
		if j.passed = err == nil && result.Passed(); !j.passed {
			j.blocker = r.failed(j.label+" "+result.Ending(), result.Tail, checkout)
		}
		return err
	}
	result, err := chain.Runner{Gate: r.gate, Root: checkout.Dir, Env: env, Agent: j.agent}.Run(r.ctx, j.chain)
	j.status, j.steps = result.Status, loggedSteps(result)
	step := result.Stopper()
	if j.passed = err == nil && step == nil; err != nil || j.passed {
		return err
	}
	message := result.Err().Error()
	if step.SharedName() != step.Name {
		message = j.label + " stopped at " + step.SharedName() + "\n" + message
	}
	if j.blocker = r.failed(message, step.Output, checkout); step.Hint != "" {
		j.blocker = refused(message, step.Hint)
	}
	return nil
}

// failed keeps the output off the first line, which alone is fit to be shared.
func (r jobRunner) failed(message, output string, checkout *gitstate.Checkout) *Blocker {
	if output = command.LastLines(output); output != "" {
		message += "\n" + output
	}
	hint, stash := "fix what it reports, and commit that", "git stash --include-untracked"
	if r.source.Staged {
		hint, stash = "fix what it reports, and git add that", stash+" --keep-index"
	}
	if checkout.Scratch {
		hint += "; it ran in a scratch checkout, without ignored files, because " + checkout.Why
		// A stash would end a merge that is under way.
		if checkout.Unclean && r.branch == r.e.repo.Branch && len(r.source.MergeHeads) == 0 {
			hint += "; if it needs them, first put your other work aside: " + stash
		}
	}
	return guard.Block("", "%s", message).WithHint("%s", hint)
}
