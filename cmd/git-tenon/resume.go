package main

import (
	"time"

	"github.com/spf13/pflag"

	"git-tenon/engine"
)

func resumeCommand() command {
	return command{
		name: "resume", args: "[<change>]", summary: "Say in a few lines where the work stands, and restore the Journal's folder",
		about:   "With --run, that goes to the command in git config tenon.agent, with the step's role\nand prompt.",
		example: "resume fix-login",
		setup: func(flags *pflag.FlagSet) action {
			handOver := flags.Bool("run", false, "hand the work to your agent")
			timeout := flags.Duration("timeout", time.Hour, "the `time` that the agent has")
			return reporting(func(c *call, e *engine.Engine) (*engine.Resumed, error) {
				resumed, err := e.Resume(c.change)
				if err == nil && *handOver {
					output := c.out
					if c.json {
						output = c.msg
					}
					err = e.HandOver(resumed, *timeout, new(runView).watch(output))
				}
				return resumed, err
			}, func(c *call, resumed *engine.Resumed) {
				if !*handOver {
					c.out.block("", resumed.Text)
				}
			})
		},
	}
}
