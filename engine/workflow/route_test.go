package workflow

import (
	"fmt"
	"testing"
)

func TestChoose(t *testing.T) {
	workflows := []*Workflow{
		must(Library{}.Find(Default)), must(Library{}.Find("simple")),
		must(parseUnnamed("w", named("notes", "tracks:\n docs: {route: {keywords: [release note, 文档, café]}, "+oneStep+"}\n manual: {"+oneStep+"}").Data)),
	}
	for request, want := range map[string]string{
		"A simple TYPO":             "chose default:lite",
		"fix the button":            "chose default:lite",
		"fix the button layout":     "chose default:frontend",
		"fix the database":          "chose default:backend",
		"build something":           "chose default:backend",
		"":                          "chose default:backend",
		"restyle App.tsx":           "chose default:frontend",
		"调整UI颜色":                    "chose default:frontend",
		"market research, use lite": "chose default:lite",
		"a satellite market":        "chose default:pm",
		"the Release\n  Note":       "offered notes:docs",
		"更新文档内容":                    "offered notes:docs",
		"CAFÉ":                      "offered notes:docs",
		"cafés":                     "chose default:backend",
		"fix it on notes:manual":    "offered notes:manual",
	} {
		routing := Choose(request, workflows)
		got := "offered " + ref(routing.Candidates[0].Workflow, routing.Candidates[0].Track)
		if routing.Selected != nil {
			got = "chose " + ref(routing.Selected.Workflow, routing.Selected.Track)
		}
		if got != want || routing.NeedsChoice != (routing.Selected == nil) {
			t.Errorf("%q: %s, want %s", request, got, want)
		}
	}
	if got := Choose("anything", workflows[1:]); got.NeedsChoice || got.Selected != nil || len(got.Candidates) != 0 {
		t.Errorf("with no fallback: %+v", got)
	}
}

func BenchmarkParseAndRoute500Tracks(b *testing.B) {
	source := "name: many\ntracks:\n"
	for i := range 500 {
		source += fmt.Sprintf("  t%d: {route: {keywords: [word%[1]d, other%[1]d]}, steps: [{id: a, transitions: [{event: e, to: b}]}, {id: b}]}\n", i)
	}
	for b.Loop() {
		Choose("something about word250", []*Workflow{must(parseUnnamed("w", []byte(source)))})
	}
}
