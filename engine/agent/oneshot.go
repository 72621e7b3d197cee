package agent

import (
	"context"
	"io"
	"strings"
	"time"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// OneShot is a command that starts afresh for each turn, with the prompt on
// stdin.
type OneShot struct {
	Permit *command.Permit
	// A timeout of 0 is no limit.
	TurnTimeout, StallTimeout time.Duration
}

// Start implements [Agent].
func (o OneShot) Start(ctx context.Context, workspace Workspace) (Session, error) {
	life, end := context.WithCancelCause(ctx)
	return &oneShotSession{o, workspace, life, end}, nil
}

type oneShotSession struct {
	OneShot
	workspace Workspace
	life      context.Context
	end       context.CancelCauseFunc
}

func (s *oneShotSession) Turn(ctx context.Context, prompt string) error {
	defer context.AfterFunc(ctx, func() { s.end(ctx.Err()) })()
	defer limit(s.TurnTimeout, func() { s.end(turnTimedOut(s.TurnTimeout)) })()

	options := s.workspace.options(&turnLog{out: s.workspace.Log, abort: s.end})
	if s.StallTimeout > 0 {
		silence := time.AfterFunc(s.StallTimeout, func() { s.end(stalled(s.StallTimeout)) })
		defer silence.Stop()
		options.Output = io.MultiWriter(postponer{silence, s.StallTimeout}, options.Output)
	}
	options.Stdin = strings.NewReader(prompt)
	process, err := s.Permit.Start(s.life, options)
	if err != nil {
		return err
	}
	result, err := process.Wait()
	switch {
	case s.life.Err() != nil:
		return context.Cause(s.life)
	case err != nil || result.Passed():
		return err
	}
	return exited(CodeFailed, result)
}

func (s *oneShotSession) Close() { s.end(nil) }

// postponer restarts a timer whenever it is written to.
type postponer struct {
	timer *time.Timer
	by    time.Duration
}

func (p postponer) Write(output []byte) (int, error) {
	p.timer.Reset(p.by)
	return len(output), nil
}

// exited quotes the agent's last line, which is where a shell says "not found".
func exited(code string, result command.Result) error {
	message := "the agent " + result.Ending()
	if tail := strings.TrimSpace(result.Tail); tail != "" {
		message += ": " + quote(tail[strings.LastIndexByte(tail, '\n')+1:])
	}
	return fault.New(code, "%s", message).WithHint("read the agent's log")
}

func quote(s string) string { return text.Line(text.Cut(s, 400)) }
