package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
)

func acknowledgeCommand() command {
	return command{
		name: "review acknowledge", args: "[<change>]", summary: "Approve the step's work, which opens its review gate",
		about: "The approval is for this visit, one event, these field values and this work. Rewording,\n" +
			"squashing and updating from the base keep it; changing the work voids it. With a name\n" +
			"it needs no checkout. It is refused inside a coding agent.",
		example: "review acknowledge fix-login",
		setup: func(flags *pflag.FlagSet) action {
			opts := reviewFlags(flags, true)
			return reporting(func(c *call, e *engine.Engine) (*engine.Reviewed, error) { return e.Acknowledge(opts(c)) },
				showReviewed("Approved"))
		},
	}
}
