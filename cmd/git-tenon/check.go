package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/change"
)

func checkCommand() command {
	return command{
		name: "check", args: "[<change>]", summary: "Say whether the step could be left now",
		about:   "It covers the step and its forward edges, gate included, and exits 2 if anything\nblocks. It runs command guards and remembers their passes, but records no event.",
		example: "check --event verify-fail",
		setup: func(flags *pflag.FlagSet) action {
			event := flags.String("event", "", "judge the edge with this `event` instead")
			return reporting(func(c *call, e *engine.Engine) (engine.Checked, error) { return e.Check(c.change, *event) }, showChecked)
		},
	}
}

func showChecked(c *call, checked engine.Checked) {
	switch p := c.out; {
	case checked.State != change.Active:
		p.line("%s Nothing blocks %s, as it is %s.", p.green("✓"), checked.Change, checked.State)
	case checked.OK:
		p.line("%s Nothing blocks %s in step %s.", p.green("✓"), checked.Change, checked.Step)
		p.next(checked.Next)
	default:
		p.line("%s cannot leave step %s yet:", checked.Change, checked.Step)
		p.blockers(checked.Blockers)
	}
}
