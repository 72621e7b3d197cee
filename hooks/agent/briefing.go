package agent

import (
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

// briefing tells a new session where the Change stands.
func (h *hook) briefing() (told string, err error) {
	err = h.inCwd(func(e *engine.Engine) error {
		if held, err := e.InChange(); !held {
			return err
		}
		status, err := e.Status("")
		if err == nil {
			told = describe(status)
		}
		return err
	})
	return told, err
}

// describe keeps under 800 tokens. Each part has a budget in bytes, which track
// tokens across scripts better than characters do; together they are under 2,000.
func describe(status *engine.Status) string {
	var skills, inputs, blockers []string
	for _, skill := range status.Skills {
		skills = append(skills, fmt.Sprintf("%s (%s, %s)", skill.ID, skill.Kind, skill.State))
	}
	for _, input := range status.Inputs {
		if !input.Read {
			inputs = append(inputs, text.Path(input.Path))
		}
	}
	for _, blocker := range status.Blockers {
		blockers = append(blockers, blocker.Message)
	}
	parts := []string{
		fmt.Sprintf("git tenon: Change %s is in step %s (gate: %s).", text.CutBytes(status.Change, 60), text.CutBytes(status.Step.ID, 40), status.Step.Gate),
		text.CutBytes(text.Block(status.Step.Prompt), 650),
		list("Skills", skills, 200), list("Inputs to read", inputs, 220), list("Blockers", blockers, 400), list("Next", status.Next, 160),
		"git tenon status has all of this in full. Only a person approves a review or trusts a command.",
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// list shows as many items as fit, and counts the rest.
func list(title string, items []string, budget int) string {
	if len(items) == 0 {
		return ""
	}
	out := title + ":"
	for i, item := range items {
		line := "\n- " + text.CutBytes(text.Line(item), min(budget-len(title)-4, 160))
		if len(out)+len(line) > budget {
			return fmt.Sprintf("%s\n- and %d more", out, len(items)-i)
		}
		out += line
	}
	return out
}
