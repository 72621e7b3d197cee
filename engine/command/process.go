package command

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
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
	cmd    *exec.Cmd
	group  group
	output *os.File
	opts   Options
}

// supervise attends to the command in the background.
func (s started) supervise(parent context.Context) *Process {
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
func (s started) attend(parent, ctx context.Context) (Result, error) {
	cmd, group, output, opts := s.cmd, s.group, s.output, s.opts
	defer output.Close()
	if opts.Tether {
		defer group.tether()()
	}
	begun := time.Now()
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, opts.Timeout, errTimedOut)
		defer cancel()
	}
	kept := tail{live: opts.Output}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		kept.drain(output)
	}()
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
	_ = output.SetReadDeadline(time.Now().Add(linger)) // Windows has none, and no child leaves its job
	<-drained
	result.Tail, result.Truncated = kept.text()
	if !result.Passed() {
		err = cmp.Or(parent.Err(), err)
	}
	return result, cmp.Or(err, kept.err)
}
