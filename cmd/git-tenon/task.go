package main

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

func taskCommands() []command {
	return []command{{
		name: "task finish", args: "[<change>]", summary: "End a Change in its final step, under that step's guards and gate",
		example: "task finish",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Moved, error) { return e.Finish(c.change) }, showMoved)),
	}, {
		name: "task terminate", args: "[<change>]", summary: "Give a Change up; its branch and commits stay",
		example: `task terminate --yes --reason "Superseded by new-login"`,
		setup:   terminate,
	}, {
		name: "task reopen", args: "<change>", summary: "Take an ended Change back to work",
		about: "A finished Change goes back to the last return target on its way, or else to its last\n" +
			"working step. A terminated or escalated one goes on where it stopped.",
		example: "task reopen fix-login",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Summary, error) { return e.Reopen(c.args[0]) },
			func(c *call, reopened engine.Summary) {
				c.out.line("Reopened %s in step %s, on branch %s.", reopened.Change, c.out.bold(reopened.Step.ID), reopened.Branch)
				c.out.next([]string{"git tenon status " + text.Shell(reopened.Change)})
			})),
	}, {
		name: "task adopt", args: "[<change>] [<range>]", summary: "Make existing commits this step's work",
		about: "Without a range, it takes the commits that no Change covers, or whose owner is unknown.\n" +
			"A range also settles that the other commits in doubt are not this Change's.",
		example: "task adopt main..HEAD",
		setup:   noFlags(reporting(adopt, showAdopted)),
	}, {
		name: "task add-dep", args: "[<change>] <other>", summary: "Wait for another Change, where a step has dependencies-ended",
		example: "task add-dep new-schema",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Dependencies, error) {
			return e.AddDependency(c.change, c.args[0])
		}, showDependencies)),
	}, {
		name: "task remove-dep", args: "[<change>] <other>", summary: "Stop waiting for another Change",
		example: "task remove-dep new-schema",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Dependencies, error) {
			return e.RemoveDependency(c.change, c.args[0])
		}, showDependencies)),
	}}
}

func terminate(flags *pflag.FlagSet) action {
	yes := flags.BoolP("yes", "y", false, "confirm it")
	reason := flags.String("reason", "", "`text` that says why")
	return reporting(func(c *call, e *engine.Engine) (*engine.Moved, error) {
		if !*yes {
			return nil, fault.New("usage", "terminating ends the Change without its guards and gates, so it must be confirmed").
				WithHint("run it again with --yes")
		}
		return e.Terminate(c.change, *reason)
	}, func(c *call, ended *engine.Moved) {
		c.out.line("Terminated %s in step %s.", c.out.bold(ended.Change), ended.Step.ID)
		c.out.notices(ended.Notices...)
		c.out.ended(ended.Summary)
	})
}

func adopt(c *call, e *engine.Engine) (*engine.Adopted, error) {
	if word := c.arg(0); c.change == "" && word != "" && e.Exists(word) {
		return e.Adopt(word, "")
	}
	return e.Adopt(c.change, c.arg(0))
}

func showAdopted(c *call, adopted *engine.Adopted) {
	c.out.line("Step %s of %s adopted %s.", adopted.Step.ID, c.out.bold(adopted.Change), text.Count(len(adopted.Commits), "commit"))
}

func showDependencies(c *call, list engine.Dependencies) {
	c.out.line("%s depends on %s.", c.out.bold(list.Change), cmp.Or(strings.Join(list.Dependencies, ", "), "nothing"))
}
