package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/hooks"
)

func initCommand() command {
	return command{
		name: "init", args: "<change>", summary: "Start a Change",
		about: "The Workflow is frozen into the Change's Plan now; later edits to its file do not\n" +
			"affect the Change. Without --workflow it is default, whose Track is chosen by\n" +
			"--title, or is lite.",
		example: `init fix-login --title "Fix the login redirect" --branch fix-login`,
		setup: func(flags *pflag.FlagSet) action {
			var opts engine.StartOptions
			flags.StringVar(&opts.Workflow, "workflow", "", "the `workflow` to follow")
			flags.StringVar(&opts.Track, "track", "", "the Workflow's `track`, or <workflow>:<track>")
			flags.StringVar(&opts.Title, "title", "", "a line of `text` that says what the work is")
			flags.StringVar(&opts.Base, "base", "", "the `ref` that the work is meant for (default: the default branch)")
			flags.StringVar(&opts.Branch, "branch", "", "switch to this `branch`, creating it from the base")
			flags.StringVar(&opts.Worktree, "worktree", "", "work in a new worktree in this `folder`")
			flags.BoolVar(&opts.Adopt, "adopt", false, "make the branch's existing commits the first step's work")
			journalInitFlags(flags, &opts.Journal)
			return reporting(func(c *call, e *engine.Engine) (*engine.Started, error) {
				opts.Name = c.args[0]
				c.msg.notices(e.Library().Notice())
				return e.Start(opts)
			}, showStarted)
		},
	}
}

func showStarted(c *call, started *engine.Started) {
	c.msg.notices(started.Notices...)
	if report, err := hooks.Inspect(c.engine.Repo()); err == nil && !report.OK() {
		c.msg.notices("no hook checks your commits and pushes yet: git tenon install")
	}
	p := c.out
	p.line("Started %s on branch %s, following %s. It is in step %s.",
		p.bold(started.Change), started.Branch, planName(started.Workflow, started.Track), p.bold(started.Step.ID))
	p.step(started.Step)
	p.next(started.Next)
}
