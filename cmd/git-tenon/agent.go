package main

import (
	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/hooks/agent"
	"git-tenon/hooks/agentsetup"
)

// agentFiles is what setting up for agents, or undoing that, did.
type agentFiles struct {
	Files []agentsetup.File `json:"files"`
}

func agentCommands() []command {
	return []command{{
		name: "agent install", summary: "Set the project up for coding agents", example: "agent install",
		about: "It adds hooks to .claude/settings.json, the shipped skills to .claude/skills and .agents/skills,\n" +
			"and a short block to AGENTS.md. What you wrote or edited stays as it is.",
		setup: noFlags(settingUp(agentsetup.Install, "Commit these files, so that every checkout has them. A new agent session picks them up.")),
	}, {
		name: "agent uninstall", summary: "Take out what agent install put in", example: "agent uninstall",
		setup: noFlags(settingUp(agentsetup.Uninstall, "Commit that, to take them out for everyone.")),
	}}
}

func settingUp(change func(top string) ([]agentsetup.File, error), then string) action {
	return reporting(func(_ *call, e *engine.Engine) (agentFiles, error) {
		if e.Repo().WorkTree == "" {
			return agentFiles{}, fault.New("no-work-tree", "agents are set up in a working tree").WithHint("run it in a checkout of the repository")
		}
		files, err := change(e.Repo().WorkTree)
		return agentFiles{files}, err
	}, func(c *call, done agentFiles) {
		var rows [][]string
		last := "Nothing needed changing."
		for _, file := range done.Files {
			if file.Action == "unchanged" {
				continue
			}
			if rows = append(rows, []string{file.Action, file.Path, file.Reason}); file.Reason == "" {
				last = then
			}
		}
		c.out.table("  ", rows)
		c.out.line("%s", last)
	})
}

func agentHookCommands() []command {
	return []command{{
		name: "hook agent", summary: "Answer an event of Claude Code's hooks", example: "hook agent < event.json", hook: true,
		about: "It reads the event from standard input, and says nothing when it has no objection.",
		setup: noFlags(func(c *call) error {
			answer, err := agent.Handle(c.ctx, c.stdin, engine.Options{Messages: c.msg, Hook: true})
			if err == nil && (answer.Output != nil || c.json) {
				err = writeJSON(c.out, answer)
			}
			if err != nil || answer.Refusal == "" {
				return err
			}
			c.msg.line("%s", styled(text.Block(answer.Refusal)))
			return exitStatus(fault.Blocked)
		}),
	}}
}
