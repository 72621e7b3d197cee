package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Answer is a person's decision about one command.
type Answer int

// The answers. The zero value is the safe one.
const (
	DontRun Answer = iota
	RunOnce
	Always
)

// Asker puts a command before a person. The verdict says why it is asked about.
type Asker interface {
	Ask(ctx context.Context, c Command, why Verdict) (Answer, error)
}

// ErrUnattended is an [Asker]'s answer when it finds nobody to ask. The command is held.
var ErrUnattended = errors.New("nobody is there to ask")

// Terminal asks on a terminal. An empty answer, or the end of input, is "Don't run".
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// Ask implements [Asker].
func (t Terminal) Ask(ctx context.Context, c Command, why Verdict) (Answer, error) {
	fmt.Fprintf(t.Out, "This command needs your permission: %s\n%s", why.Reason, c.Describe())
	for ctx.Err() == nil {
		fmt.Fprint(t.Out, "[r] Run once  [a] Always  [d] Don't run (default): ")
		typed := make(chan string, 1)
		go func() { typed <- readLine(t.In) }()
		select {
		case <-ctx.Done():
			fmt.Fprintln(t.Out)
		case line := <-typed:
			switch strings.ToLower(strings.TrimSpace(line)) {
			case "r", "run", "run once", "o", "once", "y", "yes":
				return RunOnce, nil
			case "a", "always":
				return Always, nil
			case "", "d", "don't run", "n", "no":
				return DontRun, nil
			}
		}
	}
	return DontRun, ctx.Err()
}

// readLine takes a byte at a time, since a buffer would swallow the next answer.
func readLine(in io.Reader) string {
	var line []byte
	for b := make([]byte, 1); ; line = append(line, b[0]) {
		if _, err := io.ReadFull(in, b); err != nil || b[0] == '\n' {
			return string(line)
		}
	}
}
