package main

import (
	"strconv"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

func whyCommand() command {
	return command{
		name: "why", args: "<path>[:<line>]", summary: "Name the Change, step, skill and approver behind a file or line",
		about: "For a file it explains the last commit that changed it.", example: "why src/login.go:42",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Origin, error) { return e.Why(c.args[0]) }, showOrigin)),
	}
}

func showOrigin(c *call, origin *engine.Origin) {
	p, place := c.out, text.Path(origin.Path)
	if origin.Line > 0 {
		place += ":" + strconv.Itoa(origin.Line)
	}
	p.line("%s", p.bold(place))
	known := func(value *string) string {
		if value == nil {
			return "unknown"
		}
		return *value
	}
	var rows [][]string
	if origin.Commit != "" {
		rows = append(rows, []string{"commit", origin.Commit.Short() + " " + origin.Subject}, []string{"author", origin.Author})
	}
	rows = append(rows, []string{"change", strings.TrimSpace(known(origin.Change) + "  " + origin.Title)})
	if origin.Change != nil {
		rows = append(rows, []string{"step", known(origin.Step)}, []string{"skill", known(origin.Skill)})
		for _, approval := range origin.Approvals {
			rows = append(rows, []string{"approver", approval.Approver + ", in step " + approval.Step})
		}
		if len(origin.Approvals) == 0 {
			rows = append(rows, []string{"approver", "none on record"})
		}
	}
	p.table("  ", rows)
	p.notices(origin.Notice)
}
