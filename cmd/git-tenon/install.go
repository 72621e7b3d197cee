package main

import (
	"cmp"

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
			return reporting(func(_ *call, e *engine.Engine) (installed, error) {
				report, err := hooks.Install(e, opts)
				return installed{OK: report.OK(), Report: report}, err
			}, func(c *call, done installed) { c.out.hooks(done.Hooks) })
		},
	}, {
		name: "uninstall", summary: "Take the git hooks out again; Changes stay", example: "uninstall",
		setup: noFlags(reporting(func(_ *call, e *engine.Engine) (install.Report, error) { return hooks.Uninstall(e) },
			func(c *call, report install.Report) { c.out.hooks(report.Hooks) })),
	}}
}

func (p *printer) hooks(list []install.Hook) {
	for _, hook := range list {
		p.finding(hook.OK() || hook.State == install.Removed, hook.Name, cmp.Or(hook.Detail, string(hook.State)), hook.Hint)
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
