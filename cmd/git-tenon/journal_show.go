package main

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/journal"
	"git-tenon/engine/text"
)

func showJournal(c *call, view *engine.JournalView) {
	p := c.out
	p.line("%s  %s", p.bold(view.Change), p.dim(dotted(planName(view.Workflow, view.Track), view.Severity, view.Issue, string(view.State), "step "+view.Step.ID)))
	if view.Title != "" {
		p.line("%s", text.Cut(view.Title, 200))
	}
	p.line("%s", p.dim(cmp.Or(view.Folder, "It has no folder; git tenon journal open makes one.")))

	var timeline, stories, gates [][]string
	for _, milestone := range view.Milestones {
		timeline = append(timeline, []string{milestone.Name, localTime(milestone.Time), milestone.Note})
	}
	if view.Resolution != nil {
		timeline = append(timeline, []string{"time to resolution", journal.Duration(*view.Resolution)})
	}
	for _, story := range view.Stories {
		stories = append(stories, []string{story.Key, story.Status, text.Cut(story.Title, 80), story.Assignee})
	}
	for _, gate := range view.Gates {
		gates = append(gates, []string{localTime(gate.Timestamp), gate.GateID, gate.Result, cmp.Or(strings.Join(gate.Details.Unmet, "; "), gate.Details.Event)})
	}
	p.titledTable("Timeline", timeline)
	if view.RootCause != "" {
		p.heading("Root cause")
		p.block("  ", view.RootCause)
	}
	p.titledTable("Stories", stories)
	if len(view.Blockers) > 0 {
		p.heading("Open blockers")
		p.openBlockers(view.Blockers, len(view.Blockers))
	}
	p.entries("Decisions", view.Decisions)
	p.entries("Learnings", view.Learnings)
	p.entries("Comments", view.Comments)
	p.entries("Status updates", view.Updates)
	p.titledTable("Gates", gates)
	if view.Queued > 0 && view.Issue != "" {
		p.line("\nJira has not been told of %s: %s", text.Count(view.Queued, "item"), p.cyan("git tenon journal sync "+text.Shell(view.Change)))
	}
}

func dotted(details ...string) string {
	return strings.Join(slices.DeleteFunc(details, func(s string) bool { return s == "" }), " · ")
}

func (p *printer) titledTable(title string, rows [][]string) {
	if len(rows) > 0 {
		p.heading(title)
		p.table("  ", rows)
	}
}

func (p *printer) entries(title string, entries []*journal.Entry) {
	if len(entries) > 0 {
		p.heading(title)
	}
	for _, entry := range entries {
		p.line("  %s", p.dim(dotted(localTime(entry.Time), entry.By(), entry.Story, entry.Type, entry.Status)))
		p.block("    ", entry.Text)
		if entry.Rationale != "" {
			p.block("    ", "Rationale: "+entry.Rationale)
		}
		if entry.Impact != "" {
			p.block("    ", "Impact: "+entry.Impact)
		}
	}
}
