package main

import (
	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/change"
)

func syncCommands() []command {
	return []command{{
		name: "sync", args: "[<remote>]", summary: "Exchange Changes and notes with a remote",
		about: "It fetches, checks and merges the remote's state, then pushes this clone's. It never forces\n" +
			"and sends no code. A conflict holds back that Change alone, and exits 3.",
		example: "sync --change fix-login",
		setup: func(flags *pflag.FlagSet) action {
			keep := flags.String("keep", "", "settle conflicts for this `side`: ours (this clone) or theirs")
			only := flags.String("change", "", "publish only the Change with this `name`")
			return reporting(func(c *call, e *engine.Engine) (*engine.Synced, error) {
				return e.Sync(engine.SyncOptions{Remote: c.arg(0), Change: *only, Keep: change.Side(*keep)})
			}, showSynced)
		},
	}}
}

func showSynced(c *call, done *engine.Synced) {
	p := c.out
	p.synced("Received from", done.Remote, done.Received)
	p.synced("Sent to", done.Remote, done.Sent)
	for _, settled := range done.Settled {
		p.line("Kept %s in %s; the other side stays in its history:", settled.Conflicts[0].Kept, p.bold(settled.Change))
		p.conflicts(settled.Conflicts)
	}
	for _, conflicted := range done.Conflicts {
		p.line("%s %s differs here (ours) and on %s (theirs), and was not synced:", p.red("conflict:"), p.bold(conflicted.Change), done.Remote)
		p.conflicts(conflicted.Conflicts)
		p.line("  settle it: %s\n         or: %s", p.cyan(conflicted.Next[0]), p.cyan(conflicted.Next[1]))
	}
	if done.OK && len(done.Received)+len(done.Sent) == 0 {
		p.line("Up to date with %s.", done.Remote)
	}
	_ = p.flush() // keeps the order on a terminal; finish reports a failure
	c.msg.notices(done.Notices...)
	for _, refusal := range done.Refused {
		c.msg.fault(refusal)
	}
	if done.Rejected != nil {
		c.msg.fault(done.Rejected)
	}
}

func (p *printer) synced(verb, remote string, changes []engine.SyncedChange) {
	if len(changes) == 0 {
		return
	}
	const limit = 20
	var rows [][]string
	for _, c := range changes[:min(len(changes), limit)] {
		where := "in step " + c.Step
		if c.State != change.Active {
			where = string(c.State)
		}
		rows = append(rows, []string{c.Change, c.How, where})
	}
	p.line("%s %s:", verb, remote)
	if p.table("  ", rows); len(changes) > limit {
		p.line("  and %d more", len(changes)-limit)
	}
}

func (p *printer) conflicts(conflicts []change.Conflict) {
	for _, conflict := range conflicts {
		p.line("  %s\n    ours:   %s\n    theirs: %s", p.bold(conflict.What), conflict.Ours, conflict.Theirs)
	}
}
