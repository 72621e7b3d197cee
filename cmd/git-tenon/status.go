package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/hooks"
)

func statusCommand() command {
	return command{
		name: "status", args: "[<change>]", summary: "Show where a Change stands, what blocks it and what to type next",
		about:   "It judges what is committed, starts none of the project's commands, and exits 0\nwhatever blocks.",
		example: "status",
		setup:   noFlags(reporting(status, showStatus)),
	}
}

func status(c *call, e *engine.Engine) (*engine.Status, error) {
	c.msg.notices(e.Library().Notice())
	status, err := e.Status(c.change)
	if err != nil {
		return nil, err
	}
	report, err := hooks.Inspect(e.Repo())
	if err == nil && report.Lapsed() {
		status.Notices = append(status.Notices, "a git tenon hook no longer runs here; git tenon doctor says why")
	}
	return status, nil
}

// mostFiles is how many files a report shows beside other things.
const mostFiles = 20

func showStatus(c *call, status *engine.Status) {
	p := c.out
	p.line("%s  %s", p.bold(status.Change), p.dim(fmt.Sprintf("%s · branch %s · %s", planName(status.Workflow, status.Track), status.Branch, status.State)))
	if status.Title != "" {
		p.line("%s", text.Cut(status.Title, 200))
	}
	p.line("")
	for _, step := range status.Steps {
		p.checklistLine(step, status.Step)
	}
	if status.State == change.Active {
		p.openVisit(status)
	}
	if len(status.Fields)+len(status.Dependencies) > 0 {
		p.heading("Fields")
		var rows [][]string
		for _, field := range slices.Sorted(maps.Keys(status.Fields)) {
			rows = append(rows, []string{field, text.Cut(status.Fields[field], 100)})
		}
		if len(status.Dependencies) > 0 {
			rows = append(rows, []string{"depends on", strings.Join(status.Dependencies, ", ")})
		}
		p.table("  ", rows)
	}
	if len(status.Blockers) > 0 {
		p.heading("Blocked by")
		p.blockers(status.Blockers)
	}
	p.line("")
	p.notices(status.Notices...)
	p.ended(status.Summary)
	p.next(status.Next)
	for _, other := range status.Alternatives {
		p.line("%s", p.dim(fmt.Sprintf("  or, to %s: %s", other.To, other.Command)))
	}
}

func (p *printer) checklistLine(step engine.StepState, current engine.StepSummary) {
	var details []string
	if !strings.EqualFold(step.Label, step.ID) {
		details = append(details, step.Label)
	}
	if step.Gate == workflow.GateReview {
		details = append(details, "review")
	}
	mark, id := p.dim("[ ]"), p.format("%s", step.ID)
	switch step.State {
	case "done":
		mark = p.green("[x]")
	case "current":
		mark, id = p.yellow("[>]"), p.bold(step.ID)
		if current.MaxRounds > 0 {
			details = append(details, fmt.Sprintf("round %d of %d", current.Round, current.MaxRounds))
		}
	}
	if len(details) == 0 {
		p.line("  %s %s", mark, id)
		return
	}
	p.line("  %s %s  %s", mark, id, p.dim("("+strings.Join(details, ", ")+")"))
}

func (p *printer) openVisit(status *engine.Status) {
	if status.Step.Prompt != "" {
		p.heading("To do in " + status.Step.ID)
		p.block("  ", status.Step.Prompt)
	}
	p.skills(status.Skills)
	p.journalStatus(status.Journal)
	p.queueStatus(status.Queue)
	if len(status.Inputs) > 0 {
		p.heading("Inputs")
		p.inputs(status.Inputs[:min(len(status.Inputs), mostFiles)])
	}
	if len(status.Files) > 0 {
		p.heading("Files of this step")
		p.files(status.Files, mostFiles)
	}
}
