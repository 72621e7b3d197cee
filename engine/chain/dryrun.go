package chain

import "git-tenon/engine/command"

// DryRun says what the gate would do with every step. It starts, asks and writes nothing.
func (r Runner) DryRun(c *Chain) (Result, error) { return r.dryRun(c, Inherit) }

func (r Runner) dryRun(c *Chain, enclosing Output) (Result, error) {
	steps := make([]StepResult, len(c.Steps))
	for i := range c.Steps {
		steps[i] = c.Steps[i].result(enclosing)
		if err := r.predict(&c.Steps[i], &steps[i]); err != nil {
			return Result{}, err
		}
	}
	result := conclude(c.Name, steps)
	result.DryRun = true
	return result, nil
}

func (r Runner) predict(step *Step, result *StepResult) error {
	if step.chain != nil {
		inner, err := r.dryRun(step.chain, result.Mode)
		result.Status = map[Status]Status{Passed: WouldRun, Held: WouldAsk, Failed: WouldFail}[inner.Status]
		result.Steps = inner.Steps
		return err
	}
	if r.lacksAgent(step, result) {
		result.Status = WouldFail
		return nil
	}
	verdict, err := r.Gate.Judge(step.command(r.Agent))
	result.Status = map[command.Decision]Status{command.Allow: WouldRun, command.Ask: WouldAsk, command.Deny: WouldSkip}[verdict.Decision]
	result.Rule, result.Reason = verdict.Rule, verdict.Reason
	if verdict.Decision == command.Ask {
		result.Hint = command.TrustHint
	}
	return err
}
