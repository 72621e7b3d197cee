package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/store"
)

func listCommand() command {
	return command{
		name: "list", summary: "List the active Changes", example: "list --finished",
		setup: func(flags *pflag.FlagSet) action {
			finished := flags.Bool("finished", false, "list the ended Changes instead")
			all := flags.Bool("all", false, "list active and ended Changes")
			return reporting(func(_ *call, e *engine.Engine) ([]engine.Summary, error) {
				switch {
				case *all:
					return e.List(engine.AllChanges)
				case *finished:
					return e.List(engine.EndedChanges)
				}
				return e.List(engine.ActiveChanges)
			}, showList)
		},
	}
}

func showList(c *call, changes []engine.Summary) {
	if len(changes) == 0 {
		c.msg.line("No Changes to list. Start one with git tenon init <change>, or fetch your team's with git tenon sync.")
		return
	}
	rows := [][]string{{"CHANGE", "WORKFLOW", "STEP", "STATE", "BRANCH"}}
	for _, summary := range changes {
		rows = append(rows, []string{summary.Change, planName(summary.Workflow, summary.Track), summary.Step.ID, string(summary.State), summary.Branch})
		if summary.State == store.Unreadable {
			c.msg.notices(summary.Change + " is damaged or needs you to upgrade git-tenon; git tenon status with its name says which")
		}
	}
	c.out.table("", rows)
}
