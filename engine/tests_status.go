package engine

import (
	"cmp"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/suite"
	"git-tenon/engine/text"
)

// TestReport is how a step's tests stand on the Change's committed content.
type TestReport struct {
	// Verdict is about the tests alone or, where one was named, about that one.
	OK       bool      `json:"ok"`
	Blockers []Blocker `json:"blockers"`
	Change   string    `json:"change"`
	Step     string    `json:"step"`
	// Level is none, plan, changed or full, and Content the tree that is judged.
	Level   string           `json:"level"`
	Content string           `json:"content"`
	Suites  []suite.Status   `json:"suites"`
	Tests   []StepTestStatus `json:"tests"`
	Notices []string         `json:"notices"`
}

// TestStatus explains each suite and each of the step's own tests or, given an
// id, that one. It starts nothing.
func (e *Engine) TestStatus(name, id string) (*TestReport, error) {
	s, err := e.examineNamed(name)
	if err != nil {
		return nil, err
	}
	return s.testReport(id)
}

func (s *subject) testReport(id string) (*TestReport, error) {
	t, err := s.judgeTests(true)
	if err != nil {
		return nil, err
	}
	content, err := s.contentID()
	if err != nil {
		return nil, err
	}
	report := &TestReport{Change: s.Name, Step: s.Step, Level: cmp.Or(s.CurrentStep().Test, "none"), Content: string(content)}
	if report.Notices, err = s.uncommittedNotice(); err != nil {
		return nil, err
	}
	if id == "" {
		report.Blockers, err = s.blockersOf(t)
	} else if err = t.keepOnly(id); err == nil {
		report.Blockers = s.asBlockers(t.problems())
	}
	if t.noCatalog != nil && t.noCatalog.Code == codeCatalogInvalid && s.CurrentStep().Test == "" {
		report.Notices = append(report.Notices, "the test catalog is invalid, which will block a step with a test level")
	}
	report.Suites, report.Tests = orEmpty(t.level.Suites), orEmpty(t.own)
	report.OK, report.Blockers = len(report.Blockers) == 0, orEmpty(report.Blockers)
	return report, err
}

// keepOnly drops every suite and step test that has another id.
func (t *testStanding) keepOnly(id string) error {
	var ids []string
	other := func(candidate string) bool {
		ids = append(ids, candidate)
		return candidate != id
	}
	t.level.Suites = slices.DeleteFunc(t.level.Suites, func(status suite.Status) bool { return other(status.Suite) })
	t.own = slices.DeleteFunc(t.own, func(status StepTestStatus) bool { return other(status.Test) })
	switch {
	case len(t.level.Suites)+len(t.own) > 0:
		return nil
	case t.noCatalog != nil:
		return fault.New(t.noCatalog.Code, "%s", t.noCatalog.Message).WithHint("%s", t.noCatalog.Hint).WithExit(fault.Blocked)
	}
	return fault.New("unknown-suite", "neither the committed catalog nor this step has a suite or test %q", id).WithHint("%s", text.Choices(id, ids))
}

func (t *testStanding) problems() (problems []suite.Problem) {
	for _, status := range t.level.Suites {
		problems = append(problems, status.Problems...)
	}
	for _, status := range t.own {
		problems = append(problems, status.Problems...)
	}
	return problems
}

// uncommittedNotice names the work that is in the working tree and not in what is judged.
func (s *subject) uncommittedNotice() ([]string, error) {
	if !s.isCheckedOut() {
		return []string{}, nil
	}
	paths, err := s.e.repo.UncommittedPaths()
	if len(paths) == 0 {
		return []string{}, err
	}
	return []string{"uncommitted work does not count: " + text.Paths(paths)}, err
}
