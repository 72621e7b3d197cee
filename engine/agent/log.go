package agent

import (
	"fmt"
	"io"
	"sync"

	"git-tenon/engine/fault"
)

const (
	// MaxLog is how much of a turn's output is logged.
	MaxLog = 8 << 20
	// maxOutput is how much a turn may print before it counts as a flood.
	maxOutput = 64 << 20
)

// turnLog bounds what an agent prints, on any number of streams.
type turnLog struct {
	// abort ends the agent, for a flood or a log that cannot be written.
	abort func(error)

	mu      sync.Mutex
	out     io.Writer
	printed int64
}

func (l *turnLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	room := MaxLog - l.printed
	l.printed += int64(len(p))
	var err error
	switch {
	case l.printed > maxOutput:
		err = fault.New(CodeFlooded, "the agent printed more than 64 MiB in one turn").WithHint("make the agent's command quieter")
	case l.out == nil || room < 0:
	case int64(len(p)) > room:
		_, err = fmt.Fprintf(l.out, "%s\n[the rest of this turn is not logged: over 8 MiB]\n", p[:room])
	default:
		_, err = l.out.Write(p)
	}
	if err != nil {
		l.abort(err)
	}
	return len(p), err
}

// Printf notes something of our own.
func (l *turnLog) Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(l, "[tenon] %s\n", fmt.Sprintf(format, args...)) // Write has acted on a failure
}

func (l *turnLog) nextTurn() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printed = 0
}

func (l *turnLog) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.out = nil
}
