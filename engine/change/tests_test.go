package change

import (
	"strings"
	"testing"

	"git-tenon/engine/workflow"
)

func TestTestedKeepsOneRunEachAndRefusesNonsense(t *testing.T) {
	plan := &workflow.Plan{Steps: []workflow.Step{{ID: "build", Tests: []workflow.StepTest{{ID: "size"}}}}}
	first, second := strings.Repeat("1", 40), strings.Repeat("2", 64)
	state := &State{ID: "id", Progress: Progress{Status: Active}}
	for _, c := range []struct {
		run Tested
		ok  bool
	}{
		{Tested{Name: "size", Content: first, Result: first}, true},
		{Tested{Name: "size", StepTest: true, Content: first, Result: first}, true},
		{Tested{Name: "size", Content: second, Result: second}, true},
		{Tested{Name: "other", StepTest: true, Content: first, Result: first}, false},
		{Tested{Name: strings.Repeat("x", 65), Content: first, Result: first}, false},
		{Tested{Name: "size", Content: "HEAD", Result: first}, false},
		{Tested{Name: "size", Content: first}, false},
	} {
		if err := state.Apply(plan, Event{Payload: &c.run}); (err == nil) != c.ok {
			t.Errorf("%+v: %v", c.run, err)
		}
	}
	if runs := state.Tests; len(runs.Suites) != 1 || runs.Suites["size"].Content != second || runs.Steps["size"].Content != first {
		t.Errorf("the state holds %+v", runs)
	}
}
