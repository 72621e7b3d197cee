package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

func recoveryCommands() []command {
	return []command{{
		name: "task rename", args: "[<change>] <name>", summary: "Give a Change another name",
		about:   "Its id, ref and branch stay. {change} in its Workflow follows the new name.\nOf its files, only the OpenSpec folder moves.",
		example: "task rename fix-logout",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Relabelled, error) { return e.Rename(c.change, c.args[0]) },
			func(c *call, done *engine.Relabelled) {
				c.out.line("Renamed %s to %s.", done.Was, c.out.bold(done.Change))
				c.out.notices(done.Notices...)
			})),
	}, {
		name: "task bind", args: "[<change>] [<branch>]", summary: "Move a Change to another branch, by default the current one",
		about:   "A single word is a Change if there is one of that name, and otherwise a branch.",
		example: "task bind fix-login login-take-two",
		setup: noFlags(reporting(bind, func(c *call, done *engine.Relabelled) {
			c.out.line("%s is on branch %s.", c.out.bold(done.Change), done.Branch)
		})),
	}, {
		name: "undo", args: "[<change>]", summary: "Take back the last event, by adding one",
		about: "Repeated, it goes further back. Commits stay as they are, and an approval that\n" +
			"was revoked does not come back.",
		example: "undo",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Undone, error) { return e.Undo(c.change) }, showUndone)),
	}, {
		name: "fsck", summary: "Check every Change, the notes, and this clone's index and bindings",
		about:   "It exits 1 while a problem remains.",
		example: "fsck --repair",
		setup: func(flags *pflag.FlagSet) action {
			repair := flags.Bool("repair", false, "rebuild notes, branch bindings and the index")
			return reporting(func(_ *call, e *engine.Engine) (*engine.Fscked, error) { return e.Fsck(*repair) }, showFscked)
		},
	}}
}

func bind(c *call, e *engine.Engine) (*engine.Relabelled, error) {
	if word := c.arg(0); c.change == "" && word != "" && e.Exists(word) {
		return e.Bind(word, "")
	}
	return e.Bind(c.change, c.arg(0))
}

func showUndone(c *call, done *engine.Undone) {
	c.out.line("Undid: %s (%s, %s)", done.Undid.Summary, done.Undid.Actor, localTime(done.Undid.Time))
	c.out.line("%s is %s, in step %s.", c.out.bold(done.Change), done.State, done.Step.ID)
	c.out.notices(done.Notices...)
}

func showFscked(c *call, done *engine.Fscked) {
	for _, problem := range done.Problems {
		if problem.Repaired {
			c.out.line("  %s repaired: %s", c.out.green("✓"), problem.Message)
		} else {
			c.out.blockers([]engine.Blocker{{Code: problem.Code, Message: problem.Message, Hint: problem.Hint}})
		}
	}
	verdict := "all is sound"
	if !done.OK {
		verdict = "problems remain"
	}
	c.out.line("Checked %s: %s.", text.Count(done.Changes, "Change"), verdict)
}
