package main

import (
	"fmt"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// These are the pieces that several commands print.

func (p *printer) fault(err *fault.Error) {
	first, rest, _ := strings.Cut(err.Message, "\n")
	p.line("%s %s", p.red("error:"), first)
	p.block("", rest)
	if err.Hint != "" {
		first, rest, _ := strings.Cut(err.Hint, "\n")
		p.line("%s %s", p.yellow("hint:"), first)
		p.block("", rest)
	}
}

func (p *printer) notices(notices ...string) {
	for _, notice := range notices {
		if notice != "" {
			p.line("%s %s", p.yellow("note:"), notice)
		}
	}
}

func (p *printer) heading(title string) { p.line("\n%s", p.bold(title)) }

func (p *printer) blocked(err *engine.BlockedError) {
	p.line("%s %s", p.red("git tenon:"), err)
	p.blockers(err.Blockers)
}

func (p *printer) blockers(blockers []engine.Blocker) {
	for _, blocker := range blockers {
		first, rest, _ := strings.Cut(blocker.Message, "\n")
		p.line("  %s %s %s", p.red("✗"), first, p.dim("["+blocker.Code+"]"))
		p.block("    │ ", rest)
		if blocker.Hint != "" {
			p.line("    → %s", p.cyan(blocker.Hint))
		}
	}
}

func (p *printer) next(commands []string) {
	for i, command := range commands {
		lead := "Next:"
		if i > 0 {
			lead = "then:"
		}
		p.line("%s %s", p.bold(lead), p.cyan(command))
	}
}

// files lists at most limit files, or all if that is zero.
func (p *printer) files(files []engine.Output, limit int) {
	for i, file := range files {
		if i == limit && limit > 0 {
			p.line("  %s", p.dim(fmt.Sprintf("and %d more; git tenon document status lists them", len(files)-limit)))
			return
		}
		by := styled("")
		if file.Skill != nil {
			by = p.format("  %s", p.dim("by "+*file.Skill))
		}
		p.line("  %-8s  %s%s", file.Status, text.Path(file.Path), by)
	}
}

// step introduces the step that a Change has arrived in.
func (p *printer) step(step engine.StepSummary) {
	if step.Prompt != "" {
		p.line("")
		p.block("  ", step.Prompt)
		p.line("")
	}
}

func (p *printer) patch(diff string) {
	for line := range strings.Lines(diff) {
		// A carriage return that ends a line is part of the patch, and harmless there.
		line, crlf := strings.CutSuffix(strings.TrimSuffix(line, "\n"), "\r")
		colour := ""
		switch {
		case !p.colour:
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			colour = "1"
		case strings.HasPrefix(line, "+"):
			colour = "32"
		case strings.HasPrefix(line, "-"):
			colour = "31"
		case strings.HasPrefix(line, "@@"):
			colour = "36"
		}
		if line = text.Block(line); colour != "" {
			line = "\x1b[" + colour + "m" + line + "\x1b[m"
		}
		if crlf {
			line += "\r"
		}
		p.line("%s", styled(line))
	}
}

// planName is how a Workflow and its Track are written together.
func planName(workflow string, track *string) string {
	if track == nil || *track == "" {
		return workflow
	}
	return workflow + ":" + *track
}
