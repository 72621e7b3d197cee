package dashboard

import (
	"context"
	"crypto/rand"
	"slices"

	"git-tenon/engine"
	"git-tenon/engine/chain"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

const running chain.Status = "running"

// run is one run of a Chain. It is the Asker and the output of its Engine.
type run struct {
	runState
	runs   *runs
	cancel func()
	output []byte
}

// runState is what a page shows of a run.
type runState struct {
	Status chain.Status `json:"status"`
	Steps  []runStep    `json:"steps"`
	Output string       `json:"output"`
	Asking *question    `json:"asking"`
	// Failure says why the run could not start or go on.
	Failure *fault.Error `json:"failure"`
}

type runStep struct {
	chain.StepResult
	Depth int `json:"depth"`
}

type question struct {
	ID      string          `json:"id"`
	Command command.Command `json:"command"`
	Reason  string          `json:"reason"`

	answered chan command.Answer
}

func (r *run) snapshot() *runState {
	state := r.runState
	state.Steps, state.Output = append([]runStep{}, r.Steps...), tail(string(r.output))
	return &state
}

func (r *run) carryOut(ctx context.Context, dir, name string) {
	opts := engine.Options{Messages: r}
	// Inside a coding agent nobody is asked, so the command is held for a person.
	if engine.RequirePerson("answer") == nil {
		opts.Asker = r
	}
	var result chain.Result
	e, err := engine.Open(ctx, dir, opts)
	if err == nil {
		defer e.Close()
		result, err = e.RunChain(name, engine.RunOptions{Live: r, Deliver: r, Observe: r.observe})
	}
	r.runs.update(func() {
		r.Status, r.Steps, r.Asking = result.Status, nil, nil
		result.Walk(func(depth int, step chain.StepResult) { r.Steps = append(r.Steps, flat(depth, step)) })
		if err != nil {
			r.Status, r.Failure = chain.Failed, engine.Explain(err)
		}
	})
}

func flat(depth int, step chain.StepResult) runStep {
	step.Steps, step.Output = nil, tail(step.Output)
	return runStep{step, depth}
}

func (r *run) observe(depth int, step chain.StepResult) {
	r.runs.update(func() {
		if step.Status == "" {
			step.Status = running
			r.Steps = append(r.Steps, flat(depth, step))
		} else if i := slices.IndexFunc(r.Steps, func(s runStep) bool { return s.Depth == depth && s.Status == running }); i >= 0 {
			r.Steps[i] = flat(depth, step)
		}
	})
}

func (r *run) Write(p []byte) (int, error) {
	r.runs.update(func() {
		if r.output = append(r.output, p...); len(r.output) > 4*mostOutput {
			r.output = slices.Clone(r.output[len(r.output)-2*mostOutput:])
		}
	})
	return len(p), nil
}

// Ask implements [command.Asker].
func (r *run) Ask(ctx context.Context, c command.Command, why command.Verdict) (command.Answer, error) {
	q := &question{ID: rand.Text(), Command: c, Reason: why.Reason, answered: make(chan command.Answer, 1)}
	r.runs.update(func() { r.Asking = q })
	select {
	case answer := <-q.answered:
		return answer, nil
	case <-ctx.Done():
		return command.DontRun, ctx.Err()
	}
}
