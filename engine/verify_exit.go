package engine

import (
	"errors"
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// judgeWaysOn passes an open visit that could be left by any forward edge.
func (r *revisit) judgeWaysOn() error {
	a := r.a
	findings, results := len(a.findings), len(a.results)
	for _, edge := range r.Plan.Forward(r.CurrentStep()) {
		a.findings, a.results = a.findings[:findings], a.results[:results]
		if err := r.judgeLeaving(edge); err != nil || len(a.findings) == findings {
			return err
		}
	}
	return nil
}

// judgeSoFar asks of an open visit what a push does.
func (r *revisit) judgeSoFar() error {
	var f findings
	specs := r.guardsAt(guard.Push)
	r.checkGuards(&f, recomputable(specs), r.Plan.Forward(r.CurrentStep())...)
	f.add(r.contextBlocker())
	if err := r.conclude(f, "the guards hold so far"); err != nil {
		return err
	}
	return r.judgeCommands(specs)
}

// judgeLeaving puts a way out of the visit to the evaluator, and then weighs the
// evidence that only the author had: commands, tests and the gate.
func (r *revisit) judgeLeaving(edge workflow.Transition) error {
	plan, step := r.Plan, r.CurrentStep()
	forward := plan.IsForward(step, edge)
	narrowed, narrowedEdge := *step, edge
	narrowed.Guards, narrowedEdge.Guards = recomputable(step.Guards), recomputable(edge.Guards)
	// A run is on record for the whole content, so without that it cannot be looked up.
	if whole, err := r.hasWholeContent(); err != nil {
		return err
	} else if !whole || r.a.v.opts.Rerun && !r.redone {
		narrowed.Test, narrowed.Tests = "", slices.DeleteFunc(slices.Clone(step.Tests), func(test workflow.StepTest) bool { return !test.IsProbe() })
	}
	r.Plan = new(*plan)
	r.Plan.Steps = slices.Clone(plan.Steps)
	r.Plan.Steps[plan.Index(step.ID)] = narrowed
	f := r.conditions(narrowedEdge)
	r.Plan = plan

	what := "left by " + edge.Event
	if r.exit == nil {
		what = "ready to leave by " + edge.Event
	}
	if err := r.conclude(f, what); err != nil {
		return err
	}
	if err := r.judgeCommands(slices.Concat(step.Guards, edge.Guards)); err != nil {
		return err
	}
	if forward {
		if err := r.judgeRuns(len(f.blockers) == 0); err != nil {
			return err
		}
	}
	if step.Gate != workflow.GateReview {
		return nil
	}
	return r.judgeGate(edge)
}

// hasWholeContent also holds of a snapshot that lay on one commit, which is here.
func (r *revisit) hasWholeContent() (bool, error) {
	floor := r.claimedWork.Floor
	if !r.gone || len(floor) != 1 || !slices.Equal(floor, r.claimedWork.Settled) {
		return !r.gone, nil
	}
	return r.e.hasCommit(string(floor[0]))
}

// recomputable leaves out the guards that start something, and the one on the
// runners' queue, which is about a moment that has passed.
func recomputable(specs []guard.Spec) []guard.Spec {
	return slices.DeleteFunc(slices.Clone(specs), func(spec guard.Spec) bool { return startsSomething(spec) || spec.Type == "not-afk-queued" })
}

func startsSomething(spec guard.Spec) bool {
	return spec.Type == guard.Command || spec.Type == guard.Chain
}

// conclude reports what the evaluator found.
func (r *revisit) conclude(f findings, what string) error {
	// The files of commits that were rebased away need not be in this clone.
	if _, missing := errors.AsType[*gitstate.MissingError](f.err); f.err != nil && (!missing || !r.gone) {
		return f.err
	}
	for _, blocker := range f.blockers {
		r.refuse(&blocker)
	}
	switch {
	case len(f.blockers) > 0:
	case r.gone:
		r.hold(project.Visit, Recorded, what+"; its commits were rewritten since")
	default:
		r.hold(project.Visit, Verified, what)
	}
	return nil
}

// refuse reports a blocker. The remedy of a guard is too late once its step is left.
func (r *revisit) refuse(blocker *Blocker) {
	if blocker.Code == guard.DependenciesEnded {
		blocker = r.awaiting(blocker)
	} else if r.exit != nil {
		blocker = guard.Block(blocker.Code, "step %s was left although %s", r.Step, blocker.Message).WithHint("%s", r.a.startAgain())
	}
	r.a.block(r.Step, blocker)
}

// awaiting tells a dependency that has not ended from one that is not published.
func (r *revisit) awaiting(blocker *Blocker) *Blocker {
	for _, key := range slices.Sorted(maps.Keys(r.Dependencies)) {
		if _, here := r.dependencies[key]; !here {
			name := r.Dependencies[key]
			return guard.Block(codeCannotVerify, "cannot verify: it depends on %s, whose state is not here", name).
				WithHint("its author publishes it with git tenon sync --change %s; then %s", text.Shell(name), fetchState)
		}
	}
	if r.exit != nil {
		blocker.WithHint("end it, and publish that: git tenon sync")
	}
	return blocker
}

// judgeCommands runs the command and chain guards again, or looks for the
// author's word that they passed on this very content.
func (r *revisit) judgeCommands(specs []guard.Spec) error {
	touched, err := r.Touched()
	if err != nil {
		return err
	}
	specs = slices.DeleteFunc(slices.Clone(specs), func(spec guard.Spec) bool {
		return !startsSomething(spec) || len(spec.Paths) > 0 && !slices.ContainsFunc(touched, spec.Listed(r.Name).Match)
	})
	if r.a.v.opts.Rerun && !r.redone {
		return r.rerunCommands(specs)
	}
	for _, spec := range specs {
		what := spec.Type + " " + spec.Run + spec.Ref
		passed, err := r.claimsPass(spec)
		switch {
		case err != nil:
			return err
		case passed:
			r.hold(project.Command, Recorded, what+" passed")
		case r.exit == nil:
			r.a.block(r.Step, guard.Block(codeCannotVerify, "cannot verify: %s is on record only once step %s is left", what, r.Step).
				WithHint("its author leaves the step and syncs; or run it here: git tenon verify --rerun"))
		default:
			r.refuse(guard.Block(spec.Type, "no pass of %s is on record", what))
		}
	}
	return nil
}

func (r *revisit) claimsPass(spec guard.Spec) (_ bool, err error) {
	if r.exit == nil {
		blocker, err := r.Outcome(spec) // the subject is passive, so this is a pass that this clone remembers
		return blocker == nil && err == nil, err
	}
	var content gitstate.ID
	if !r.gone {
		content, err = r.e.repo.TreeOf(r.source.Tip)
	}
	return slices.ContainsFunc(r.exit.Passed, func(passed change.PassedGuard) bool {
		return passed.Type == spec.Type && passed.What == spec.Run+spec.Ref && (r.gone || passed.Content == string(content))
	}), err
}

// judgeRuns reports the tests and the reviewers, whose records the evaluator has judged.
func (r *revisit) judgeRuns(held bool) error {
	step := r.CurrentStep()
	for _, reviewer := range step.Reviewers {
		if reviewer.Required && held {
			r.hold(project.Reviewer, Recorded, "reviewer "+reviewer.Agent+" had no objection")
		}
	}
	runs := step.Test != "" && step.Test != "plan" ||
		slices.ContainsFunc(step.Tests, func(test workflow.StepTest) bool { return test.Required && !test.IsProbe() })
	switch {
	case r.a.v.opts.Rerun && !r.redone:
		return r.rerunTests(runs)
	case runs && held:
		r.hold(project.Test, Recorded, "the tests passed")
	}
	return nil
}

// outputRemains reports whether the range really writes a required output. One
// that finishing moved, or that the base has already taken in, counts as well.
func (a *audit) outputRemains(wanted func(path string) bool, written []delta.File) (bool, error) {
	actual, err := a.v.real.Differences(&delta.Snapshot{})
	if err != nil {
		return false, err
	}
	var finishing allowance
	if err := finishing.addFinishing(a.v.e, a.Change); err != nil {
		return false, err
	}
	if slices.ContainsFunc(actual, func(file delta.File) bool { return file.Status != delta.Deleted && wanted(string(file.Path)) }) {
		return true, nil
	}
	for _, file := range written {
		if !wanted(string(file.Path)) {
			continue
		}
		now, err := a.v.real.Content.Stat(string(file.Path))
		moved := finishing.allows(delta.File{Path: file.Path, Status: delta.Deleted, Old: file.Blob, OldMode: file.Mode}) &&
			(a.absent || slices.ContainsFunc(actual, finishing.allows))
		if err != nil || moved || now.ID == file.Blob || a.absent && now.ID != "" && now.ID != file.Old {
			return err == nil, err
		}
	}
	return false, nil
}
