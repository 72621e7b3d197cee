package engine

import (
	"os"

	"git-tenon/engine/fault"
)

// RequirePerson refuses, inside a coding agent, what only a person should do.
// This prevents accidents; only a signature proves who acted.
func RequirePerson(what string) error {
	// CLAUDECODE is not among them: people's editor terminals carry it too.
	for _, name := range []string{"CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI", "TENON_RUNNER"} {
		if os.Getenv(name) != "" {
			return fault.New("person-required", "only a person may %s, and this is a coding agent's shell (%s is set)", what, name).
				WithHint("ask a person to run the command in their own terminal").WithExit(fault.Refused)
		}
	}
	return nil
}
