package change

import (
	"fmt"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// PassedGuard is the author's claim that a guard's command or Chain passed.
type PassedGuard struct {
	Type string `json:"type"`
	// What is the guard's run or ref, and Content the tree that it ran on.
	What    string `json:"what"`
	Content string `json:"content"`
	// Steps are a Chain's.
	Steps []RunStep `json:"steps,omitempty"`
}

func runPayloads() []Payload { return []Payload{&Run{}} }

// The limits of a [Run]: its steps, and the characters of each of its texts.
const (
	maxRunSteps = 10_000
	MaxRunText  = 200
)

// Run records that a Chain ran for the Change. It holds no output, which may have
// secrets, and leaves the state as it is.
type Run struct {
	Chain  string `json:"chain"`
	Status string `json:"status"`
	// Step is the Change's. Trigger is an automation's, or the moment at which a guard
	// ran the Chain, and empty for a run by hand.
	Step    string    `json:"step"`
	Trigger string    `json:"trigger,omitempty"`
	Steps   []RunStep `json:"steps"`
}

// RunStep is the result of one of a Chain's steps. Those of a sub-Chain follow it,
// one Depth further down.
type RunStep struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Status string `json:"status"`
	Depth  int    `json:"depth,omitempty"`
	Rule   string `json:"rule,omitempty"`
}

// Type implements [Payload].
func (*Run) Type() string { return "run" }

// Summary implements [Payload].
func (p *Run) Summary() string {
	summary := "Run the Chain " + p.Chain
	if p.Trigger != "" {
		summary += " on " + p.Trigger
	}
	summary += ": " + p.Status
	for _, step := range slices.Backward(p.Steps) {
		if p.Status != "passed" && step.Status != "not-run" {
			return fmt.Sprintf("%s at %q", summary, text.Cut(step.Name, 40))
		}
	}
	return summary
}

// apply accepts an ended Change, as leaving the last step can start a Chain.
func (p *Run) apply(f fold) error {
	long := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(s string) bool { return len([]rune(s)) > MaxRunText })
	}
	switch {
	case !slices.Contains([]string{"passed", "failed", "held"}, p.Status):
		return fault.New("invalid-event", "a run has passed, failed or is held")
	case f.plan.Index(p.Step) < 0:
		return fault.New("invalid-event", "a run names a step that the Plan lacks")
	case p.Chain == "" || long(p.Chain, p.Trigger) || len(p.Steps) > maxRunSteps,
		slices.ContainsFunc(p.Steps, func(s RunStep) bool { return s.Depth < 0 || long(s.Name, s.Kind, s.Status, s.Rule) }):
		return fault.New("invalid-event", "a run names its Chain, and has at most %d steps and %d characters in a name", maxRunSteps, MaxRunText)
	}
	return nil
}
