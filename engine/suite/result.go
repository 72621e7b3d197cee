package suite

import (
	"fmt"
	"slices"

	"git-tenon/engine/suite/coverage"
	"git-tenon/engine/suite/report"
	"git-tenon/engine/text"
)

// Result is what one run of a suite showed. It is stored and published, so its keys
// are part of the storage format, and it holds none of the command's output.
type Result struct {
	Suite string `json:"suite"`
	// Digest identifies the definition that ran.
	Digest string `json:"digest"`
	// Files, or Filtered for a pattern, is set when only part of the suite ran.
	Files    []string `json:"files,omitempty"`
	Filtered bool     `json:"filtered,omitempty"`
	// Failure is set unless the run passed. A level's limits are judged later.
	Failure    *Problem `json:"failure,omitempty"`
	Attempts   int      `json:"attempts"`
	DurationMS int64    `json:"duration_ms"`
	Passed     int      `json:"passed,omitempty"`
	Skipped    int      `json:"skipped,omitempty"`
	Failed     Names    `json:"failed,omitzero"`
	Flaky      Names    `json:"flaky,omitzero"`
	// NewFlaky is the part of Flaky that is, or may be, in a file of the Change.
	NewFlaky Names                     `json:"new_flaky,omitzero"`
	Coverage map[string]coverage.Count `json:"coverage,omitempty"`
	// Mapped says how the tests of the test plan ended, for those that this suite has.
	Mapped map[string]report.Status `json:"mapped,omitempty"`
	// Medians are a benchmark's figures, measured on the machine Profile.
	Medians map[string]float64 `json:"medians,omitempty"`
	Profile string             `json:"profile,omitempty"`
}

// Whole reports whether the whole suite ran.
func (r Result) Whole() bool { return len(r.Files) == 0 && !r.Filtered }

// includes reports whether the run took in all that is needed.
func (r Result) includes(need Need) bool {
	return r.Whole() || len(need.Files) > 0 && !slices.ContainsFunc(need.Files, func(f string) bool { return !slices.Contains(r.Files, f) })
}

// Summary words the counts.
func (r Result) Summary() string {
	if r.Passed+r.Failed.Count+r.Skipped == 0 {
		return ""
	}
	return fmt.Sprintf("%d passed, %d failed, %d skipped, %d flaky", r.Passed, r.Failed.Count, r.Skipped, r.Flaky.Count)
}

// Names counts cases and keeps the names of the first few.
type Names struct {
	Count int      `json:"count"`
	First []string `json:"first,omitempty"`
}

func (n *Names) add(name string) {
	const kept, longest = 20, 200
	if n.Count++; len(n.First) < kept {
		n.First = append(n.First, text.Cut(name, longest))
	}
}

func (n Names) String() string {
	shown := n.First[:min(len(n.First), 5)]
	list := text.Line(text.List(shown, len(shown)))
	if more := n.Count - len(shown); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

// Problem is one thing that blocks a step.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// How a suite or a step's test can stand.
const (
	Passed = "passed"
	Failed = "failed"
	NotRun = "not-run"
)

// StateOf says how a test with these problems stands.
func StateOf(problems []Problem) string {
	switch {
	case len(problems) == 0:
		return Passed
	case problems[0].Code == CodeNotRun:
		return NotRun
	}
	return Failed
}

// hintFor is the way on from a problem that names none.
func hintFor(code string) string {
	if code == CodeNotRun {
		return RunCommand
	}
	return "mend the cause, commit, then: " + RunCommand
}

// The codes of problems.
const (
	CodeClassMissing = "test-class-missing"
	CodeNotRun       = "test-not-run"
	CodeFailed       = "test-failed"
	CodeReport       = "test-report"
	CodeNoCases      = "test-no-cases"
	CodeService      = "test-service"
	CodeEnv          = "test-env"
	CodeSetup        = "test-setup"
	CodeFlaky        = "test-flaky"
	CodeCoverage     = "test-coverage"
	CodeScenario     = "test-scenario"
	CodeMetric       = "test-metric"
	CodeBaseline     = "test-baseline"
)

// RunCommand is how hints spell running the tests.
const RunCommand = "git tenon test run"

func problem(code, format string, args ...any) *Problem {
	return &Problem{Code: code, Message: text.Cut(fmt.Sprintf(format, args...), 2000)}
}

func (p *Problem) hint(format string, args ...any) *Problem {
	p.Hint = fmt.Sprintf(format, args...)
	return p
}
