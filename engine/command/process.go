package command

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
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

func supervise(parent context.Context, cmd *exec.Cmd, output *os.File, opts Options) (*Process, error) {
	ctx, stop := context.WithCancel(parent)
	process := &Process{stop: stop, done: make(chan struct{})}
	started := make(chan error, 1)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so keep it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(process.done)
		defer stop()
		group, err := startGroup(cmd)
		if err == nil && opts.Tether {
			defer group.tether()()
		}
		if started <- err; err == nil {
			process.result, process.err = attend(ctx, cmd, group, output, opts)
			if !process.result.Passed() {
				process.err = cmp.Or(parent.Err(), process.err)
			}
		}
	}()
	return process, <-started
}

// attend sees a started command to its end, and leaves nothing of it running.
func attend(ctx context.Context, cmd *exec.Cmd, group group, output *os.File, opts Options) (Result, error) {
	defer output.Close()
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
	return result, cmp.Or(err, kept.err)
}
