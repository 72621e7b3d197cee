package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

func chainCommands() []command {
	return []command{trustCommand(), runCommand(), {
		name: "chain list", summary: "List the project's Chains and your own", example: "chain list",
		setup: noFlags(reporting(func(_ *call, e *engine.Engine) ([]engine.ChainInfo, error) { return e.ListChains() }, showChains)),
	}, {
		name: "chain validate", args: "[<chain>]", summary: "Check Chains, and run nothing", example: "chain validate",
		about: "Without a name it checks every Chain, the rules and the automations.",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.ValidChains, error) { return e.ValidateChains(c.arg(0)) },
			func(c *call, valid engine.ValidChains) {
				c.out.line("%s No problems in %s.", c.out.mark(true), text.Count(len(valid.Chains), "Chain"))
			})),
	}, {
		name: "chain export", summary: "Write Chains out as commands for a coding agent's chat", example: "chain export",
		about: "Each becomes /<name> in Claude Code and $<name> in Codex. The files of deleted\nChains are removed.",
		setup: func(flags *pflag.FlagSet) action {
			personal := flags.Bool("user", false, "export your own Chains, into your home folder")
			return reporting(func(_ *call, e *engine.Engine) (engine.Exported, error) { return e.ExportChains(*personal) }, showExported)
		},
	}}
}

func showChains(c *call, chains []engine.ChainInfo) {
	if len(chains) == 0 {
		c.out.line("There are no Chains. Write one in .warden/workflows/<name>.yaml.")
	}
	var rows [][]string
	for _, info := range chains {
		if info.Valid {
			rows = append(rows, []string{info.Name, text.Count(info.Steps, "step"), info.File, oneLine(info.Description)})
		} else {
			rows = append(rows, []string{info.Name, "invalid", info.Problems[0].File, "see git tenon chain validate " + text.Shell(info.Name)})
		}
	}
	c.out.table("", rows)
}

func showExported(c *call, done engine.Exported) {
	for _, file := range done.Written {
		c.out.line("Wrote %s", file)
	}
	for _, file := range done.Removed {
		c.out.line("Removed %s", file)
	}
	if len(done.Written)+len(done.Removed) == 0 {
		c.out.line("Nothing needed writing in %s.", done.Root)
	}
}
