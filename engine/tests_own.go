package engine

import (
	"slices"

	"git-tenon/engine/risk"
	"git-tenon/engine/store"
	"git-tenon/engine/suite"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// StepTestStatus explains one of a step's own tests.
type StepTestStatus struct {
	Test     string `json:"test"`
	Label    string `json:"label"`
	Required bool   `json:"required"`
	// BuiltIn marks a probe, which is measured each time and never run.
	BuiltIn bool `json:"built_in"`
	// State is passed, failed or not-run.
	State    string             `json:"state"`
	Metrics  map[string]float64 `json:"metrics"`
	Problems []suite.Problem    `json:"problems"`

	definition suite.StepTest
}

func (t StepTestStatus) pending() bool { return !t.BuiltIn && t.State != suite.Passed }

func runnable(test workflow.StepTest) suite.StepTest {
	return suite.StepTest{
		ID: test.ID, Script: test.Command, Cwd: test.Cwd, TimeoutS: test.TimeoutS,
		MetricsPath: test.MetricsPath, ExitCode: test.ExitCode, Bounds: boundsOf(test),
	}
}

func boundsOf(test workflow.StepTest) (bounds []suite.Bound) {
	for _, metric := range test.Metrics {
		bounds = append(bounds, suite.Bound(metric))
	}
	return bounds
}

// judgeStepTests leaves out the probes that cannot block, unless all is set.
func (s *subject) judgeStepTests(all bool) (statuses []StepTestStatus, err error) {
	for _, test := range s.CurrentStep().Tests {
		if !all && test.IsProbe() && (!test.Required || len(test.Metrics) == 0) {
			continue
		}
		status := StepTestStatus{Test: test.ID, Label: test.Label, Required: test.Required, BuiltIn: test.IsProbe(), definition: runnable(test)}
		if test.IsProbe() {
			status.Metrics, status.Problems, err = s.judgeProbe(test)
		} else {
			status.Metrics, status.Problems, err = s.judgeRecorded(status.definition)
		}
		if err != nil {
			return nil, err
		}
		status.State, status.Problems = suite.StateOf(status.Problems), orEmpty(status.Problems)
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func (s *subject) judgeRecorded(test suite.StepTest) (map[string]float64, []suite.Problem, error) {
	content, err := s.contentID()
	if err != nil {
		return nil, nil, err
	}
	results, err := store.TestResults[suite.StepResult](s.e.store, s.Tests.Steps, content)
	metrics, problems := test.Judge(results)
	return metrics, problems, err
}

func (s *subject) judgeProbe(test workflow.StepTest) (map[string]float64, []suite.Problem, error) {
	metrics, err := s.probe(test.Direction)
	if err != nil {
		return nil, nil, err
	}
	hint := "make the Change smaller"
	abandons := func(edge workflow.Transition) bool { return edge.Event == workflow.EventAbandon }
	if slices.ContainsFunc(s.CurrentStep().Transitions, abandons) {
		hint += ", or leave for a heavier Track: " + s.Command("transition", workflow.EventAbandon)
	}
	var problems []suite.Problem
	for _, excess := range suite.Exceeded(boundsOf(test), metrics.Values()) {
		problems = append(problems, suite.Problem{
			Code: test.Direction, Message: "test " + text.Line(test.ID) + ": " + explainExcess(excess, metrics), Hint: hint,
		})
	}
	return metrics.Values(), problems, nil
}

// explainExcess names the files that caused it.
func explainExcess(excess suite.Excess, metrics risk.Metrics) string {
	if paths := metrics.Paths(excess.Name); len(paths) > 0 {
		return excess.String() + " (" + text.Paths(paths) + ")"
	}
	return excess.String()
}
