package command

import (
	"context"
	"os"
	"sync"
)

// awaitCue goes on a script's first line, which keeps the line numbers of its errors.
const awaitCue = "read -r _ || exit; exec </dev/null; "

// Standby is a shell that has been started ahead of its command's turn, so that its
// start-up passes while another command runs. It does nothing until [Permit.Run] gives
// it the cue, and ends without one when it is dismissed or we die.
type Standby struct {
	starting sync.WaitGroup
	// waiting is nil if there is no such shell, or no longer.
	waiting *started
	cue     *os.File
}

// Standby readies, in the background, a command that takes no input. It starts nothing for one
// that would have to be asked about. The caller must pass the same opts to Run, or dismiss it.
func (g *Gate) Standby(ctx context.Context, c Command, opts Options) *Standby {
	s := &Standby{}
	s.starting.Go(func() {
		// Whatever fails here fails again in its turn, and is reported then.
		if verdict, err := g.Judge(c); err != nil || verdict.Decision != Allow {
			return
		}
		stdin, cue, err := os.Pipe()
		if err != nil {
			return
		}
		defer stdin.Close()
		c.Script, s.cue = awaitCue+c.Script, cue
		s.waiting, _ = (&Permit{command: c, unset: g.Withheld}).start(ctx, opts, stdin, nil)
	})
	return s
}

// release lets the shell go on, to its command or to its end. It returns nil if there was none.
func (s *Standby) release(cue string) (running *started) {
	if s == nil {
		return nil
	}
	s.starting.Wait()
	_, _ = s.cue.WriteString(cue) // a shell that has met a syntax error has gone, and says so itself
	s.cue.Close()
	running, s.waiting = s.waiting, nil
	return running
}

// Dismiss ends a shell that has not been given its cue.
func (s *Standby) Dismiss() {
	if unused := s.release(""); unused != nil {
		_, _ = unused.attend(context.Background(), context.Background())
	}
}
