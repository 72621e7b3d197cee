package suite

import (
	"cmp"
	"math"
	"slices"

	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/suite/coverage"
	"git-tenon/engine/suite/report"
	"git-tenon/engine/text"
)

// Verdict is how a Plan stands.
type Verdict struct {
	// Problems is empty when the level is met.
	Problems []Problem `json:"problems"`
	// Suites explains every suite of the catalog.
	Suites []Status `json:"suites"`
	// Pending lists the needs that are not green yet.
	Pending []Need `json:"-"`
}

// Status explains one suite.
type Status struct {
	Suite  string       `json:"suite"`
	Label  string       `json:"label,omitempty"`
	Class  catalog.Kind `json:"class"`
	Needed bool         `json:"needed"`
	Reason string       `json:"reason"`
	// State is passed, failed or not-run.
	State     string    `json:"state"`
	Result    *Result   `json:"result"`
	Problems  []Problem `json:"problems,omitempty"`
	Artifacts []string  `json:"artifacts,omitempty"`
}

// Judge holds the level against Results, oldest first. The caller passes only those
// that ran on the Plan's content.
func (p *Plan) Judge(results []Result) Verdict {
	v := Verdict{Problems: p.missingClasses()}
	var counted []*Result
	var flaky Names
	var flakyNeeds []Need
	for i := range p.Catalog.Suites {
		need, needed := p.consider(&p.Catalog.Suites[i])
		status := p.explain(need, needed, results)
		v.Suites = append(v.Suites, status)
		if status.Result != nil {
			counted = append(counted, status.Result)
		}
		switch {
		case !needed:
		case status.State != Passed:
			v.Problems, v.Pending = append(v.Problems, status.Problems...), append(v.Pending, need)
		case status.Result.Flaky.Count > 0:
			flakyNeeds = append(flakyNeeds, need)
			flaky = Names{flaky.Count + status.Result.Flaky.Count, append(flaky.First, status.Result.Flaky.First...)}
		}
	}
	if limit := p.level.Flaky.Max; limit != nil && flaky.Count > *limit {
		v.Pending = append(v.Pending, flakyNeeds...)
		v.Problems = append(v.Problems, *problem(CodeFlaky, "%s passed only on a retry, and the limit is %d: %s",
			text.Count(flaky.Count, "test"), *limit, flaky).hint(RunCommand))
	}
	v.Problems = append(v.Problems, p.judgeScenarios(counted, len(v.Pending) > 0)...)
	return v
}

func (p *Plan) missingClasses() []Problem {
	problems := []Problem{}
	for _, kind := range p.level.Required {
		exempt := slices.ContainsFunc(p.Catalog.NotApplicable, func(e catalog.Exemption) bool { return e.Kind.Class() == kind.Class() })
		if !exempt && !slices.ContainsFunc(p.Catalog.Suites, func(s catalog.Suite) bool { return s.Kind.Class() == kind.Class() }) {
			problems = append(problems, *problem(CodeClassMissing, "the level %s needs a suite of the class %s, and the catalog has none", p.name, kind.Class()).
				hint("add one to %s, or %s", catalog.Path, exemption(kind.Class())))
		}
	}
	return problems
}

// exemption words how a project says that it has no tests of a kind.
func exemption(kind catalog.Kind) string {
	how := "if the project has none, write in the catalog: not_applicable: [" + string(kind) + "]"
	if kind == catalog.Unit {
		how += " (git tenon test init --no-tests does)"
	}
	return how
}

func (p *Plan) explain(need Need, needed bool, results []Result) Status {
	s := need.Suite
	status := Status{
		Suite: s.ID, Label: s.Label, Class: s.Kind.Class(), Needed: needed, Reason: need.Reason,
		State: NotRun, Artifacts: s.Artifacts,
	}
	current, why := p.digestOf(s), "has not run on this content"
	for _, r := range results {
		switch {
		case r.Suite != s.ID:
		case r.Digest != current:
			why = "was defined differently when it last ran"
		case r.Failure == nil && !r.includes(need): // a part that fails is enough
			why = "has run only in part on this content"
		default:
			status.Result = &r
		}
	}
	switch {
	case status.Result == nil && needed:
		status.Problems = []Problem{{Code: CodeNotRun, Message: why}}
	case status.Result == nil:
	case status.Result.Failure != nil:
		status.State, status.Problems = Failed, []Problem{*status.Result.Failure}
	default:
		status.State = Passed
		if status.Problems = p.limits(s, status.Result); len(status.Problems) > 0 {
			status.State = Failed
		}
	}
	return status.worded()
}

// worded makes whole, harmless sentences of the problems: a stored Result may come
// from another person.
func (s Status) worded() Status {
	for i, found := range s.Problems {
		s.Problems[i].Message = "suite " + s.Suite + " " + text.Line(found.Message)
		s.Problems[i].Hint = cmp.Or(text.Line(found.Hint), hintFor(found.Code))
	}
	return s
}

// PickedStatus turns a suite's Status into that of one run of some of its cases.
func PickedStatus(s Status, r *Result) Status {
	s.Result, s.State, s.Reason, s.Problems = r, Passed, "only the cases that match ran, which satisfies no level", nil
	if r.Failure != nil {
		s.State, s.Problems = Failed, []Problem{*r.Failure}
	}
	return s.worded()
}

// limits judges a run that passed by what the level asks beyond that.
func (p *Plan) limits(s *catalog.Suite, r *Result) []Problem {
	problems := p.judgeBenchmark(s, r)
	if p.level.Flaky.FailOnNew && r.NewFlaky.Count > 0 {
		problems = append(problems, *problem(CodeFlaky, "has tests of this Change that passed only on a retry: %s", r.NewFlaky))
	}
	for _, figure := range coverage.Figures() {
		floor := p.level.Coverage.Of(figure)
		count, measured := r.Coverage[figure]
		switch {
		case floor == 0 || s.Coverage.Format == "":
		case !measured:
			problems = append(problems, *problem(CodeCoverage, "has a floor on %s, which its %s file does not give", figure, s.Coverage.Format).
				hint("measure it, or remove levels.%s.coverage.%s from %s", p.name, figure, catalog.Path))
		case count.Percent() < floor:
			problems = append(problems, *problem(CodeCoverage, "has %v%% coverage of %s (%d of %d), below the floor of %v%%",
				math.Floor(count.Percent()*100)/100, figure, count.Covered, count.Total, floor).hint("add tests, commit them, then: " + RunCommand))
		}
	}
	return problems
}

// judgeScenarios does not call a test unknown while suites that may have it are pending.
func (p *Plan) judgeScenarios(results []*Result, pending bool) (problems []Problem) {
	if !asksScenarios(p.level) {
		return nil
	}
	if p.mappingErr != nil {
		return []Problem{{CodeScenario, p.mappingErr.Error(), "correct the file and commit it"}}
	}
	for _, name := range p.mapping.Unmapped {
		problems = append(problems, *problem(CodeScenario, "%s has no test", text.Line(name)).
			hint("add to cases in %s: {covers: %q, tests: [\"<file> › <test name>\"]}", text.Path(p.mapping.Path), name))
	}
	for _, test := range p.mapping.Tests {
		var status report.Status
		for _, r := range results {
			status = worse(status, r.Mapped[test.String()])
		}
		if p.level.Scenarios == "passing" && status != report.Passed && status != report.Flaky && (status == report.Failed || !pending) {
			ending := map[report.Status]string{report.Failed: "failed", report.Skipped: "was skipped"}[status]
			problems = append(problems, *problem(CodeScenario, "the test of %s, %s, %s", text.Line(test.Covers), text.Line(test.String()), cmp.Or(ending, "is in no suite's report")).
				hint("correct the test or its name in %s, or run its suite: %s --suite <id>", text.Path(p.mapping.Path), RunCommand))
		}
	}
	return problems
}

// worse settles a reference that fits several cases: none may fail, and one must pass.
func worse(a, b report.Status) report.Status {
	order := []report.Status{"", report.Skipped, report.Passed, report.Flaky, report.Failed}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}
