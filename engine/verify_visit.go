package engine

import (
	"cmp"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/pattern"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// revisit is a visit that is being judged again. Its subject is the evaluator's
// usual one, fed with what was recomputed in place of what was recorded.
type revisit struct {
	*subject
	a *audit
	// claimedWork is the snapshot that the author made.
	claimedWork *delta.Snapshot
	// dependencies has those of the Change's whose state is here.
	dependencies map[string]store.Glimpse
	// exit is the event that left the visit, and nil while it is open.
	exit *change.Transition
	// redone says that the step was left forward again later, on newer evidence.
	redone bool
}

// visitAt measures the visit that c is in at tip, or takes it from its snapshot if
// tip is "". The recorded floor may be false, but all that it can hide from this
// visit is then missing from the trail, and shows as work that no Change covers.
func (a *audit) visitAt(c *store.Change, mark change.Mark, tip gitstate.ID, beneath []gitstate.ID) (*revisit, error) {
	v := a.v
	claimed, err := a.snapshot(mark)
	if err != nil {
		return nil, err
	}
	inherited, err := a.snapshot(c.Inherited)
	if err != nil {
		return nil, err
	}
	a.trail.Inherit(inherited)

	past := &store.Change{State: c.Clone(), Plan: c.Plan, Tip: c.Tip}
	dependencies, err := v.dependenciesOf(c)
	if err != nil {
		return nil, err
	}
	for key, other := range dependencies {
		if !other.IsActive() {
			delete(past.Dependencies, key) // this clone's refs may not show that yet
		}
	}
	s, err := v.e.examineAt(past, delta.Source{Tip: tip})
	if err != nil {
		return nil, err
	}
	s.passive, s.gone = true, tip == ""
	work, err := a.workOf(s, claimed, beneath)
	if err != nil {
		return nil, err
	}
	if a.labelled == nil {
		a.labelled = inherited.Commits
	}
	entry, err := a.trail.Entry(work, a.labelled)
	previous, earlier := a.previous, cmp.Or(a.records[c.Step], &store.Record{})
	s.work, s.entry, s.previous, s.earlier = given(work), given(entry), given(previous), given(earlier)
	return &revisit{subject: s, a: a, claimedWork: claimed, dependencies: dependencies}, err
}

func given[T any](value T) func() (T, error) { return func() (T, error) { return value, nil } }

func (a *audit) workOf(s *subject, claimed *delta.Snapshot, beneath []gitstate.ID) (*delta.Work, error) {
	v := a.v
	floor := store.IDs(gitstate.Strings(claimed.Floor)...)
	if s.gone {
		present, err := v.e.repo.Commits(gitstate.Strings(floor)...)
		return delta.FromSnapshot(v.e.repo, claimed, cmp.Or(append(present, a.end)...)), err
	}
	// Where the work lies straight on the base, it has been measured already.
	if len(beneath) == 0 && v.place[s.source.Tip] > 0 {
		work, err := v.measure(s.source.Tip)
		if err != nil || work.RestsOn(floor) {
			return work, err
		}
	}
	return delta.Measure(v.e.repo, delta.Scope{
		Bases: append([]gitstate.ID{v.base}, beneath...), Floor: floor, Branch: s.branch,
		Last: given(claimed), Noted: s.noted, Claimed: map[gitstate.ID]bool{},
	}, s.source, s.content())
}

// follow works out the visit's files, and adds them to the trail.
func (r *revisit) follow(excused delta.Outcome) error {
	work, _ := r.work() // both are given
	entry, _ := r.entry()
	outcome, err := r.a.trail.Visit(work, entry, r.claimedWork, excused)
	earlier, _ := r.earlier()
	record := &store.Record{Number: r.Visit.Number, Step: r.Step, Outcome: outcome, Earlier: earlier.Written()}
	r.outcome, r.a.previous, r.a.records[r.Step], r.a.labelled = given(outcome), record, record, r.claimedWork.Commits
	return err
}

// judgeClosed judges a visit as it was left: on its commit where head still has
// that in its history, and otherwise on its snapshot.
func (a *audit) judgeClosed(closed store.Folded, later []store.Folded) error {
	tip := gitstate.ID(closed.After.Final.Tip)
	if kept, err := a.v.inHistory(tip, a.v.head); err != nil {
		return err
	} else if !kept {
		tip = ""
	}
	r, err := a.visitAt(closed.Before, closed.After.Final, tip, nil)
	if err != nil {
		return err
	}
	record, err := a.v.e.store.Record(closed.After.LastRecord)
	if err != nil {
		return err
	}
	if err := r.follow(record.Outcome); err != nil || a.v.coverOnly {
		return err
	}
	var left bool
	if r.exit, left = closed.Payload.(*change.Transition); !left {
		return r.judgeTerminated()
	}
	edge, err := r.Edge(r.Plan, r.exit.Event)
	if err != nil {
		return err
	}
	r.redone = slices.ContainsFunc(later, func(next store.Folded) bool {
		again, ok := next.Payload.(*change.Transition)
		return ok && again.From == r.Step && a.Plan.IsForward(r.CurrentStep(), workflow.Transition{Event: again.Event, To: again.To})
	})
	if err := cmp.Or(r.checkSnapshot(edge), r.checkOutputsRemain(edge)); err != nil {
		return err
	}
	return r.judgeLeaving(edge)
}

// judgeTerminated holds a visit that was terminated to the limits on its paths.
// Reopening starts from its work, which would otherwise have passed no guard.
func (r *revisit) judgeTerminated() error {
	var f findings
	specs := slices.Clone(r.CurrentStep().Guards)
	r.checkGuards(&f, slices.DeleteFunc(specs, func(spec guard.Spec) bool {
		return spec.Type != guard.AllowedPaths && spec.Type != guard.ProtectedPaths
	}))
	for _, blocker := range f.blockers {
		r.a.block(r.Step, blocker.WithHint("%s", r.a.startAgain()))
	}
	return f.err
}

// checkSnapshot compares the author's record of the work with the commit that it
// names. Later guards look back at a frozen one, so its line hashes count too.
func (r *revisit) checkSnapshot(edge workflow.Transition) error {
	if r.gone {
		return nil
	}
	work, _ := r.work() // it is given
	wrong, err := work.Contradictions(r.claimedWork, edge.Has(workflow.FreezeBuildSHA))
	if len(wrong) > 0 {
		r.a.block(r.Step, guard.Block("false-record", "the record of step %s does not match commit %s in %s", r.Step, r.source.Tip.Short(), text.Paths(wrong)).
			WithHint("%s", r.a.startAgain()), wrong...)
	}
	return err
}

// checkOutputsRemain demands of a visit whose commits are gone that its required
// outputs are in what would really be merged.
func (r *revisit) checkOutputsRemain(edge workflow.Transition) error {
	if !r.gone || r.redone {
		return nil
	}
	for _, spec := range slices.Concat(r.CurrentStep().Guards, edge.Guards) {
		if spec.Type != guard.RequiredOutput {
			continue
		}
		// After a rename, the file may have either name.
		wanted, renamed := pattern.New(spec.Path, r.Name), pattern.New(spec.Path, r.a.Name)
		remains, err := r.a.outputRemains(func(path string) bool { return wanted.Match(path) || renamed.Match(path) }, r.a.previous.Written())
		if err != nil {
			return err
		}
		if !remains {
			r.a.block(r.Step, guard.Block(spec.Type, "step %s had to write %s, and the work no longer has it: its commit was rebased away", r.Step, wanted.String()).
				WithHint("restore it from the old commits (git reflog finds them), or %s", r.a.startAgain()))
		}
	}
	return nil
}

// hold notes something that holds, unless the policy refuses it as a mere claim.
func (r *revisit) hold(kind project.Kind, basis Basis, what string) {
	if basis == Recorded && slices.Contains(r.a.v.rules.RefuseRecorded, kind) && (kind == project.Visit || !r.redone) {
		hint := r.a.startAgain()
		switch kind {
		case project.Command, project.Test:
			hint = "run them here: git tenon verify --rerun"
		case project.Approval:
			hint = "name the signers under policy.approvals, and have one of them approve with a signature"
		case project.Reviewer:
			hint = "a reviewer's report is always its author's claim; take reviewer out of policy.refuse_recorded"
		case project.Visit:
		}
		r.a.block(r.Step, guard.Block("recorded-refused", "the policy refuses a %s that is only recorded: %s", kind, what).WithHint("%s", hint))
		return
	}
	r.a.results = append(r.a.results, Result{Step: r.Step, Visit: r.Visit.Number, Kind: kind, What: what, Basis: basis})
}
