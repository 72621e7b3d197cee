package agent

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"git-tenon/engine"
)

func TestBriefingKeepsItsBudget(t *testing.T) {
	for _, word := range []string{"short", strings.Repeat("word ", 16), strings.Repeat("规格", 5000)} {
		status := &engine.Status{
			Summary:  engine.Summary{Change: word, Step: engine.StepSummary{ID: word, Gate: "review", Prompt: strings.Repeat(word, 200)}},
			Skills:   slices.Repeat([]engine.SkillState{{ID: word}}, 500),
			Inputs:   slices.Repeat([]engine.Input{{Path: word}}, 500),
			Blockers: slices.Repeat([]engine.Blocker{{Message: word}}, 500),
			Next:     slices.Repeat([]string{word}, 500),
		}
		if told := describe(status); len(told) > 2000 || !utf8.ValidString(told) || strings.Count(told, " more") != 4 {
			t.Errorf("%d bytes:\n%s", len(told), told)
		}
	}
}
