package engine

import (
	"cmp"
	"slices"
	"sync"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// audit is the verifying of one Change.
type audit struct {
	v       *verifier
	glimpse store.Glimpse
	named   bool
	// commits are those of the range that it recorded, and branchTip where its
	// branch stands within the range. absent says that the range has none of its work.
	commits   map[gitstate.ID]delta.Commit
	branchTip gitstate.ID
	absent    bool

	// refold sets Change and history, once. end is the last commit of its work.
	refold func() error
	*store.Change
	history []store.Folded
	end     gitstate.ID
	// foreignPlan says that the base does not vouch for the Plan, whose commands
	// are then whatever its author liked.
	foreignPlan bool

	// trail, labelled and the records are what the visits so far really did.
	trail    *delta.Trail
	labelled []delta.Commit
	previous *store.Record
	records  map[string]*store.Record

	findings []Unmet
	results  []Result
}

func (v *verifier) newAudit(glimpse store.Glimpse) *audit {
	a := &audit{v: v, glimpse: glimpse}
	a.refold = sync.OnceValue(func() (err error) {
		a.Change, a.history, err = v.e.store.Refold(glimpse.Key, glimpse.Tip)
		return err
	})
	return a
}

// void reports whether the Change has given up, and so covers nothing.
func (a *audit) void() bool {
	return a.glimpse.Status == change.Terminated || a.glimpse.Status == change.Escalated || a.glimpse.Visit.Abandoned
}

func (a *audit) reported() bool { return a.named || a.v.opts.Change == "" && !a.void() }

func (a *audit) summary() VerifiedChange {
	state := a.glimpse.State
	return VerifiedChange{
		Change: state.Name, Workflow: state.Workflow, Track: nullable(state.Track), State: state.Status, Step: state.Step,
		OK: len(a.findings) == 0, Results: orEmpty(a.results),
	}
}

func (a *audit) block(step string, blocker *Blocker, paths ...string) {
	a.findings = append(a.findings, Unmet{Blocker: *blocker, Change: a.glimpse.Name, Step: step, Paths: firstPaths(paths)})
}

func firstPaths(paths []string) []string { return paths[:min(len(paths), 10)] }

func (a *audit) command(verb string) string {
	return "git tenon " + verb + " " + text.Shell(a.glimpse.Name)
}

// snapshot reads what a mark names. Most marks of a Change name its latest
// snapshot, which is large and has been read already.
func (a *audit) snapshot(mark change.Mark) (*delta.Snapshot, error) {
	if mark.Snapshot == a.glimpse.Seen.Snapshot {
		return a.glimpse.Work, nil
	}
	return a.v.e.store.Snapshot(mark)
}

// startAgain is the way on from a past that cannot be mended.
func (a *audit) startAgain() string {
	hint := "put the work through a new Change: git tenon init <change> --adopt"
	if a.glimpse.IsActive() {
		return "end this Change with " + a.command("task terminate") + " --yes, and " + hint
	}
	return "reopen this Change and terminate it, and " + hint
}

// replay refolds the Change, and judges each visit on its way again.
func (a *audit) replay(all []*audit) (err error) {
	v := a.v
	if a.void() {
		a.block("", guard.Block("covers-nothing", "%s was given up, so it covers no work", a.glimpse.Name).
			WithHint("put the work through a new Change: git tenon init <change> --adopt"))
		return nil
	}
	if err := v.requireOneHistory(a.glimpse.State); err != nil {
		return err
	}
	if err = a.refold(); fault.Is(err, store.CodeDamaged) {
		a.block("", guard.Block(store.CodeDamaged, "%s", err).WithHint("state that git tenon did not write counts for nothing; see git tenon fsck"))
		return nil
	} else if err != nil {
		return err
	}
	if err := a.checkPlan(); err != nil {
		return err
	}
	a.foreignPlan = len(a.findings) > 0

	a.trail, a.previous, a.records = delta.NewTrail(), &store.Record{}, map[string]*store.Record{}
	if a.end = a.reach(all); a.IsActive() && a.branchTip != "" && a.branchTip == a.anchor() {
		a.end = a.branchTip
	}
	way, err := a.way()
	if err != nil {
		return err
	}
	for i, closed := range way {
		if err := a.judgeClosed(closed, way[i+1:]); err != nil {
			return err
		}
	}
	if a.IsActive() {
		return a.judgeOpen(all)
	}
	return nil
}

// way lists the events that closed the visits which led to where the Change is.
// Those that were undone, or lost a merge, are in the history and not among them.
func (a *audit) way() ([]store.Folded, error) {
	var way []store.Folded
	now := a.State
	for _, folded := range slices.Backward(a.history) {
		then := folded.After
		if then.Visit.ID != now.Visit.ID || then.Status != now.Status || then.Step != now.Step ||
			then.LastRecord != now.LastRecord || then.Final.Snapshot != now.Final.Snapshot {
			continue
		}
		switch folded.Payload.(type) {
		case *change.Init:
			slices.Reverse(way)
			return way, nil
		case *change.Transition, *change.Terminate:
			way, now = append(way, folded), folded.Before.State
		case *change.Reopen:
			now = folded.Before.State
		}
	}
	return nil, cannotVerify("no line of events leads to where %s stands", a.Name).WithHint("git tenon fsck")
}

// checkPlan accepts the Plan that the base's tip gives, and those that its policy lists.
func (a *audit) checkPlan() error {
	rules, name := a.v.rules, a.Workflow
	if a.v.coverOnly {
		return nil
	}
	if a.Track != "" {
		name += ":" + a.Track
	}
	if !rules.Allows(a.Plan) {
		a.block("", guard.Block("workflow-not-allowed", "%s follows %s, and the policy allows only %s", a.Name, name, text.List(rules.Workflows, 10)).
			WithHint("%s --workflow <workflow>", a.startAgain()))
		return nil
	}
	if slices.Contains(rules.Plans, a.Fingerprint) {
		return nil
	}
	why := "the base's Workflow gives another"
	found, err := workflow.Library{Project: a.v.e.repo.ContentOf(a.v.base)}.Find(a.Workflow)
	var track *workflow.Track
	if err == nil {
		track, err = found.Track(a.Track)
	}
	switch {
	case err == nil && track.Plan.Fingerprint() == a.Fingerprint:
		return nil
	case err != nil && explainOurs(err) == nil:
		return err
	case err != nil:
		why = "the base has no such valid Workflow"
	}
	a.block("", guard.Block("plan-not-allowed", "%s follows a Plan of %s that the policy does not list, and %s", a.Name, name, why).
		WithHint("read it with %s; to accept it, add this line under policy.plans in the base's .tenon/config.yaml: - %s", a.command("workflow plan"), a.Fingerprint))
	return nil
}

// judgeOpen judges the open visit at the end of the Change's work.
func (a *audit) judgeOpen(all []*audit) error {
	// The parent of a stacked Change is beneath it, wherever a rebase has put them.
	var beneath []gitstate.ID
	for _, parent := range all {
		if parent != a && !parent.absent && parent.end != "" && parent.Branch == a.Base && a.Base != a.Branch {
			beneath = append(beneath, parent.end)
		}
	}
	visit, err := a.visitAt(a.Change, a.Seen, a.end, beneath)
	if err != nil {
		return err
	}
	if err := visit.follow(delta.Outcome{}); err != nil || a.v.coverOnly {
		return err
	}
	step := a.CurrentStep()
	if !a.v.opts.InProgress && a.v.rules.MayMergeIn(a.Plan, step) {
		return visit.judgeWaysOn()
	}
	if !a.v.opts.InProgress {
		until := cmp.Or(a.Plan.Step(a.v.rules.MergeFrom), &a.Plan.Steps[slices.IndexFunc(a.Plan.Steps, func(s workflow.Step) bool { return a.Plan.IsFinal(&s) })])
		a.block(step.ID, guard.Block("not-finished", "%s is in step %s, and may be merged from step %s on", a.Name, step.ID, until.ID).
			WithHint("go on with it (%s says how), then publish that: git tenon sync", a.command("status")))
	}
	return visit.judgeSoFar()
}
