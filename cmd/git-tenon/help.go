package main

import (
	"strings"
)

func helpCommand() command {
	return command{
		name: "help", args: "[<command>...]", summary: "List the commands, or explain one",
		example: "help review acknowledge",
		setup:   noFlags(help),
	}
}

func help(c *call) error {
	if len(c.args) == 0 {
		c.out.overview()
		return nil
	}
	wanted := strings.Join(c.args, " ")
	var family []command
	for _, cmd := range allCommands() {
		if cmd.name == wanted {
			c.out.commandHelp(cmd)
			return nil
		}
		if strings.HasPrefix(cmd.name, wanted+" ") {
			family = append(family, cmd)
		}
	}
	if family == nil {
		cmd, _, err := lookup(c.args)
		if err == nil {
			c.out.commandHelp(cmd)
		}
		return err
	}
	c.out.commandList(family)
	c.out.line("\nFor one of them: git tenon help %s", family[0].name)
	return nil
}

func (p *printer) overview() {
	p.line("git tenon walks a Change through its Workflow, and blocks what the step's guards forbid.")
	p.line("\nusage: git tenon [<command>] [--json]")
	for _, section := range sections() {
		p.heading(section.title)
		p.commandList(section.commands)
	}
	p.line("\nWithout a command it is status. Without a name, a command means this branch's Change.")
	p.line("Exit status: 0 done, 1 failed, 2 blocked, 3 refused. More: git tenon help <command>")
}

func (p *printer) commandList(commands []command) {
	for _, cmd := range commands {
		p.line("  %-21s %s", cmd.name, cmd.summary)
	}
}

func (p *printer) commandHelp(cmd command) {
	p.line("usage: %s [<flags>]\n\n%s.", cmd.usage(), cmd.summary)
	if cmd.about != "" {
		p.line("")
		p.block("", cmd.about)
	}
	flags, _ := cmd.flags(new(bool))
	p.heading("Flags")
	p.block("", flags.FlagUsagesWrapped(100))
	p.heading("Example")
	p.line("  git tenon %s", cmd.example)
}
