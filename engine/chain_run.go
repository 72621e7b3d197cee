package engine

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"git-tenon/engine/chain"
	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// RunOptions say how a Chain is run. Who is asked is in [Options].
type RunOptions struct {
	// Change defaults to the current branch's, if that has an active one.
	Change string
	DryRun bool
	// Live gets the output of inherit steps as it comes, and Deliver that of deliverables.
	// With LiveDelivers, a Chain that has no deliverable gives its live output to Deliver.
	Live, Deliver io.Writer
	LiveDelivers  bool
	// Observe is called before each step, with no Status, and again after it.
	Observe func(depth int, step chain.StepResult)
}

// RunChain runs a Chain, and records that in the log of the Change that it ran for.
func (e *Engine) RunChain(name string, opts RunOptions) (chain.Result, error) {
	e.store.KeepIndex = e.store.KeepIndex || !opts.DryRun
	s, err := e.examineIfAny(opts.Change)
	if err != nil {
		return chain.Result{}, err
	}
	site := chainSite{e, s}
	return site.run(name, opts, site.occasion(""))
}

// examineIfAny is examineActive, but gives nil for a branch that has no active Change.
func (e *Engine) examineIfAny(name string) (*subject, error) {
	if name != "" {
		return e.examineActive(name)
	}
	if err := e.requireWorkTree(); err != nil {
		return nil, err
	}
	s, err := e.examineActive("")
	if fault.Is(err, "no-change") || fault.Is(err, "change-ended") {
		return nil, nil
	}
	return s, err
}

// chainSite is where Chains are found and run: the working tree, or the branch of a
// Change that is not checked out here.
type chainSite struct {
	e *Engine
	// s is nil outside a Change.
	s *subject
}

func (at chainSite) elsewhere() bool {
	return at.s != nil && (at.e.repo.WorkTree == "" || at.e.repo.Branch != "" && at.s.branch != at.e.repo.Branch)
}

func (at chainSite) files() (fs.FS, error) {
	if at.elsewhere() {
		return at.s.Content(), nil
	}
	return at.e.workFiles()
}

func (at chainSite) occasion(trigger project.Trigger) project.Occasion {
	if at.s == nil {
		return project.Occasion{Trigger: trigger}
	}
	return project.Occasion{Trigger: trigger, Change: at.s.Name, Step: at.s.Step}
}

func (at chainSite) runner(on project.Occasion) (runner chain.Runner, err error) {
	runner.Root = at.e.repo.WorkTree
	if runner.Agent, err = at.e.agentCommand(); err != nil {
		return runner, err
	}
	if at.s == nil {
		runner.Gate, err = at.e.commandGate()
	} else {
		runner.Gate, err = at.s.commandGate()
		runner.Env = changeEnv(on.Change, on.Step)
	}
	if err == nil && on.Trigger != "" {
		runner.Gate.Asker = nil
		runner.Env = append(runner.Env, "TENON_EDITED="+strings.Join(on.Edited, "\n"))
	}
	return runner, err
}

func (at chainSite) run(name string, opts RunOptions, on project.Occasion) (result chain.Result, err error) {
	files, err := at.files()
	if err != nil {
		return result, err
	}
	c, err := chainLibrary(files).Load(name)
	if err != nil {
		return result, err
	}
	runner, err := at.runner(on)
	if err != nil {
		return result, err
	} else if opts.DryRun {
		return runner.DryRun(c)
	}
	key := command.Key(at.e.repo.CommonDir, name)
	if command.Within(key) {
		return result, fault.New("chain-started-itself", "the Chain %s is not started again, as one of its own steps led here", name)
	}
	runner.Env = append(runner.Env, command.Enter(key))
	runner.Live, runner.Deliver, runner.Observe = opts.Live, opts.Deliver, opts.Observe
	if opts.LiveDelivers && !c.Delivers() {
		runner.Live = opts.Deliver
	}

	ctx, stop := at.e.interruptible()
	defer stop()
	// When our reader goes, as head does, the write must fail: dying would leave the step's children.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)
	if at.elsewhere() {
		scratch, err := at.s.scratchCheckout()
		if err != nil {
			return result, err
		}
		defer scratch.Release()
		runner.Root = scratch.Dir
		at.e.tell("branch " + at.s.branch + " is not checked out here, so " + name + " runs in a scratch checkout, and its edits are not kept")
	}
	result, err = runner.Run(ctx, c)
	if at.s != nil {
		at.s.logRuns(&change.Run{Chain: result.Chain, Status: string(result.Status), Step: on.Step, Trigger: string(on.Trigger), Steps: loggedSteps(result)})
	}
	return result, cmp.Or(interrupted(ctx), err)
}

// logRuns cannot take a run back, so its failure is only told.
func (s *subject) logRuns(runs ...*change.Run) {
	if len(runs) == 0 {
		return
	}
	var unmoved bool
	now, err := s.e.update(s.Change, func(tx *store.Tx, c *store.Change) error {
		unmoved = c.Tip == s.Tip
		for _, run := range runs {
			if err := tx.Append(c, run); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		s.e.tell("the run is not in the log of " + s.Name + ": " + Explain(err).Message)
	} else if unmoved {
		s.Change = now // a run changes no state, so what has been judged still holds
	}
}

// loggedSteps is what of a run may be shared.
func loggedSteps(result chain.Result) (steps []change.RunStep) {
	result.Walk(func(depth int, step chain.StepResult) {
		steps = append(steps, change.RunStep{
			Name: text.Cut(step.SharedName(), change.MaxRunText), Kind: string(step.Kind), Status: string(step.Status),
			Depth: depth, Rule: text.Cut(step.Rule, change.MaxRunText),
		})
	})
	return steps
}
