package main

import (
	"cmp"
	"slices"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/hooks"
	"git-tenon/hooks/install"
)

// installed is the hooks after install, which has failed unless all of them run.
type installed struct {
	OK bool `json:"ok"`
	install.Report
	engine.Publishing
}

func (i installed) Exit() fault.Exit {
	if i.OK {
		return 0
	}
	return fault.Failed
}

func installCommands() []command {
	return []command{{
		name: "install", summary: "Put in the git hooks",
		about: "A hook that is already there keeps running. core.hooksPath is never changed: where it\n" +
			"names a tracked or shared folder, install prints the line to add.",
		example: "install",
		setup: func(flags *pflag.FlagSet) action {
			var opts install.Options
			flags.BoolVar(&opts.Shared, "shared", false, "write into core.hooksPath even if it is tracked or serves other repositories")
			publish := flags.Bool("publish", false, "publish a branch's Change with each git push, and receive state with each git fetch")
			return reporting(func(c *call, e *engine.Engine) (installed, error) {
				report, err := hooks.Install(e, opts)
				if err != nil {
					return installed{}, err
				}
				publishing, err := c.choosePublishing(e, *publish, flags.Changed("publish"))
				if err == nil {
					c.offerManPage()
				}
				return installed{OK: report.OK(), Report: report, Publishing: publishing}, err
			}, showInstalled)
		},
	}, {
		name: "uninstall", summary: "Take the git hooks out again, and stop publishing; Changes stay", example: "uninstall",
		setup: noFlags(reporting(func(_ *call, e *engine.Engine) (install.Report, error) {
			report, err := hooks.Uninstall(e)
			return report, cmp.Or(err, e.StopPublishing())
		}, func(c *call, report install.Report) { c.out.hooks(report.Hooks, install.Removed, install.Missing) })),
	}}
}

// choosePublishing does as the flag says or, without it, offers publishing to a person.
func (c *call) choosePublishing(e *engine.Engine, publish, given bool) (engine.Publishing, error) {
	now, err := e.Publishing()
	if err != nil {
		return now, err
	}
	if !given && !now.Publish && len(now.Remotes) > 0 && c.attended() && !c.json && !e.Repo().Bare {
		publish = c.agrees("Publish a branch's Change with each git push, and receive your team's with each git fetch?")
	}
	switch {
	case publish:
		now.Publish, err = true, e.StartPublishing()
	case given:
		now.Publish, err = false, e.StopPublishing()
	}
	return now, err
}

func showInstalled(c *call, done installed) {
	c.out.hooks(done.Hooks)
	switch {
	case !done.Publish:
	case len(done.Remotes) == 0:
		c.out.finding(true, "publishing", "with each git push", "to receive with git fetch too, run this again once there is a remote")
	default:
		c.out.finding(true, "publishing", "with each git push, and receiving with each git fetch", "")
	}
}

// hooks lists hooks, marking as good those that run or are in one of the wanted states.
func (p *printer) hooks(list []install.Hook, wanted ...install.State) {
	for _, hook := range list {
		p.finding(hook.OK() || slices.Contains(wanted, hook.State), hook.Name, cmp.Or(hook.Detail, string(hook.State)), hook.Hint)
	}
}

func (p *printer) finding(ok bool, name, detail, hint string) {
	mark := p.red("✗")
	if ok {
		mark = p.green("✓")
	}
	p.line("%s %-17s %s", mark, name, detail)
	p.block("    ", hint)
}
