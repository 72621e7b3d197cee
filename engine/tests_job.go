package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/suite"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// testJob is one `test run`, on one content.
type testJob struct {
	s       *subject
	plan    *suite.Plan
	content gitstate.ID
	// needs and own are what is still to run.
	needs []suite.Need
	own   []suite.StepTest
	// keep takes each [suite.Result] or [suite.StepResult] that counts.
	keep func(run change.Tested, result any) error

	checkout *gitstate.Checkout
	opened   time.Time
	ran      []string
	// picked is the result of a run by pattern.
	picked *suite.Result
}

const codeTestContentChanged = "test-content-changed"

// errRewritten means that tracked files of the working tree were written and are as
// before. Either the tests do that, or someone edited them for a while. Only a
// scratch checkout, which nobody else touches, can give a result that counts.
var errRewritten = errors.New("tracked files were written during the run")

func (j *testJob) run() (err error) {
	gate, err := j.s.commandGate()
	if err != nil {
		return err
	}
	ctx, stop := j.s.e.interruptible()
	defer stop()
	defer func() { err = cmp.Or(interrupted(ctx), err) }()
	runner, flush := j.s.e.testRunner(gate, j.s.commandEnv())
	// Asking comes first, so that nobody sits through one suite to be asked about the next.
	if err := runner.Admit(ctx, j.plan, j.needs, j.own); err != nil {
		return err
	}
	runIn := func(open func(head gitstate.ID) (*gitstate.Checkout, error)) (err error) {
		j.opened = time.Now()
		if j.checkout, err = open(j.s.head()); err != nil {
			return err
		}
		defer j.checkout.Release()
		defer flush()
		if runner.Root = j.checkout.Dir; j.checkout.Why != "" {
			j.s.e.tell("testing the last commit in a scratch checkout, without ignored files, as " + j.checkout.Why)
		}
		return j.runAll(ctx, runner, flush)
	}
	content, err := j.s.files()
	if err != nil {
		return err
	}
	if err = runIn(content.Checkout); errors.Is(err, errRewritten) {
		j.s.e.tell(err.Error() + ", so it is repeated in a scratch checkout")
		err = runIn(content.ScratchCheckout)
	}
	return err
}

func (j *testJob) runAll(ctx context.Context, runner *suite.Runner, flush func()) error {
	err := runner.Run(ctx, j.plan, slices.Clone(j.needs), func(result suite.Result) error { return j.recordSuite(ctx, result) })
	for ; err == nil && len(j.own) > 0; j.own = j.own[1:] {
		flush()
		j.s.e.tell("running test " + j.own[0].ID)
		result, err := runner.RunStep(ctx, j.own[0])
		if err == nil {
			err = j.record(ctx, change.Tested{Name: result.Test, StepTest: true, Failed: result.Failure != nil}, result)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// testRunner returns a runner for the working tree that shows its commands' output
// among the messages. flush ends an unfinished line of that.
func (e *Engine) testRunner(gate *command.Gate, env []string) (runner *suite.Runner, flush func()) {
	output := text.NewWriter(e.opts.Messages)
	return &suite.Runner{Gate: gate, Root: e.repo.WorkTree, Env: env, Output: output, Starting: func(need suite.Need) {
		output.Flush()
		e.tell("running suite " + need.Suite.ID + ": " + need.Reason)
	}}, output.Flush
}

func (j *testJob) recordSuite(ctx context.Context, result suite.Result) (err error) {
	if result.Filtered {
		j.picked = &result
	}
	// Cases picked by name satisfy no level, but one that fails disproves a pass.
	if result.Filtered && result.Failed.Count == 0 {
		j.ran = append(j.ran, result.Suite)
	} else {
		err = j.record(ctx, change.Tested{Name: result.Suite, Failed: result.Failure != nil}, result)
	}
	if err == nil {
		j.needs = slices.DeleteFunc(j.needs, func(need suite.Need) bool { return need.Suite.ID == result.Suite })
	}
	return err
}

// record keeps a result only if the checkout still holds what it is to count for.
func (j *testJob) record(ctx context.Context, run change.Tested, result any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch written, changed, err := j.checkout.Writes(j.opened); {
	case err != nil:
		return err
	case len(changed) > 0:
		return fault.New(codeTestContentChanged, "%s changed while %s ran, so its result is not recorded", text.Paths(changed), run.Name).
			WithHint("commit or undo that (what tests write should not be tracked), then: %s", j.s.Command("test run")).WithExit(fault.Blocked)
	case written && !j.checkout.Scratch:
		return errRewritten
	}
	run.Content, j.ran = string(j.content), append(j.ran, run.Name)
	return j.keep(run, result)
}

func (s *subject) storeTested(run change.Tested, result any) error {
	_, err := s.e.update(s.Change, func(tx *store.Tx, c *store.Change) error { return tx.AppendTested(c, run, change.Encode(result)) })
	return err
}
