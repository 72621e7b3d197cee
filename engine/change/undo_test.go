package change

import (
	"testing"

	"git-tenon/engine/workflow"
)

func TestAStoredUndoOfAnAutomationsRunFolds(t *testing.T) {
	plan := &workflow.Plan{Steps: []workflow.Step{{ID: "build"}}}
	state := &State{}
	state.Status, state.Step = Active, "build"
	run := &Run{Chain: "notify", Status: "passed", Step: "build", Trigger: "enter"}
	undo := &Undo{Event: "1", Of: &Reversal{Applied: Applied{Event: Event{Payload: run}, Before: state.Clone(), After: state.Clone()}}}
	if err := undo.apply(fold{State: state, plan: plan}); err != nil {
		t.Error(err)
	}
	if Undoable(run) {
		t.Error("a new undo would not pass over the run")
	}
}
