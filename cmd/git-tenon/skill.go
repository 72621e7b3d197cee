package main

import (
	"strings"

	"git-tenon/engine"
)

func skillCommands() []command {
	return []command{{
		name: "skill list", args: "[<change>]", summary: "List the step's skills, executors and reviewers", example: "skill list",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.SkillList, error) { return e.Skills(c.change) }, showSkills)),
	}, {
		name: "skill start", args: "[<change>] <id>", summary: "Record that a skill or an executor begins",
		about:   "The files that change while it runs alone are credited to it.",
		example: "skill start tenon-build",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.SkillList, error) { return e.StartSkill(c.change, c.arg(0)) },
			showSkills)),
	}, {
		name: "skill done", args: "[<change>] <id>", summary: "Record that a skill or an executor is done", example: "skill done tenon-build",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.SkillList, error) { return e.FinishSkill(c.change, c.arg(0)) },
			showSkills)),
	}, reportReviewCommand()}
}

func showSkills(c *call, list *engine.SkillList) {
	p := c.out
	if len(list.Skills) == 0 {
		p.line("%s is in step %s, which has no skills or agents.", p.bold(list.Change), list.Step)
	} else {
		p.line("%s is in step %s.", p.bold(list.Change), list.Step)
	}
	p.skills(list.Skills)
	for _, skill := range list.Skills {
		if len(skill.Findings) > 0 {
			p.heading("Findings of " + skill.ID)
			p.findings(skill.Findings)
		}
	}
	p.next(list.Next)
}

func (p *printer) skills(skills []engine.SkillState) {
	if len(skills) == 0 {
		return
	}
	p.heading("Skills")
	rows := make([][]string, len(skills))
	for i, skill := range skills {
		var notes []string
		if skill.Kind != "skill" {
			notes = append(notes, skill.Kind)
		}
		if skill.Optional {
			notes = append(notes, "optional")
		}
		if skill.State == "waiting" && len(skill.DependsOn) > 0 {
			notes = append(notes, "after "+strings.Join(skill.DependsOn, ", "))
		}
		rows[i] = []string{skill.State, skill.ID, strings.Join(notes, ", ")}
	}
	p.table("  ", rows)
}
