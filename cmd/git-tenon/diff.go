package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
)

func diffCommand() command {
	return command{
		name: "diff", args: "[<change>]", summary: "Show the Change's own committed work, without the base's",
		example: "diff --step build",
		setup: func(flags *pflag.FlagSet) action {
			step := flags.String("step", "", "show only what the visits of this `step` did")
			return reporting(func(c *call, e *engine.Engine) (engine.Patch, error) { return e.Diff(c.change, *step) },
				func(c *call, patch engine.Patch) { c.out.patch(patch.Diff) })
		},
	}
}
