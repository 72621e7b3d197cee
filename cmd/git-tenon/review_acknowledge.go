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
		example: "review acknowledge fix-login --sync",
		setup: func(flags *pflag.FlagSet) action {
			opts := reviewFlags(flags, true)
			sync := flags.Bool("sync", false, "fetch the Change and its branch first, and publish the approval")
			remote := flags.String("remote", "", "the `remote` for --sync, which it implies")
			return reporting(func(c *call, e *engine.Engine) (*engine.Reviewed, error) {
				if *sync || *remote != "" {
					return e.AcknowledgeAndSync(opts(c), *remote)
				}
				return e.Acknowledge(opts(c))
			}, showReviewed("Approved"))
		},
	}
}
