package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"git-tenon/engine"
	gate "git-tenon/engine/command"
)

// engineOptions connects the engine to this call's terminal.
func (c *call) engineOptions() engine.Options {
	opts := engine.Options{Messages: c.msg, Hook: c.command.hook}
	progress := &progress{out: c.msg}
	if c.msg.terminal && os.Getenv("TERM") != "dumb" {
		opts.Progress = progress.start
	}
	if c.attended() {
		opts.Asker = terminalAsker{c, progress}
	}
	return opts
}

// attended reports whether a person is there to answer. A hook's input is git's, so
// only its output can tell.
func (c *call) attended() bool {
	return c.msg.terminal && (c.command.hook || isTerminal(c.stdin)) && engine.RequirePerson("answer") == nil
}

// agrees asks a question on the terminal. Anything but yes is no.
func (c *call) agrees(question string) bool {
	if c.out.flush() != nil {
		return false
	}
	_, _ = io.WriteString(c.msg, question+" [y/N] ")
	answer, _ := bufio.NewReader(c.stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// keyboard opens what the person types on.
func (c *call) keyboard() (io.ReadCloser, error) {
	switch {
	case isTerminal(c.stdin):
		return io.NopCloser(c.stdin), nil
	case runtime.GOOS == "windows":
		return os.Open("CONIN$")
	}
	return os.Open("/dev/tty")
}

type terminalAsker struct {
	*call
	progress *progress
}

func (t terminalAsker) Ask(ctx context.Context, c gate.Command, why gate.Verdict) (gate.Answer, error) {
	keyboard, err := t.keyboard()
	if err != nil {
		return gate.DontRun, gate.ErrUnattended
	}
	defer keyboard.Close()
	defer t.progress.pause()()
	return gate.Terminal{In: keyboard, Out: t.msg}.Ask(ctx, c, why)
}
