package main

import (
	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/text"
)

func advanceCommand() command {
	return command{
		name: "advance", args: "[<change>]", summary: "Leave the step by its single forward edge",
		example: "advance",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Moved, error) { return e.Advance(c.change) }, showMoved)),
	}
}

func transitionCommand() command {
	return command{
		name: "transition", args: "[<change>] <event>", summary: "Leave the step by the edge with this event",
		example: "transition verify-fail",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Moved, error) {
			return e.Transition(c.change, c.args[0])
		}, showMoved)),
	}
}

func showMoved(c *call, moved *engine.Moved) {
	p := c.out
	if moved.State == change.Active {
		p.line("%s left %s with %s, and is in step %s.", moved.Change, moved.From, text.Count(len(moved.Files), "file"), p.bold(moved.Step.ID))
		p.step(moved.Step)
	} else {
		p.line("%s left %s with %s, and is %s.", moved.Change, moved.From, text.Count(len(moved.Files), "file"), p.bold(string(moved.State)))
	}
	p.notices(moved.Notices...)
	p.ended(moved.Summary)
	p.next(moved.Next)
}

// ended says what becomes of a Change's work, if it has ended.
func (p *printer) ended(summary engine.Summary) {
	switch name := text.Shell(summary.Change); summary.State {
	case change.Finished:
		p.line("Push or merge its work as usual. To work on it again: git tenon task reopen %s", name)
	case change.Escalated:
		p.line("Its commits stay on branch %s, for a new Change to adopt.", summary.Branch)
	case change.Terminated:
		p.line("To work on it again: git tenon task reopen %s", name)
	}
}
