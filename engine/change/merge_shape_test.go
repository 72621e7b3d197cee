package change

import (
	"maps"
	"slices"
	"testing"

	"git-tenon/engine/text"
)

func joinStates(ours, theirs State, bases ...State) (*State, []string) {
	d := Divergence{Ours: Line{State: &ours}, Theirs: Line{State: &theirs}, Bases: each(bases, func(s State) *State { return &s })}
	merged, conflicts := d.Join(nil, Theirs, recorded("merged"))
	return merged, each(conflicts, func(c Conflict) string { return c.What })
}

func TestJoinMapsKeyByKey(t *testing.T) {
	type fields = map[string]string
	merged, conflicts := joinStates(
		State{Fields: fields{"ours": "1", "alike": "1", "unlike": "1", "edited": "1"}},
		State{Fields: fields{"theirs": "1", "alike": "1", "unlike": "2", "dropped": "0"}},
		State{Fields: fields{"dropped": "0", "edited": "0"}})
	if want := (fields{"ours": "1", "theirs": "1", "alike": "1", "unlike": "2"}); !maps.Equal(merged.Fields, want) {
		t.Errorf("got %v, want %v", merged.Fields, want)
	}
	if !slices.Equal(conflicts, []string{"fields.edited", "fields.unlike"}) {
		t.Errorf("got the conflicts %v", conflicts)
	}
}

func TestJoinHonoursTags(t *testing.T) {
	state := func(tip, tree string, read ...text.RawPath) State {
		return State{Seen: Mark{Tip: tip}, Journal: Journal{Tree: tree}, Progress: Progress{Visit: Visit{Read: read}}}
	}
	merged, conflicts := joinStates(state("ours", "a", "kept", "z"), state("theirs", "b", "a", "gone", "kept"), state("base", "", "gone", "kept"))
	if merged.Seen.Tip != "ours" || merged.Journal.Tree != "merged" || len(conflicts) > 0 ||
		!slices.Equal(merged.Visit.Read, []text.RawPath{"a", "kept", "z"}) {
		t.Errorf("got %s with the conflicts %v", merged.Encode(), conflicts)
	}
}

func TestJoinNeedsAllBasesToAgree(t *testing.T) {
	if _, conflicts := joinStates(State{Title: "a"}, State{Title: "b"}, State{Title: "a"}, State{Title: "b"}); len(conflicts) != 1 {
		t.Errorf("each side kept another base's title, and the conflicts are %v", conflicts)
	}
}

func TestJoinKeepsAConcurrentFailure(t *testing.T) {
	ran := func(content, result string) State {
		runs := map[string]TestRun{"unit": {Content: content, Result: result, Failed: result == "failed"}}
		return State{Tests: Tests{Suites: runs, Steps: runs}}
	}
	for _, c := range []struct {
		ours, theirs, base State
		want               string
	}{
		{ran("a", "passed"), ran("a", "failed"), State{}, "failed"},
		{ran("a", "failed"), ran("a", "passed"), State{}, "failed"},
		{ran("b", "passed"), ran("a", "failed"), State{}, "passed"},
		{ran("a", "passed"), ran("a", "failed"), ran("a", "failed"), "passed"},
	} {
		merged, conflicts := joinStates(c.ours, c.theirs, c.base)
		if tests := merged.Tests; tests.Suites["unit"].Result != c.want || tests.Steps["unit"].Result != c.want || len(conflicts) > 0 {
			t.Errorf("%+v gave %+v and the conflicts %v", c, tests, conflicts)
		}
	}
}

func TestJoinTakesAReportWhole(t *testing.T) {
	reported := func(actor, work, findings string) (s State) {
		s.Visit.Skills.Reports = map[string]FiledReport{"security": {Stamp{Actor: actor}, Report{Work: Mark{Tip: work}, Findings: findings}}}
		return s
	}
	merged, conflicts := joinStates(reported("ann", "new", "some"), reported("bob", "old", "none"), reported("ann", "old", "some"))
	if got := merged.Visit.Skills.Reports["security"]; got.Work.Tip != "old" || got.Findings != "none" || len(conflicts) != 1 {
		t.Errorf("got %+v with the conflicts %v", got, conflicts)
	}
}
