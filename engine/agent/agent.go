// Package agent owns the conversation with a coding agent: any one-shot command,
// or `codex app-server`. It knows nothing of git or Changes, starts processes only
// through engine/command, and may also import fault and text.
package agent

import (
	"context"
	"io"
	"time"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

// Agent starts sessions. [OneShot] and [Codex] are the two kinds.
type Agent interface {
	// Start begins a session, which lasts until it is closed or ctx ends.
	Start(ctx context.Context, workspace Workspace) (Session, error)
}

// Session is an agent at work in one workspace, one turn at a time.
type Session interface {
	// Turn returns nil if the agent completed the turn, ctx's error if it was
	// cancelled, and otherwise a fault. After an error, close the session.
	Turn(ctx context.Context, prompt string) error
	// Close ends the agent and its children. Nothing is logged afterwards.
	Close()
}

// Workspace is where a session runs.
type Workspace struct {
	// Dir is an absolute path.
	Dir string
	// Env adds NAME=value pairs to the agent's environment.
	Env []string
	// Log gets the first [MaxLog] bytes of each turn's output, not escaped for a terminal.
	Log io.Writer
}

// The codes of the faults that end a turn.
const (
	CodeFailed   = "agent-failed"
	CodeExited   = "agent-exited"
	CodeTimeout  = "agent-timeout"
	CodeStalled  = "agent-stalled"
	CodeProtocol = "agent-protocol"
	CodeFlooded  = "agent-flooded"
)

func (w Workspace) options(output io.Writer) command.Options {
	return command.Options{Root: w.Dir, Env: w.Env, Output: output, Tether: true}
}

// limit calls expire after d, unless stopped first or d is 0.
func limit(d time.Duration, expire func()) (stop func() bool) {
	if d == 0 {
		return func() bool { return true }
	}
	return time.AfterFunc(d, expire).Stop
}

func turnTimedOut(d time.Duration) error {
	return fault.New(CodeTimeout, "the agent's turn took more than %s", d).WithHint("raise codex.turn_timeout_ms in the Brief")
}

func stalled(d time.Duration) error {
	return fault.New(CodeStalled, "the agent was silent for %s", d).WithHint("raise codex.stall_timeout_ms in the Brief")
}
