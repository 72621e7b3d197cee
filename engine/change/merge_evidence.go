package change

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"git-tenon/engine/guard"
)

// exit is a step that one side left, held against what the other did meanwhile.
type exit struct {
	*joiner
	// side is the one that is ahead.
	side          Side
	ahead, behind *State
	// used is the state on which the exit was judged.
	used *State
	by   *Transition
}

// check reports a conflict for each piece of evidence that the exit used and the
// other side changed, and gives both sides the kept side's version of it.
func (x exit) check() {
	step := x.plan.Step(x.by.From)
	edge, _ := x.used.Edge(x.plan, x.by.Event) // folding the event has checked it
	for _, spec := range slices.Concat(step.Guards, edge.Guards) {
		switch {
		case spec.Field != "":
			x.field(spec.Field)
		case spec.Type == guard.DependenciesEnded:
			x.dependencies()
		case spec.Type == guard.NotAFKQueued:
			x.queue()
		}
	}
	for _, approval := range x.used.Visit.Approvals {
		if slices.Contains(x.by.Approvals, approval.ID) {
			x.approval(approval)
		}
	}
	if x.behind.Visit.ID == x.by.Visit && x.plan.IsForward(step, edge) {
		x.reports()
	}
	if x.plan.IsForward(step, edge) && step.Test != "" {
		for _, id := range slices.Sorted(maps.Keys(x.used.Tests.Suites)) {
			x.testRun(id, func(s *State) *map[string]TestRun { return &s.Tests.Suites })
		}
	}
	for _, test := range step.Tests {
		if x.plan.IsForward(step, edge) && test.Required {
			x.testRun(test.ID, func(s *State) *map[string]TestRun { return &s.Tests.Steps })
		}
	}
}

// changed reports whether the side behind has made a part of the state other than
// it was, and other than the exit found it.
func changed[T any](x exit, part func(*State) T) bool {
	differs := func(s *State) bool { return !same(reflect.ValueOf(part(s)), reflect.ValueOf(part(x.behind))) }
	return differs(x.used) && slices.ContainsFunc(x.bases, differs)
}

func (x exit) report(what, relied, meanwhile string) {
	ours, theirs := fmt.Sprintf("left step %s (%s) %s", x.by.From, x.by.Event, relied), meanwhile
	if x.side == Theirs {
		ours, theirs = theirs, ours
	}
	x.conflict(what, ours, theirs)
}

func (x exit) field(name string) {
	if changed(x, func(s *State) string { return s.Fields[name] }) {
		x.report("fields."+name, "while it was "+cmp.Or(x.used.Fields[name], absent), cmp.Or(x.behind.Fields[name], absent))
		kept, lost := x.keptAndLost()
		copyKey(&lost.Fields, kept.Fields, name)
	}
}

func (x exit) dependencies() {
	for _, key := range slices.Sorted(maps.Keys(x.behind.Dependencies)) {
		if changed(x, func(s *State) bool { return s.Dependencies[key] != "" }) {
			x.report("dependencies."+key, "without waiting for it", "waits for "+x.behind.Dependencies[key])
			kept, lost := x.keptAndLost()
			copyKey(&lost.Dependencies, kept.Dependencies, key)
		}
	}
}

func (x exit) queue() {
	if x.behind.Queue.Queued && changed(x, func(s *State) bool { return s.Queue.Queued }) {
		x.report("queue", "while no runner had it", "queued it for a runner")
		kept, lost := x.keptAndLost()
		lost.Queue = kept.Queue
	}
}

func (x exit) approval(approval Review) {
	for _, name := range slices.Sorted(maps.Keys(approval.Fields)) {
		x.field(name)
	}
	holds := func(s *State) bool {
		return slices.ContainsFunc(s.Visit.Approvals, func(r Review) bool { return r.Actor == approval.Actor && r.Event == approval.Event })
	}
	if x.behind.Visit.ID == x.by.Visit && changed(x, holds) {
		x.report("approval by "+approval.Actor, "with it", "revoked it")
	}
}

func (x exit) reports() {
	for _, agent := range slices.Sorted(maps.Keys(x.used.Visit.Skills.Reports)) {
		if changed(x, func(s *State) Report { return s.Visit.Skills.Reports[agent].Report }) {
			x.report("report by "+agent, "with an earlier one", "replaced it")
		}
	}
}

// testRun objects where a pass that the exit had has failed on the very same content.
func (x exit) testRun(id string, runs func(*State) *map[string]TestRun) {
	used, now := (*runs(x.used))[id], (*runs(x.behind))[id]
	if !used.Failed && now.Failed && now.Content == used.Content && changed(x, func(s *State) TestRun { return (*runs(s))[id] }) {
		x.report("test "+id, "with its pass", "saw it fail on the same content")
		kept, lost := x.keptAndLost()
		copyKey(runs(lost), *runs(kept), id)
	}
}

// keepFailures lets their new failure win over our run on the same content.
// Neither knew of the other, so a pass does not answer it.
func (j *joiner) keepFailures(runs func(*State) map[string]TestRun) {
	ours := runs(j.ours.State)
	for id, theirs := range runs(j.theirs.State) {
		isNew := slices.ContainsFunc(j.bases, func(base *State) bool { return !same(reflect.ValueOf(runs(base)[id]), reflect.ValueOf(theirs)) })
		if isNew && theirs.Failed && ours[id].Content == theirs.Content {
			ours[id] = theirs
		}
	}
}
