package brief

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-tenon/engine/yamlfile"
)

// The keys that name a command.
const (
	AfterCreate  = "hooks.after_create"
	BeforeRun    = "hooks.before_run"
	AgentCommand = "agent.command"
	CodexCommand = "codex.command"
	AfterRun     = "hooks.after_run"
	BeforeRemove = "hooks.before_remove"
)

// Command is a shell command that a Brief would run, and the key that names it.
type Command struct {
	Key string `json:"key"`
	Run string `json:"run"`
	// Policies words the settings that say what Codex may do. Trusting the command is trusting them.
	Policies string `json:"policies,omitempty"`
}

// Commands lists what the runner would start, in the order of a run.
func (c Config) Commands() []Command {
	agent := Command{CodexCommand, c.Codex.Command, c.Codex.policies()}
	if c.Agent.Command != "" {
		agent = Command{Key: AgentCommand, Run: c.Agent.Command}
	}
	return slices.DeleteFunc([]Command{
		{Key: AfterCreate, Run: c.Hooks.AfterCreate},
		{Key: BeforeRun, Run: c.Hooks.BeforeRun},
		agent,
		{Key: AfterRun, Run: c.Hooks.AfterRun},
		{Key: BeforeRemove, Run: c.Hooks.BeforeRemove},
	}, func(command Command) bool { return strings.TrimSpace(command.Run) == "" })
}

func (c Codex) policies() string {
	var set []string
	if c.ApprovalPolicy.RawMessage != nil {
		set = append(set, "approval_policy "+string(c.ApprovalPolicy.RawMessage))
	}
	if c.ThreadSandbox != "" {
		set = append(set, "thread_sandbox "+strconv.Quote(c.ThreadSandbox))
	}
	if c.TurnSandboxPolicy.RawMessage != nil {
		set = append(set, "turn_sandbox_policy "+string(c.TurnSandboxPolicy.RawMessage))
	}
	return strings.Join(set, ", ")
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
