package engine

import (
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
	"git-tenon/engine/suite"
)

// runnable returns a subject that may start commands on the visit's content or,
// where that was rebased away, on the Change's work as it is now.
func (r *revisit) runnable() (*subject, error) {
	tip := r.source.Tip
	if r.gone {
		tip = r.a.end
	}
	s, err := r.e.examineAt(r.Change, delta.Source{Tip: tip})
	if err != nil {
		return nil, err
	}
	s.entry, s.outcome, s.previous, s.earlier = r.entry, r.outcome, r.previous, r.earlier
	s.runs.again = true
	if s.work = r.work; r.gone {
		s.work = func() (*delta.Work, error) { return r.a.v.measure(tip) }
	}
	return s, nil
}

func (r *revisit) rerunCommands(specs []guard.Spec) error {
	if len(specs) == 0 || r.a.foreignPlan {
		return nil
	}
	s, err := r.runnable()
	if err != nil {
		return err
	}
	if err := s.runCommands(specs); err != nil {
		return err
	}
	for _, spec := range specs {
		switch blocker, err := s.Outcome(spec); {
		case err != nil:
			return err
		case blocker != nil:
			blocker.Code = spec.Type
			r.a.block(r.Step, blocker)
		default:
			r.hold(project.Command, Verified, spec.Type+" "+spec.Run+spec.Ref+" passed here")
		}
	}
	return nil
}

// rerunTests runs all that the step's test level and its own tests ask for, as
// if nothing were on record, and records nothing.
func (r *revisit) rerunTests(runs bool) error {
	if r.a.foreignPlan || !runs && r.CurrentStep().Test == "" {
		return nil
	}
	s, err := r.runnable()
	if err != nil {
		return err
	}
	s.Tests = change.Tests{}
	t, err := s.judgeTests(false)
	if err != nil {
		return err
	}
	if t.noCatalog != nil {
		r.refuse(t.noCatalog)
		return nil
	}
	var own []suite.StepTest
	for _, test := range t.own {
		if !test.BuiltIn {
			own = append(own, test.definition)
		}
	}
	problems := t.level.Problems
	if len(t.level.Pending)+len(own) > 0 {
		problems, err = s.runAfresh(t, own)
	}
	if fault.Is(err, codeTestContentChanged) {
		r.a.block(r.Step, guard.Block(codeTestContentChanged, "%s", err).WithHint("what tests write should not be tracked"))
		return nil
	}
	f := findings{}
	f.addAll(s.asBlockers(problems), err)
	for _, blocker := range f.blockers {
		r.a.block(r.Step, &blocker)
	}
	if runs && len(f.blockers) == 0 {
		r.hold(project.Test, Verified, "the tests passed here")
	}
	return f.err
}

// runAfresh runs tests as `test run` does, and judges the results instead of storing them.
func (s *subject) runAfresh(t *testStanding, own []suite.StepTest) (problems []suite.Problem, err error) {
	var ofSuites []suite.Result
	job := &testJob{s: s, plan: t.plan, needs: t.level.Pending, own: own, keep: func(_ change.Tested, result any) error {
		switch result := result.(type) {
		case suite.Result:
			ofSuites = append(ofSuites, result)
		case suite.StepResult:
			test := own[slices.IndexFunc(own, func(test suite.StepTest) bool { return test.ID == result.Test })]
			_, more := test.Judge([]suite.StepResult{result})
			problems = append(problems, more...)
		}
		return nil
	}}
	if err := job.run(); err != nil || t.plan == nil {
		return problems, err
	}
	return append(t.plan.Judge(ofSuites).Problems, problems...), nil
}
