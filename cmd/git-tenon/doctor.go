package main

import (
	"git-tenon/engine"
	"git-tenon/hooks"
)

func doctorCommand() command {
	return command{
		name: "doctor", summary: "Check git, your identity, the Workflows, the configuration and the hooks",
		about: "It exits 1 if anything needs mending.", example: "doctor",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (hooks.Diagnosis, error) {
			c.msg.notices(e.Library().Notice())
			return hooks.Doctor(e)
		}, func(c *call, diagnosis hooks.Diagnosis) {
			for _, check := range diagnosis.Checks {
				c.out.finding(check.OK, check.Name, check.Detail, check.Hint)
			}
		})),
	}
}
