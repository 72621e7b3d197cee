package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-tenon/engine/fault"
)

// DefaultTimeout limits a [Permit.Run] that sets no limit of its own.
const DefaultTimeout = 15 * time.Minute

// Permit is a command that has passed the gate. It may be run more than once.
type Permit struct {
	command Command
	unset   []string
	// early marks the shell of a [Standby].
	early bool
}

// Options are our own side of a run. Nothing in them is shell text.
type Options struct {
	// Root is the checkout that the command's Dir is relative to.
	Root string
	// Args become $1, $2 and so on.
	Args []string
	// Env adds NAME=value pairs; Unset names variables that are not inherited.
	Env, Unset []string
	// Timeout defaults to [DefaultTimeout] for Run, and to none for Start.
	Timeout time.Duration
	// Stdin is the command's input; nil gives it none.
	Stdin io.Reader
	// Output gets stdout and stderr as they come, unescaped and in their order.
	Output io.Writer
	// Errors, if set, takes stderr instead, and is never written at the same time as Output.
	Errors io.Writer
	// Tether ends the command's children even when we are killed, at the cost of a process.
	Tether bool
	// Standby, if set, has been readied for this very run.
	Standby *Standby
}

// Result is how a command ended.
type Result struct {
	// ExitCode is -1 when a signal or we ended it.
	ExitCode int
	TimedOut bool
	Duration time.Duration
	// Tail is the last 64 KiB of output, unescaped; Truncated says there was more.
	Tail      string
	Truncated bool
	// ErrorTail is the end of stderr where [Options.Errors] has kept that out of Tail.
	ErrorTail string
}

// Passed reports whether the command ran to its end and exited 0.
func (r Result) Passed() bool { return r.ExitCode == 0 }

// Ending words how the command ended, to follow its name.
func (r Result) Ending() string {
	switch {
	case r.TimedOut:
		return fmt.Sprintf("timed out after %s", r.Duration.Round(100*time.Millisecond))
	case r.ExitCode < 0:
		return "was ended by a signal"
	default:
		return fmt.Sprintf("exited with status %d", r.ExitCode)
	}
}

// Run runs the command to its end. Failing and timing out are results; the error is
// for a command that could not start, a cancelled ctx, or an Output that failed,
// which stops the command.
func (p *Permit) Run(ctx context.Context, opts Options) (_ Result, err error) {
	if err := ctx.Err(); err != nil {
		return Result{ExitCode: -1}, err
	}
	running := opts.Standby.release(p.command.Script)
	if running == nil {
		if running, err = p.startFed(ctx, opts); err != nil {
			return Result{ExitCode: -1}, err
		}
	}
	running.opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	return running.attend(ctx, ctx)
}

// Start starts a command that runs until it exits, is stopped or ctx ends: a service.
func (p *Permit) Start(ctx context.Context, opts Options) (*Process, error) {
	running, err := p.startFed(ctx, opts)
	if err != nil {
		return nil, err
	}
	return running.supervise(ctx), nil
}

// startFed starts the command with opts.Stdin for its input.
func (p *Permit) startFed(ctx context.Context, opts Options) (*started, error) {
	if opts.Stdin == nil {
		return p.start(ctx, opts, nil, nil)
	}
	stdin, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	running, err := p.start(ctx, opts, stdin, nil)
	if err != nil {
		feed.Close()
		return nil, err
	}
	go func() {
		defer feed.Close()
		_, _ = io.Copy(feed, opts.Stdin) // a command need not read its input
	}()
	return running, nil
}

// Connect starts a command to talk to. Writing to the connection feeds its stdin and
// reading gives its stdout, so only stderr goes to Output. Closing it stops the command.
func (p *Permit) Connect(ctx context.Context, opts Options) (*Process, io.ReadWriteCloser, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer stdin.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, requests.Close())
	}
	defer stdout.Close()
	running, err := p.start(ctx, opts, stdin, stdout)
	if err != nil {
		requests.Close()
		replies.Close()
		return nil, nil, err
	}
	process := running.supervise(ctx)
	return process, connection{process, requests, replies}, nil
}

type connection struct {
	process           *Process
	requests, replies *os.File
}

func (c connection) Read(p []byte) (int, error)  { return c.replies.Read(p) }
func (c connection) Write(p []byte) (int, error) { return c.requests.Write(p) }

func (c connection) Close() error {
	err := c.requests.Close()
	c.process.Stop()
	return errors.Join(err, c.replies.Close())
}

func (p *Permit) start(ctx context.Context, opts Options, stdin, stdout *os.File) (*started, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.command.Script == "" {
		return nil, fault.New("invalid-command", "there is no command to run")
	}
	cmd := exec.Command(shell, append([]string{"-c", "--", p.command.Script, "sh"}, opts.Args...)...)
	if p.early {
		cmd.Args = append([]string{"sh", "-s", "--"}, opts.Args...)
	}
	cmd.Dir = filepath.Join(opts.Root, filepath.FromSlash(p.command.Dir))
	inherited := slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(p.unset, name) || slices.Contains(opts.Unset, name)
	})
	cmd.Env = slices.Concat(inherited, p.command.Env, opts.Env)
	if stdin != nil {
		cmd.Stdin = stdin
	}
	running := &started{cmd: cmd, opts: opts}
	sink, err := running.listen(opts.Output)
	if err != nil {
		return nil, err
	}
	defer sink.Close()
	cmd.Stdout, cmd.Stderr = cmp.Or(stdout, sink), sink
	if opts.Errors != nil {
		apart, err := running.listen(opts.Errors)
		if err != nil {
			running.hangUp()
			return nil, err
		}
		defer apart.Close()
		cmd.Stderr = apart
	}
	if running.group, err = startGroup(cmd); err != nil {
		running.hangUp()
		if _, missing := os.Stat(filepath.Clean(cmd.Dir)); missing != nil {
			err = missing // exec blames the shell for a missing folder
		}
		return nil, fault.New("command-not-started", "cannot start %s: %w", quoted(p.command.Script), err)
	}
	return running, nil
}
