package main

import (
	"slices"
	"strings"
)

func helpCommand() command {
	return command{
		name: "help", args: "[<command>...]", summary: "List the commands, or explain one",
		example: "help review acknowledge",
		setup:   noFlags(help),
	}
}

// topic is help's JSON for one command.
type topic struct {
	Name    string       `json:"name"`
	Usage   string       `json:"usage"`
	Summary string       `json:"summary"`
	About   string       `json:"about"`
	Flags   []definition `json:"flags"`
	Example string       `json:"example"`
}

func help(c *call) error {
	wanted := strings.Join(c.args, " ")
	family := slices.DeleteFunc(allCommands(), func(cmd command) bool { return wanted != "" && !strings.HasPrefix(cmd.name, wanted+" ") })
	if len(family) == 0 {
		cmd, _, err := lookup(c.args)
		if err != nil {
			return err
		}
		family = append(family, cmd)
	}
	return c.explain(family...)
}

func (c *call) explain(commands ...command) error {
	var topics []topic
	for _, cmd := range commands {
		topics = append(topics, topic{cmd.name, cmd.usage(), cmd.summary, cmd.about, cmd.allFlags(), "git tenon " + cmd.example})
	}
	return report(c, topics, func(c *call, _ []topic) {
		switch len(commands) {
		case 1:
			c.out.commandHelp(commands[0])
		case len(allCommands()):
			c.out.overview()
		default:
			c.out.commandList(commands)
			c.out.line("\nFor one of them: git tenon help %s", commands[0].name)
		}
	})
}

func (cmd command) allFlags() []definition {
	return append(cmd.ownFlags(), definition{"--json", "print one JSON value"})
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
	var rows [][]string
	for _, flag := range cmd.allFlags() {
		rows = append(rows, []string{flag.Term, flag.Meaning})
	}
	p.heading("Flags")
	p.table("  ", rows)
	p.heading("Example")
	p.line("  git tenon %s", cmd.example)
}
