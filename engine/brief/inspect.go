package brief

import (
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine/yamlfile"
)

// Command is a shell command that a Brief would run, and the key that names it.
type Command struct {
	Key string `json:"key"`
	Run string `json:"run"`
}

// Commands lists what the runner would start, in the order of a run.
func (c Config) Commands() []Command {
	agent := Command{"codex.command", c.Codex.Command}
	if c.Agent.Command != "" {
		agent = Command{"agent.command", c.Agent.Command}
	}
	return slices.DeleteFunc([]Command{
		{"hooks.after_create", c.Hooks.AfterCreate},
		{"hooks.before_run", c.Hooks.BeforeRun},
		agent,
		{"hooks.after_run", c.Hooks.AfterRun},
		{"hooks.before_remove", c.Hooks.BeforeRemove},
	}, func(command Command) bool { return strings.TrimSpace(command.Run) == "" })
}

// Warnings lists what is valid, yet probably not what the reader expects.
func (c Config) Warnings() []string {
	warnings := []string{}
	switch t := c.Tracker; {
	case t.Kind != "" && !t.Polled():
		warnings = append(warnings, fmt.Sprintf(
			"tracker.kind is %s, which the runner does not poll (it polls only jira); queue Changes with `git tenon afk enqueue`",
			yamlfile.Quote(t.Kind)))
	case t.Polled() && (t.Project() == "" || len(t.ActiveStates) == 0):
		warnings = append(warnings, "the runner finds no Jira issues without tracker.project_slug and tracker.active_states")
	}
	if c.Tracker.APIKey == mask || c.Tracker.Provider.APIKey == mask {
		warnings = append(warnings, "tracker.api_key holds a secret, which is never used; remove it and set TENON_JIRA_TOKEN")
	}
	if c.Codex.ThreadSandbox == "danger-full-access" || strings.Contains(string(c.Codex.TurnSandboxPolicy.RawMessage), "dangerFullAccess") {
		warnings = append(warnings, "this Brief turns Codex's sandbox off")
	}
	return warnings
}
