package engine

import (
	"git-tenon/engine/fault"
	"git-tenon/engine/suite"
)

// TestOptions say what to run. Without Suite, that is what the step still needs.
type TestOptions struct {
	Change string
	// Suite is the id of a suite or of a step's own test, to run even if it is green.
	Suite string
	// Grep picks cases of Suite, through its select.grep.
	Grep string
}

// TestsRun reports a run, and how the tests stand after it.
type TestsRun struct {
	TestReport
	// Ran has the ids of what was started.
	Ran []string `json:"ran"`
}

// Exit is the exit status that the run deserves.
func (r *TestsRun) Exit() fault.Exit { return Verdict{OK: r.OK}.Exit() }

// RunTests runs tests on a Change's committed content, and records each result.
func (e *Engine) RunTests(opts TestOptions) (*TestsRun, error) {
	s, err := e.examineActive(opts.Change)
	if err != nil {
		return nil, err
	}
	job, err := s.chooseTests(opts)
	if err != nil {
		return nil, err
	}
	if len(job.needs)+len(job.own) > 0 {
		if err := job.run(); err != nil {
			return nil, err
		}
		if s, err = e.examineActive(s.Name); err != nil {
			return nil, err
		}
	}
	report, err := s.testReport(opts.Suite)
	if err != nil {
		return nil, err
	}
	if report.Content != string(job.content) {
		report.Notices = append(report.Notices, "the branch moved during the run, so the results are not about its tip")
	}
	if job.picked != nil {
		status := suite.PickedStatus(report.Suites[0], job.picked)
		report.Suites, report.Blockers, report.OK = []suite.Status{status}, s.asBlockers(status.Problems), len(status.Problems) == 0
	}
	return &TestsRun{TestReport: *report, Ran: orEmpty(job.ran)}, nil
}

func (s *subject) chooseTests(opts TestOptions) (*testJob, error) {
	t, err := s.judgeTests(true)
	if err != nil {
		return nil, err
	}
	job := &testJob{s: s, plan: t.plan, needs: t.level.Pending, keep: s.storeTested}
	if opts.Suite != "" {
		if err := t.keepOnly(opts.Suite); err != nil {
			return nil, err
		}
		job.needs = nil
	}
	if opts.Grep != "" && (opts.Suite == "" || len(t.level.Suites) == 0) {
		return nil, fault.New("usage", "--grep picks cases of one suite of the catalog").WithHint("name it with --suite <id>")
	}
	if opts.Suite != "" && len(t.level.Suites) > 0 {
		need, err := t.plan.Named(opts.Suite, opts.Grep)
		if err != nil {
			return nil, err
		}
		job.needs = []suite.Need{need}
	}
	for _, test := range t.own {
		if opts.Grep == "" && !test.BuiltIn && (test.pending() || opts.Suite != "") {
			job.own = append(job.own, test.definition)
		}
	}
	job.content, err = s.contentID()
	return job, err
}
