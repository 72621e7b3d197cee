package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

func trustCommand() command {
	return command{
		name: "trust", args: "[<id>...]", summary: "List the commands that this repository would run, and allow them",
		about:   "It allows exactly what it lists, in this clone; an edited command asks again. Without\na terminal or --yes it only lists. Ids narrow it to some of the commands.",
		example: "trust --yes",
		setup: func(flags *pflag.FlagSet) action {
			yes := flags.BoolP("yes", "y", false, "allow them without asking")
			revoke := flags.Bool("revoke", false, "take the trust back, and dismiss held commands")
			return func(c *call) error {
				if *yes && *revoke {
					return fault.New("usage", "--yes allows and --revoke takes back").WithHint("give one of them")
				} else if err := engine.RequirePerson("trust commands"); err != nil && !*revoke {
					return err
				}
				e, err := c.open()
				if err != nil {
					return err
				}
				known, err := e.Commands(c.args...)
				switch {
				case err != nil:
					return err
				case *revoke:
					return revokeTrust(c, e, known)
				}
				return giveTrust(c, e, known, *yes)
			}
		},
	}
}

func giveTrust(c *call, e *engine.Engine, known engine.KnownCommands, yes bool) error {
	waiting := len(slices.DeleteFunc(slices.Clone(known.Commands), func(k engine.KnownCommand) bool { return !k.Waits() }))
	count := text.Count(waiting, "command")
	// Nobody should agree to a list that went to a file.
	asks := !c.json && !yes && waiting > 0 && c.attended() && c.out.terminal
	if asks {
		showCommands(c, known)
		yes = c.agrees("Trust " + count + " in this clone?")
	}
	if yes {
		if err := e.Trust(known.Commands); err != nil {
			return err
		}
	}
	return report(c, known, func(c *call, known engine.KnownCommands) {
		if !asks {
			showCommands(c, known)
		}
		switch {
		case waiting == 0:
			c.out.line("No command waits for your trust.")
		case yes:
			c.out.line("Trusted %s.", count)
		default:
			c.out.line("Nothing was trusted. To allow %s: %s", count, c.out.cyan(strings.Join(append([]string{"git tenon trust --yes"}, c.args...), " ")))
		}
	})
}

func revokeTrust(c *call, e *engine.Engine, known engine.KnownCommands) error {
	known.Commands = slices.DeleteFunc(known.Commands, func(k engine.KnownCommand) bool { return k.Status == engine.Untrusted || k.Status == engine.Allowed })
	if err := e.Distrust(known.Commands); err != nil {
		return err
	}
	return report(c, known, func(c *call, known engine.KnownCommands) {
		showCommands(c, known)
		c.out.line("%s neither trusted nor held now.", text.Count(len(known.Commands), "command"))
	})
}

func showCommands(c *call, known engine.KnownCommands) {
	c.msg.notices(known.Notices...)
	p := c.out
	for _, k := range known.Commands {
		status := p.dim(string(k.Status))
		if k.Waits() {
			status = p.yellow(string(k.Status))
		}
		if k.Reason != "" {
			status = p.format("%s: %s", status, k.Reason)
		}
		p.line("%s  %s", k.ID[:10], status)
		p.line("%s", styled(k.Describe()))
	}
}
