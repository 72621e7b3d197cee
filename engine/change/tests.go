package change

import (
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/workflow"
)

// Tests holds the latest run of each suite and of each step test, by id. Runs
// outlive their visit, since they are about content and not about a step.
type Tests struct {
	Suites map[string]TestRun `json:"suites,omitempty" merge:"either"`
	Steps  map[string]TestRun `json:"steps,omitempty" merge:"either"`
}

// TestRun is one run, as the state keeps it.
type TestRun struct {
	// Content is the tree that it ran on, and Result the blob with what it showed.
	Content string `json:"content"`
	Result  string `json:"result"`
	Failed  bool   `json:"failed,omitempty"`
	Stamp
}

func testPayloads() []Payload { return []Payload{&Tested{}} }

// Tested records a run of a catalog's suite or of a step's own test.
type Tested struct {
	Name     string `json:"name"`
	StepTest bool   `json:"step_test,omitempty"`
	Content  string `json:"content"`
	Result   string `json:"result"`
	// Failed is for the log and for merging. Judging reads Result.
	Failed bool `json:"failed,omitempty"`
}

// Type implements [Payload].
func (*Tested) Type() string { return "test-run" }

// Summary implements [Payload].
func (p *Tested) Summary() string {
	if p.Failed {
		return fmt.Sprintf("Run %s %s: failed", p.kind(), p.Name)
	}
	return fmt.Sprintf("Run %s %s", p.kind(), p.Name)
}

func (p *Tested) kind() string {
	if p.StepTest {
		return "test"
	}
	return "suite"
}

// Attachments implements [Attacher].
func (p *Tested) Attachments() map[string]string {
	return map[string]string{"tests/" + p.kind() + "-" + url.QueryEscape(p.Name) + ".json": p.Result}
}

func (p *Tested) apply(f fold) error {
	const longestSuiteID = 64
	declares := func(step workflow.Step) bool {
		return slices.ContainsFunc(step.Tests, func(test workflow.StepTest) bool { return test.ID == p.Name })
	}
	runs, known := &f.Tests.Suites, p.Name != "" && len(p.Name) <= longestSuiteID
	if p.StepTest {
		runs, known = &f.Tests.Steps, slices.ContainsFunc(f.plan.Steps, declares)
	}
	if !known || !namesObject(p.Content) || !namesObject(p.Result) {
		return fault.New("invalid-event", "a test run names a suite or a step's test, a tree and a result")
	}
	put(runs, p.Name, TestRun{Content: p.Content, Result: p.Result, Failed: p.Failed, Stamp: f.event.Stamp})
	return f.RequireActive()
}

func namesObject(id string) bool {
	raw, err := hex.DecodeString(id)
	return err == nil && (len(raw) == 20 || len(raw) == 32)
}
