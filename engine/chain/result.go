package chain

import (
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Status is how a run or a step ended. A run is only ever Passed, Failed or Held.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Held    Status = "held"    // waiting for a person's trust
	Skipped Status = "skipped" // denied by a rule, or declined
	NotRun  Status = "not-run" // the run had stopped

	WouldRun  Status = "would-run"
	WouldAsk  Status = "would-ask"
	WouldSkip Status = "would-skip"
	WouldFail Status = "would-fail"
)

// Result is the outcome of a run. Of a dry run, Status is the best that a real one
// could end with, were nobody there to ask.
type Result struct {
	Chain  string       `json:"chain"`
	Status Status       `json:"status"`
	DryRun bool         `json:"dry_run,omitempty"`
	Steps  []StepResult `json:"steps"`

	stopper *StepResult
}

// StepResult is the outcome of a step. Its texts are not escaped for a terminal.
type StepResult struct {
	// Name is the step's label, or else its ref.
	Name       string `json:"name"`
	Kind       Kind   `json:"kind"`
	Status     Status `json:"status"`
	Ref        string `json:"ref"`
	Required   bool   `json:"required"`
	PassOutput bool   `json:"pass_output,omitempty"`
	Mode       Output `json:"mode"`
	// File is a skill's.
	File string `json:"file,omitempty"`
	// Rule, Reason and Hint explain a step that did not pass.
	Rule       string `json:"rule,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Hint       string `json:"hint,omitempty"`
	DurationMS int64  `json:"duration_ms,omitempty"`
	// Output is the end of what a deliverable printed, or a failed step that is not internal.
	Output    string `json:"output,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	// Steps are a sub-Chain's.
	Steps []StepResult `json:"steps,omitempty"`

	// private says that Name is the text of a command in the user's own files.
	private bool
}

// Err is nil for a run that passed, and otherwise a blocking fault naming the step that stopped it.
func (r Result) Err() error {
	if r.stopper == nil {
		return nil
	}
	verb := "failed"
	if r.Status == Held {
		verb = "is held"
	}
	return fault.New("chain-"+string(r.Status), "Chain %s %s at step %q: %s", r.Chain, verb, text.Cut(r.stopper.Name, 80), r.stopper.Reason).
		WithHint("%s", r.stopper.Hint).WithExit(fault.Blocked)
}

// Stopper is the innermost step that kept the run from passing, or nil.
func (r Result) Stopper() *StepResult { return r.stopper }

// Walk visits every step in order, each before those of its sub-Chain.
func (r Result) Walk(visit func(depth int, step StepResult)) { walk(r.Steps, 0, visit) }

func walk(steps []StepResult, depth int, visit func(int, StepResult)) {
	for _, step := range steps {
		visit(depth, step)
		walk(step.Steps, depth+1, visit)
	}
}

// SharedName is the Name as others may see it: a personal command can hold a secret.
func (s StepResult) SharedName() string {
	if s.private {
		return "a personal command"
	}
	return s.Name
}

// Exit is the exit status that the run deserves. A dry run only reports.
func (r Result) Exit() fault.Exit {
	if r.DryRun || r.Status == Passed {
		return 0
	}
	return fault.Blocked
}

// conclude gives the result of these steps, and finds the innermost that stopped them.
func conclude(name string, steps []StepResult) Result {
	result := Result{Chain: name, Status: Passed, Steps: steps}
	for i := range steps {
		if step := &steps[i]; step.stops() {
			result.Status, result.stopper = Failed, step
			if step.Status == Held || step.Status == WouldAsk {
				result.Status = Held
			}
			if inner := conclude(step.Ref, step.Steps); inner.stopper != nil {
				result.stopper = inner.stopper
			}
			break
		}
	}
	return result
}

// stops reports whether the steps after this one must not run. An optional step that is
// held stops them too: it has neither passed nor failed yet.
func (s StepResult) stops() bool {
	return s.Status == Held || s.Status == WouldAsk || s.Required && s.Status != Passed && s.Status != WouldRun
}
