package agent

import (
	"encoding/json"

	"git-tenon/engine/fault"
)

// The parts of the app server's protocol that we use. The authority is the
// output of `codex app-server generate-json-schema`.

type initializeParams struct {
	ClientInfo clientInfo `json:"clientInfo"`
}

type clientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type threadParams struct {
	Cwd            string          `json:"cwd"`
	ApprovalPolicy json.RawMessage `json:"approvalPolicy,omitempty"`
	Sandbox        string          `json:"sandbox"`
}

type turnParams struct {
	ThreadID      string  `json:"threadId"`
	Input         []input `json:"input"`
	SandboxPolicy any     `json:"sandboxPolicy,omitempty"`
}

type input struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// sandboxPolicy wraps a bare name, which Briefs in use have and Codex refuses.
func sandboxPolicy(policy json.RawMessage) any {
	switch {
	case len(policy) == 0:
		return nil
	case policy[0] == '"':
		return map[string]json.RawMessage{"type": policy}
	}
	return policy
}

type turn struct {
	ID, Status string
	Error      struct{ Message string }
}

func (t turn) outcome() error {
	if t.Status == "completed" {
		return nil
	}
	message := `the agent's turn ended as "` + quote(t.Status) + `"`
	if t.Error.Message != "" {
		message += ": " + quote(t.Error.Message)
	}
	return fault.New(CodeFailed, "%s", message).WithHint("read the agent's log")
}

func protocolError(cause string) error {
	return fault.New(CodeProtocol, "the agent does not speak the protocol of codex app-server: %s", quote(cause)).
		WithHint("check codex.command in the Brief; any other agent goes in agent.command")
}
