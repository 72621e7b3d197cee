package command

import (
	"context"
	"os"
	"strings"
	"sync"
)

// Standby is a shell that has been started ahead of its command's turn, so that its
// start-up passes while another command runs. It reads the command from its input when
// [Permit.Run] gives it, and ends without one when it is dismissed or we die. In its
// arguments, the command would be found by an earlier one's pgrep -f, as if it ran already.
type Standby struct {
	starting sync.WaitGroup
	// waiting is nil if there is no such shell, or no longer.
	waiting *started
	input   *os.File
}

// plainWords is true of a script that means the same on a shell's input as after -c,
// and that a pipe is sure to take whole.
func plainWords(script string) bool {
	const (
		longest = 480
		plain   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -_./=:,+@"
	)
	return len(script) <= longest && strings.Trim(script, plain) == ""
}

// Standby readies, in the background, a command that takes no input. It starts nothing for one
// that is more than plain words, or would have to be asked about. The caller must pass the
// same opts to Run, or dismiss it.
func (g *Gate) Standby(ctx context.Context, c Command, opts Options) *Standby {
	s := &Standby{}
	if !plainWords(c.Script) {
		return s
	}
	s.starting.Go(func() {
		// Whatever fails here fails again in its turn, and is reported then.
		if verdict, err := g.Judge(c); err != nil || verdict.Decision != Allow {
			return
		}
		stdin, input, err := os.Pipe()
		if err != nil {
			return
		}
		defer stdin.Close()
		s.input = input
		s.waiting, _ = (&Permit{command: c, unset: g.Withheld, early: true}).start(ctx, opts, stdin, nil)
	})
	return s
}

// release gives the shell its command. It returns nil if there is no shell to take it.
func (s *Standby) release(script string) (running *started) {
	if s == nil {
		return nil
	}
	defer s.Dismiss()
	if s.starting.Wait(); s.waiting != nil {
		if _, err := s.input.WriteString(script + " </dev/null; exit\n"); err == nil {
			running, s.waiting = s.waiting, nil
		}
	}
	return running
}

// Dismiss ends a shell that has not been given its command.
func (s *Standby) Dismiss() {
	if s == nil {
		return
	}
	s.starting.Wait()
	if s.input.Close(); s.waiting != nil {
		_, _ = s.waiting.attend(context.Background(), context.Background())
		s.waiting = nil
	}
}
