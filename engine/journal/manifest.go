package journal

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// The headings of workflow.md under which resume looks for hand-written notes.
const (
	FocusHeading = "Current Focus"
	NextHeading  = "What's Next"
)

func manifestParts() []part {
	latest := func(kind Kind) func(*page) { return func(p *page) { p.latest(kind) } }
	return []part{
		{"scope", "Scope", (*page).scope},
		{"steps", "Steps", (*page).steps},
		{"stories", "Stories", (*page).storyTable},
		{"focus", FocusHeading, (*page).focus},
		{"next", NextHeading, (*page).next},
		{"blockers", "Blockers", (*page).blockers},
		{"timeline", "Timeline", (*page).timeline},
		{"updates", "Status Updates", latest(Update)},
		{"learnings", "Learnings", latest(Learning)},
		{"comments", "Comments", latest(Comment)},
	}
}

func (p *page) scope() {
	c := p.c
	p.fact("Change", c.Name)
	p.fact("Title", c.Title)
	p.fact("Workflow", c.Workflow)
	p.fact("Severity", c.Journal.Severity)
	p.fact("Jira", c.Journal.Issue)
	p.fact("Branch", c.Branch)
	p.fact("Status", string(c.Status))
	p.fact("Started", when(c.Started.Time))
	if !c.IsActive() {
		p.fact("Ended", when(c.Ended.Time))
	}
}

func (p *page) steps() {
	p.line("\n| # | Step | Role | Gate | Status |\n| --- | --- | --- | --- | --- |")
	current := p.c.Plan.Index(p.c.Step)
	for i, step := range p.c.Plan.Steps {
		status := "to do"
		switch {
		case i == current && p.c.IsActive():
			status = "**in progress**"
		case i == current && p.c.Status == change.Terminated:
			status = "terminated"
		case i == current, i < current && p.c.Records[step.ID] != "":
			status = "done"
		}
		p.line("| %d | %s | %s | %s | %s |", i+1, cell(step.Label), cell(step.Role), cell(GateID(&step)), status)
	}
	p.line("")
}

func (p *page) storyTable() {
	stories := on(p.stories())(p)
	if len(stories) == 0 {
		p.line("None.")
		return
	}
	p.line("\n| Story | Title | Status | Assignee |\n| --- | --- | --- | --- |")
	for _, s := range stories {
		p.WriteString("| " + cell(s.Key) + " | " + cell(s.Title) + " | " + cell(s.Status) + " | " + cell(s.Assignee) + " |\n")
	}
	p.line("")
}

func (p *page) focus() {
	if !p.c.IsActive() {
		p.line("The Change has ended.")
		return
	}
	step := p.c.CurrentStep()
	p.fact("Step", step.Label)
	p.fact("Role", step.Role)
	p.line("- **Iteration:** %d", p.past().Iteration(step.ID))
	if story := on(p.CurrentStory())(p); story != nil {
		p.fact("Story", StoryFile(story.Key))
	}
}

func (p *page) next() {
	if !p.c.IsActive() {
		p.line("Nothing.")
		return
	}
	step := p.c.CurrentStep()
	// As a quoted code block, the prompt's <placeholders> need no escaping.
	for line := range strings.Lines(text.Block(step.Prompt)) {
		p.line(">     %s", strings.TrimSuffix(line, "\n"))
	}
	p.line("")
	if step.Gate == workflow.GateReview {
		p.fact("Gate", "a person approves with `git tenon review acknowledge`")
	}
	for _, edge := range p.c.Plan.Forward(step) {
		if next := p.c.Plan.Step(edge.To); next != nil {
			p.fact("Then", next.Label)
		}
	}
}

func (p *page) timeline() {
	history := p.past()
	if len(history.Milestones) > 0 {
		p.line("\n| Milestone | Time | Note |\n| --- | --- | --- |")
		for _, name := range Milestones() {
			at, note := "", ""
			if i := slices.IndexFunc(history.Milestones, func(m Reached) bool { return m.Name == name }); i >= 0 {
				at, note = when(history.Milestones[i].Time), history.Milestones[i].Note
			}
			p.line("| %s | %s | %s |", strings.ToUpper(name[:1])+strings.ReplaceAll(name[1:], "-", " "), at, cell(note))
		}
		p.line("")
	}
	if resolution := history.Resolution(); resolution != nil {
		p.fact("Time to resolution", Duration(*resolution))
	}
	p.line("- %s: started", when(p.c.Started.Time))
	for _, gate := range last(history.Gates, p.limit) {
		why := strings.Join(gate.Details.Unmet, "; ")
		if to := gate.Details.ReturnedTo; to != "" {
			why = "back to " + to
		}
		p.line("- %s: %s %s (%s)", when(gate.Timestamp), inline(gate.GateID), gate.Result, inline(cmp.Or(why, gate.Details.Event)))
	}
}

func (p *page) latest(kind Kind) {
	entries := on(p.Latest(kind, p.limit))(p)
	if len(entries) == 0 {
		p.line("None.")
	} else if len(entries) == p.limit && entries[0].Number > 1 {
		p.line("- Earlier ones: `git tenon journal show`")
	}
	p.entries(entries)
}
