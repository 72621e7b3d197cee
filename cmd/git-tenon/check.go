package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
)

func checkCommand() command {
	return command{
		name: "check", args: "[<change>]", summary: "Say whether the step could be left now",
		about:   "It covers the step and its forward edges, gate included, and exits 2 if anything\nblocks. It runs command guards and remembers their passes, but records no event.",
		example: "check --event verify-fail",
		setup: func(flags *pflag.FlagSet) action {
			event := flags.String("event", "", "judge the edge with this `event` instead")
			return reporting(func(c *call, e *engine.Engine) (engine.Verdict, error) { return e.Check(c.change, *event) }, showVerdict)
		},
	}
}

func showVerdict(c *call, verdict engine.Verdict) {
	p := c.out
	if verdict.OK {
		p.line("%s Nothing blocks %s in step %s.", p.green("✓"), verdict.Change, verdict.Step)
		return
	}
	p.line("%s cannot leave step %s yet:", verdict.Change, verdict.Step)
	p.blockers(verdict.Blockers)
}
