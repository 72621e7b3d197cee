package workflow

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"git-tenon/engine/text"
)

// traits sums up, in a few words each, what sets a step apart.
func (p *Plan) traits(step *Step) []string {
	var traits []string
	if step.Gate == GateReview {
		traits = append(traits, "review")
	}
	if step.MaxRounds > 0 {
		traits = append(traits, text.Count(step.MaxRounds, "round"))
	}
	if step.Test != "" {
		traits = append(traits, "test: "+step.Test)
	}
	if p.IsFinal(step) {
		traits = append(traits, "final")
	}
	return traits
}

// Text draws the Plan for a terminal, marking the step current if there is one.
func (p *Plan) Text(current string) string {
	lines := []string{ref(p.Workflow, p.Track)}
	for i := range p.Steps {
		step := &p.Steps[i]
		line := "○ " + step.ID
		if step.ID == current {
			line = "● " + step.ID
		}
		if !strings.EqualFold(step.Label, step.ID) {
			line += " (" + step.Label + ")"
		}
		if traits := p.traits(step); len(traits) > 0 {
			line += "  [" + strings.Join(traits, ", ") + "]"
		}
		if step.ID == current {
			line += "  (current)"
		}
		lines = append(lines, line)
		for j, edge := range step.Transitions {
			branch, arrow := "├─", "→"
			if j == len(step.Transitions)-1 {
				branch = "└─"
			}
			if p.IsReturn(step, edge) {
				arrow = "↩"
			}
			lines = append(lines, fmt.Sprintf("  %s %s %s %s", branch, edge.Event, arrow, edge.To))
		}
	}
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

// Mermaid draws the Plan as a Mermaid flowchart. Nodes are numbered, since an id
// such as "end" is a keyword there.
func (p *Plan) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart TD\n")
	for i := range p.Steps {
		step, shape := &p.Steps[i], `["%s"]`
		if step.Gate == GateReview {
			shape = `{{"%s"}}`
		} else if p.IsFinal(step) {
			shape = `(["%s"])`
		}
		fmt.Fprintf(&out, "  s%d"+shape+"\n", i, mermaidText(step.Label))
	}
	for i := range p.Steps {
		for _, edge := range p.Steps[i].Transitions {
			arrow := "-.->"
			if p.IsForward(&p.Steps[i], edge) {
				arrow = "-->"
			}
			fmt.Fprintf(&out, "  s%d %s|\"%s\"| s%d\n", i, arrow, mermaidText(edge.Event), p.Index(edge.To))
		}
	}
	return out.String()
}

// mermaidText writes punctuation as entity codes, which Mermaid shows and never obeys.
func mermaidText(s string) string {
	var out strings.Builder
	for _, r := range text.Line(s) {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || slices.Contains([]rune{' ', '-', '.', ','}, r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
