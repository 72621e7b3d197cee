package agent

import (
	"context"
	"encoding/json"

	"github.com/sourcegraph/jsonrpc2"

	"git-tenon/engine/command"
)

// Handle implements [jsonrpc2.Handler]. Codex waits for ever on a request, so each gets an answer.
func (s *codexSession) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params json.RawMessage
	if request.Params != nil {
		params = *request.Params
	}
	if request.Notif {
		switch request.Method {
		case "turn/completed":
			s.turnEnded(params)
		case "item/started", "item/completed":
			s.noteEdit(params, request.Method == "item/started")
		}
		return
	}
	// A reply that cannot be sent ends the session through the stream.
	if result := s.answer(request.Method, params); result != nil {
		_ = conn.Reply(ctx, request.ID, result)
		return
	}
	_ = conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "git tenon does not offer this"})
}

func (s *codexSession) turnEnded(params json.RawMessage) {
	var ended struct {
		ThreadID string
		Turn     turn
	}
	if err := json.Unmarshal(params, &ended); err != nil {
		s.end(protocolError("turn/completed: " + err.Error()))
		return
	}
	// Sub-agents report their turns too, on threads of their own.
	if thread := s.thread.Load(); thread != nil && *thread == ended.ThreadID {
		offer(s.ended, ended.Turn)
	}
}

type decision struct {
	Decision string `json:"decision"`
}

// answer returns nil for a request that we do not know.
func (s *codexSession) answer(method string, params json.RawMessage) any {
	switch method {
	case "item/commandExecution/requestApproval":
		return s.judge(params)
	case "item/fileChange/requestApproval":
		return s.judgeEdit(params)
	case "item/permissions/requestApproval":
		return json.RawMessage(`{"permissions":{}}`)
	case "mcpServer/elicitation/request":
		return json.RawMessage(`{"action":"decline"}`)
	case "item/tool/requestUserInput":
		return nobodyIsThere(params)
	}
	return nil
}

func (s *codexSession) judge(params json.RawMessage) decision {
	var request struct {
		Command, Kind          string
		NetworkApprovalContext *struct{}
	}
	// Rules speak of commands, not of network access or of input to a running one.
	verdict := command.Verdict{Decision: command.Deny, Reason: "no rule can judge this request"}
	if json.Unmarshal(params, &request) == nil && s.Approve != nil && request.Command != "" &&
		request.NetworkApprovalContext == nil && (request.Kind == "" || request.Kind == "command") {
		verdict = s.Approve(request.Command)
	}
	answer := decision{"decline"}
	if verdict.Decision == command.Allow {
		answer = decision{"accept"}
	}
	s.log.Printf("%s %s: %s", answer.Decision, quote(request.Command), verdict.Reason)
	return answer
}

func nobodyIsThere(params json.RawMessage) any {
	type answer struct {
		Answers []string `json:"answers"`
	}
	var request struct{ Questions []struct{ ID string } }
	_ = json.Unmarshal(params, &request) // unreadable questions get an empty set of answers
	answers := map[string]answer{}
	for _, question := range request.Questions {
		answers[question.ID] = answer{[]string{"This run is unattended and nobody can answer. Decide for yourself, and say what you assumed."}}
	}
	return struct {
		Answers map[string]answer `json:"answers"`
	}{answers}
}
