package command

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// grace is how long a command has to clean up before it is killed.
	grace = 2 * time.Second
	// linger is how long output is awaited from a child that left the process group.
	linger = 200 * time.Millisecond
)

var errTimedOut = errors.New("timed out")

// Process is a running command, with all its children.
type Process struct {
	stop   context.CancelFunc
	done   chan struct{}
	result Result
	err    error
}

// Done is closed when the command has ended and its output has been delivered.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the end, and reports it as [Permit.Run] does.
func (p *Process) Wait() (Result, error) {
	<-p.done
	return p.result, p.err
}

// Stop ends the command and its children, and waits for that.
func (p *Process) Stop() {
	p.stop()
	<-p.done
}

// started is a command that somebody must attend to.
type started struct {
	cmd   *exec.Cmd
	group group
	opts  Options
	// tails are the output's, and then stderr's if that is kept apart.
	tails   []*tail
	writing sync.Mutex
}

// listen returns a pipe for the command to write to, which leads to live.
func (s *started) listen(live io.Writer) (*os.File, error) {
	pipe, sink, err := os.Pipe()
	if err == nil {
		s.tails = append(s.tails, &tail{pipe: pipe, live: live, writing: &s.writing})
	}
	return sink, err
}

func (s *started) hangUp() {
	for _, kept := range s.tails {
		kept.pipe.Close()
	}
}

// supervise attends to the command in the background.
func (s *started) supervise(parent context.Context) *Process {
	ctx, stop := context.WithCancel(parent)
	process := &Process{stop: stop, done: make(chan struct{})}
	go func() {
		defer close(process.done)
		defer stop()
		process.result, process.err = s.attend(parent, ctx)
	}()
	return process
}

// attend sees a started command to its end, and leaves nothing of it running. The end
// of ctx stops it, which is an error only if parent has ended too.
func (s *started) attend(parent, ctx context.Context) (Result, error) {
	cmd, group, opts := s.cmd, s.group, s.opts
	defer s.hangUp()
	if opts.Tether {
		defer group.tether()()
	}
	begun := time.Now()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if opts.Timeout > 0 {
		defer time.AfterFunc(opts.Timeout, func() { stop(errTimedOut) }).Stop()
	}
	var draining sync.WaitGroup
	for _, kept := range s.tails {
		draining.Go(func() { kept.drain(stop) })
	}
	ended := make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		defer close(ended)
		group.terminate()
	})

	err := cmd.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	result := Result{ExitCode: cmd.ProcessState.ExitCode(), Duration: time.Since(begun)}
	if !spare() {
		// A command that answers our signal with status 0 has still not passed.
		result.ExitCode, result.TimedOut = -1, errors.Is(context.Cause(ctx), errTimedOut)
		<-ended
	}
	group.close()
	for _, kept := range s.tails {
		_ = kept.pipe.SetReadDeadline(time.Now().Add(linger)) // Windows has none, and no child leaves its job
	}
	draining.Wait()
	result.Tail, result.Truncated = s.tails[0].text()
	err = cmp.Or(err, s.tails[0].err)
	if opts.Errors != nil {
		result.ErrorTail, _ = s.tails[1].text()
		err = cmp.Or(err, s.tails[1].err)
	}
	if !result.Passed() {
		err = cmp.Or(parent.Err(), err)
	}
	return result, err
}
