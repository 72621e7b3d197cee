package main

import (
	"fmt"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
)

func afkCommands() []command {
	return append([]command{{
		name: "afk enqueue", args: "[<change>]", summary: "Queue a Change for unattended work", example: "afk enqueue fix-login",
		about: "Its Track must have automation.eligible.",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Enqueued, error) { return e.Enqueue(c.change) }, showEnqueued)),
	}, afkRunCommand(), {
		name: "afk cancel", args: "[<change>]", summary: "Take a Change out of the queue, and stop its agent", example: "afk cancel fix-login",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.Enqueued, error) { return e.Dequeue(c.change, "") },
			func(c *call, answer engine.Enqueued) {
				c.out.line("%s is out of the queue. Its branch and any workspace stay.", c.out.bold(answer.Change))
				c.out.next([]string{"git tenon afk status " + text.Shell(answer.Change)})
			})),
	}, {
		name: "afk status", args: "[<change>]", summary: "Show the queue, or one Change's place in it", example: "afk status",
		setup: noFlags(afkStatus),
	}, {
		name: "afk logs", args: "[<change>]", summary: "Print this clone's log of a Change's runs", example: "afk logs fix-login",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.RunLog, error) { return e.RunLog(c.change) },
			func(c *call, log engine.RunLog) {
				if log.Log == "" {
					c.msg.line("This clone has no log of %s. A log stays where git tenon afk run wrote it.", log.Change)
				}
				c.out.block("", log.Log)
			})),
	}}, briefCommands()...)
}

func showEnqueued(c *call, answer engine.Enqueued) {
	if answer.Error != nil {
		c.msg.fault(answer.Error)
		return
	}
	c.out.line("%s is queued for unattended work.", c.out.bold(answer.Change))
	if answer.Notice != "" {
		c.msg.notices(answer.Notice)
	}
	c.out.next([]string{"git tenon afk run"})
}

func afkStatus(c *call) error {
	if c.change == "" {
		return reporting(func(_ *call, e *engine.Engine) ([]engine.QueueStatus, error) { return e.QueueList() }, showQueue)(c)
	}
	return reporting(func(c *call, e *engine.Engine) (*engine.QueueStatus, error) { return e.QueueStatus(c.change) },
		func(c *call, status *engine.QueueStatus) {
			c.out.line("%s is in step %s, on branch %s.", c.out.bold(status.Change), status.Step, status.Branch)
			c.out.queueStatus(status)
		})(c)
}

func showQueue(c *call, queue []engine.QueueStatus) {
	if len(queue) == 0 {
		c.msg.line("The queue is empty. Add a Change with git tenon afk enqueue <change>.")
		return
	}
	rows := [][]string{{"CHANGE", "STEP", "STATE", "DETAIL"}}
	var next []string
	for _, status := range queue {
		rows = append(rows, []string{status.Change, status.Step, string(status.State), queueDetail(&status)})
		if status.Next != "" {
			next = append(next, status.Next)
		}
	}
	c.out.table("", rows)
	for _, command := range next {
		c.out.next([]string{command})
	}
}

func queueDetail(status *engine.QueueStatus) string {
	switch status.State {
	case runlog.Running:
		return fmt.Sprintf("attempt %d, turn %d, by %s", status.Attempt, status.Turn, status.Runner)
	case runlog.Retrying:
		return fmt.Sprintf("at %s; attempt %d failed: %s", status.RetryAt.Local().Format(time.TimeOnly), status.Attempt, status.Reason)
	default:
		return status.Reason
	}
}

func (p *printer) queueStatus(status *engine.QueueStatus) {
	if status == nil {
		return
	}
	p.heading("Unattended work")
	p.table("  ", [][]string{{string(status.State), queueDetail(status)}})
	if status.Workspace != "" {
		p.line("  in %s", text.Path(status.Workspace))
	}
	if status.Next != "" {
		p.line("  → %s", p.cyan(status.Next))
	}
}
