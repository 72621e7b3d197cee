package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

// Codex is a `codex app-server`: one process and one thread for a session.
type Codex struct {
	Permit *command.Permit
	// Version is ours, for the handshake.
	Version string
	// ApprovalPolicy, ThreadSandbox and TurnSandboxPolicy pass through. The
	// sandbox defaults to workspace-write, since Codex's own may be read-only.
	ApprovalPolicy    json.RawMessage
	ThreadSandbox     string
	TurnSandboxPolicy json.RawMessage
	// A timeout of 0 is no limit.
	ReadTimeout, TurnTimeout, StallTimeout time.Duration
	// Approve judges each command that Codex asks to run; nil declines all. See [ByRules].
	Approve Approver
}

type codexSession struct {
	Codex
	dir string
	log *turnLog
	// Ending life closes the connection, which frees any blocked read or write.
	// Its cause is the first thing that went wrong.
	life context.Context
	end  context.CancelCauseFunc

	process *command.Process
	conn    *jsonrpc2.Conn
	thread  atomic.Pointer[string]
	heard   chan struct{}
	ended   chan turn
	// edits maps each open file change to whether it stays in the workspace. Only the connection's reader uses it.
	edits map[string]bool
}

// Start implements [Agent].
func (c Codex) Start(ctx context.Context, workspace Workspace) (Session, error) {
	// A turn's end can arrive before the answer that names the turn, so it has to be kept.
	const keptEndings = 16
	s := &codexSession{Codex: c, dir: workspace.Dir, heard: make(chan struct{}, 1), ended: make(chan turn, keptEndings)}
	s.edits = map[string]bool{}
	s.life, s.end = context.WithCancelCause(ctx)
	s.log = &turnLog{out: workspace.Log, abort: s.end}

	process, pipe, err := c.Permit.Connect(s.life, workspace.options(s.log))
	if err != nil {
		s.end(err)
		return nil, err
	}
	s.process = process
	s.conn = jsonrpc2.NewConn(s.life, s.stream(pipe), s, jsonrpc2.SetLogger(s.log))
	if err := s.shakeHands(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *codexSession) shakeHands() error {
	if err := s.call("initialize", initializeParams{clientInfo{"git-tenon", s.Version}}, nil); err != nil {
		return err
	}
	if err := s.conn.Notify(s.life, "initialized", nil); err != nil {
		return cmp.Or(context.Cause(s.life), err)
	}
	var started struct{ Thread struct{ ID string } }
	params := threadParams{s.dir, s.ApprovalPolicy, cmp.Or(s.ThreadSandbox, "workspace-write")}
	if err := s.call("thread/start", params, &started); err != nil {
		return err
	}
	if started.Thread.ID == "" {
		return protocolError("its answer to thread/start names no thread")
	}
	s.thread.Store(&started.Thread.ID)
	return nil
}

func (s *codexSession) call(method string, params, result any) error {
	defer limit(s.ReadTimeout, func() {
		s.end(fault.New(CodeTimeout, "the agent did not answer %s within %s", method, s.ReadTimeout).
			WithHint("check codex.command in the Brief, or raise codex.read_timeout_ms"))
	})()
	// Waiting ends with the connection, so an answer that came just before the end still counts.
	err := s.conn.Call(context.WithoutCancel(s.life), method, params, result)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return fault.New(CodeFailed, "the agent refused %s: %s", method, quote(refusal.Message)).
			WithHint("check the codex settings in the Brief")
	}
	if err != nil {
		return cmp.Or(context.Cause(s.life), protocolError(err.Error()))
	}
	return nil
}

func (s *codexSession) Turn(ctx context.Context, prompt string) error {
	defer context.AfterFunc(ctx, func() { s.end(ctx.Err()) })()
	defer limit(s.TurnTimeout, func() { s.end(turnTimedOut(s.TurnTimeout)) })()
	s.log.nextTurn()

	var started struct{ Turn turn }
	params := turnParams{*s.thread.Load(), []input{{"text", prompt}}, sandboxPolicy(s.TurnSandboxPolicy)}
	if err := s.call("turn/start", params, &started); err != nil {
		return err
	}
	if started.Turn.ID == "" {
		return protocolError("its answer to turn/start names no turn")
	}
	return s.await(started.Turn.ID)
}

func (s *codexSession) await(id string) error {
	for {
		var silent <-chan time.Time
		if s.StallTimeout > 0 {
			silent = time.After(s.StallTimeout)
		}
		select {
		case ended := <-s.ended:
			if ended.ID == id {
				return ended.outcome()
			}
		case <-s.heard:
		case <-silent:
			s.end(stalled(s.StallTimeout))
		case <-s.life.Done():
			// The agent may have completed the turn and then exited.
			if len(s.ended) == 0 {
				return context.Cause(s.life)
			}
		}
	}
}

func (s *codexSession) Close() {
	s.end(nil)
	<-s.process.Done()
	s.log.close()
}
