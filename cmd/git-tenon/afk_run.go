package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"git-tenon/cmd/git-tenon/dashboard"
	"git-tenon/engine"
	"git-tenon/engine/afk"
	"git-tenon/engine/text"
)

func afkRunCommand() command {
	return command{
		name: "afk run", summary: "Have agents work on the queued Changes", example: "afk run --once",
		about: "Each Change gets a worktree and the Brief's agent, and moves on as far as its guards allow.\n" +
			"The runner stops at a review gate, and never approves. Ctrl-C leaves the Changes queued.",
		setup: func(flags *pflag.FlagSet) action {
			opts := afk.Options{Version: version()}
			flags.BoolVar(&opts.Once, "once", false, "work until nothing is ready, and exit")
			flags.StringVar(&opts.Remote, "remote", "", "share the queue with other machines through the remote of this `name`")
			return func(c *call) error { return runQueue(c, opts) }
		},
	}
}

// runReport is the queue as a runner left it, and the Changes that it saw to their end.
type runReport struct {
	Ended int                  `json:"ended"`
	Queue []engine.QueueStatus `json:"queue"`
}

func runQueue(c *call, opts afk.Options) error {
	e, err := c.open()
	if err != nil {
		return err
	}
	b, err := e.Briefs().Resolve()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait for the hooks

	c.msg.notices(b.Config.Warnings()...)
	if port := b.Config.Server.Port; port != nil {
		server, err := dashboard.Listen(ctx, ".", *port)
		if err != nil {
			return err
		}
		c.msg.line("The dashboard is at %s", server.URL())
		go func() {
			if err := server.Serve(ctx); err != nil {
				c.msg.fault(engine.Explain(err))
			}
		}()
	}
	if !opts.Once {
		c.msg.line("Working on the queue, by the %s Brief. Press Ctrl-C to stop.", b.Source)
	}
	board := newRunBoard(c.msg)
	opts.Report = board.report
	err = afk.Run(ctx, e, opts)
	board.close()
	if err != nil {
		return err
	}
	// The runs have bound Changes to branches since e read the config.
	now, err := engine.Open(c.ctx, ".", c.engineOptions())
	if err != nil {
		return err
	}
	defer now.Close()
	queue, err := now.QueueList()
	if err != nil {
		return err
	}
	return report(c, runReport{Ended: board.ended, Queue: queue}, func(c *call, left runReport) {
		c.out.line("%s ended, and the queue has %d left.", text.Count(left.Ended, "Change"), len(left.Queue))
		if len(left.Queue) > 0 {
			showQueue(c, left.Queue)
		}
	})
}
