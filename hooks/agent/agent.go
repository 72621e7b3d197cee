// Package agent owns Claude Code's hook protocol: it reads one event, asks the
// engine, and words the answer. It runs on every tool call, so it opens a
// repository only for an event that needs one. It may import engine and gitstate.
package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// The events that get an answer.
const (
	SessionStart  = "SessionStart"
	SessionEnd    = "SessionEnd"
	PreToolUse    = "PreToolUse"
	PostToolUse   = "PostToolUse"
	TypedCommand  = "UserPromptExpansion"
	SubagentStart = "SubagentStart"
	SubagentStop  = "SubagentStop"
)

// event is what the host sends. Each tool has its own input and response, so
// those are read only once the tool is known.
type event struct {
	Name        string          `json:"hook_event_name"`
	Cwd         string          `json:"cwd"`
	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	AgentType   string          `json:"agent_type"`
	CommandName string          `json:"command_name"`
}

// Answer is what the host is told. The zero Answer says nothing, which leaves
// the host's own permissions to decide.
type Answer struct {
	Output *Output `json:"hookSpecificOutput,omitempty"`
	// Refusal, if set, stops the call. It goes to stderr, with the exit status 2.
	Refusal string `json:"-"`
}

// Output is the part of an answer that depends on the event.
type Output struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

const maxEvent = 64 << 20

// hook is the handling of one event.
type hook struct {
	event
	ctx  context.Context
	opts engine.Options
}

// Handle answers one event. Its error always exits with 1, which the host shows
// and goes on from: 2 would keep an agent from stopping.
func Handle(ctx context.Context, stdin io.Reader, opts engine.Options) (Answer, error) {
	h := hook{ctx: ctx, opts: opts}
	data, err := io.ReadAll(io.LimitReader(stdin, maxEvent+1))
	if err == nil {
		err = h.decode(data)
	}
	if err != nil {
		h.Name = ""
		if bytes.Contains(data, []byte(PreToolUse)) {
			h.Name = PreToolUse
		}
		return h.failed(malformed(err))
	}
	told, err := h.dispatch()
	if err != nil {
		return h.failed(err)
	}
	if told == "" {
		return Answer{}, nil
	}
	return Answer{Output: &Output{Event: h.Name, Context: told}}, nil
}

func (h *hook) decode(data []byte) error {
	if len(data) > maxEvent {
		return errors.New("it is longer than the limit of 64 MiB")
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte(text.BOM)), &h.event); err != nil {
		return err
	}
	if h.Name == "" || h.Name == PreToolUse && h.Tool == "" {
		return errors.New("it lacks hook_event_name or tool_name")
	}
	return nil
}

func malformed(err error) error {
	return fault.New("invalid-hook-input", "cannot read the agent host's event: %w", err).
		WithHint("hook agent takes one Claude Code hook event as JSON on standard input").WithExit(fault.Blocked)
}

// dispatch returns what the agent should be told, if anything.
func (h *hook) dispatch() (string, error) {
	switch h.Name {
	case SessionStart:
		return h.briefing()
	case SessionEnd:
		return "", h.inCwd((*engine.Engine).EndLoadedSkills)
	case PreToolUse:
		return "", h.beforeTool()
	case PostToolUse:
		return h.afterTool()
	case TypedCommand:
		return "", h.onCall((*engine.Engine).BeginCall, engine.Call{Name: h.CommandName})
	case SubagentStart:
		return "", h.onCall((*engine.Engine).BeginCall, engine.Call{Name: h.AgentType, Agent: true})
	case SubagentStop:
		return "", h.onCall((*engine.Engine).EndCall, engine.Call{Name: h.AgentType, Agent: true})
	}
	return "", nil
}

// failed answers a refusal or a failure. A tool call that could not be judged is
// put to the user: passing it could be wrong, and denying it could leave the
// agent unable to mend the cause.
func (h *hook) failed(err error) (Answer, error) {
	known := engine.Explain(err)
	why := strings.TrimSuffix("git tenon: "+known.Message+"; "+known.Hint, "; ")
	switch refused := known.Exit == fault.Blocked; {
	case h.Name == PreToolUse && refused:
		return Answer{Output: &Output{Event: h.Name, Decision: "deny", Reason: why}, Refusal: why}, nil
	case h.Name == PreToolUse:
		return Answer{Output: &Output{Event: h.Name, Decision: "ask", Reason: why}}, nil
	case h.Name == TypedCommand && known.Code == change.CodeSkillOrder:
		return Answer{Refusal: why}, nil
	}
	return Answer{}, known.WithExit(fault.Failed)
}
