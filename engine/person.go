package engine

import (
	"os"

	"git-tenon/engine/fault"
)

// agentShell is an agent host, and the variable that it sets for the commands that it runs.
type agentShell struct{ host, variable string }

func agentShells() []agentShell {
	// CLAUDECODE is not among them: people's editor terminals carry it too.
	return []agentShell{{"claude", "CLAUDE_CODE_CHILD_SESSION"}, {"codex", "CODEX_THREAD_ID"}, {"cursor", "CURSOR_AGENT"}, {"gemini", "GEMINI_CLI"}}
}

// RequirePerson refuses, inside a coding agent, what only a person should do.
// This prevents accidents; only a signature proves who acted.
func RequirePerson(what string) error {
	for _, shell := range append(agentShells(), agentShell{variable: "TENON_RUNNER"}) {
		if os.Getenv(shell.variable) != "" {
			return fault.New("person-required", "only a person may %s, and this is a coding agent's shell (%s is set)", what, shell.variable).
				WithHint("ask a person to run the command in their own terminal").WithExit(fault.Refused)
		}
	}
	return nil
}
