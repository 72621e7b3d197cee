package main

import (
	"git-tenon/engine"
	"git-tenon/engine/text"
)

func fieldCommands() []command {
	return []command{{
		name: "get", args: "[<change>] <field>", summary: "Print a field; an unset one is empty",
		example: "get pr_url",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Field, error) { return e.Get(c.change, c.args[0]) },
			func(c *call, field engine.Field) { c.out.line("%s", styled(text.Block(field.Value))) })),
	}, {
		name: "set", args: "[<change>] <field> <value>", summary: "Set a field; the empty value clears it",
		about:   "A value may be 64 KiB long. Changing a field voids the step's approvals.",
		example: "set pre_verify_review_result pass",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Field, error) { return e.Set(c.change, c.args[0], c.args[1]) },
			func(c *call, field engine.Field) {
				c.out.line("%s: %s = %s", field.Change, field.Field, text.Cut(field.Value, 100))
			})),
	}}
}
