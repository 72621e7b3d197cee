package main

import (
	"os"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/hooks"
)

func hookCommands() []command {
	commit := noFlags(judging("the commit", func(_ *call, e *engine.Engine) ([]engine.Verdict, error) { return e.CheckCommit() }))
	return []command{{
		name: "hook pre-commit", summary: "Judge the commit being made", example: "hook pre-commit", hook: true,
		setup: commit,
	}, {
		name: "hook pre-merge-commit", summary: "Judge the merge being committed", example: "hook pre-merge-commit", hook: true,
		setup: commit,
	}, {
		name: "hook pre-push", args: "[<remote>] [<address>]", summary: "Judge every Change in a push", hook: true,
		about: "It reads git's lines from standard input.", example: `hook pre-push "$@"`,
		setup: noFlags(judging("the push", func(c *call, e *engine.Engine) ([]engine.Verdict, error) {
			push, err := hooks.ReadPush(e, c.args, c.stdin, os.Getenv)
			if err != nil {
				return nil, err
			}
			return e.CheckPush(push)
		})),
	}}
}

// hookVerdict is the verdicts on all the Changes in a commit or a push.
type hookVerdict struct {
	OK       bool             `json:"ok"`
	Blockers []engine.Blocker `json:"blockers"`
	Changes  []engine.Verdict `json:"changes"`
}

func (v hookVerdict) Exit() fault.Exit { return engine.Verdict{OK: v.OK}.Exit() }

// judging makes a hook's action. It prints nothing unless something is blocked.
func judging(what string, judge func(*call, *engine.Engine) ([]engine.Verdict, error)) action {
	return reporting(func(c *call, e *engine.Engine) (hookVerdict, error) {
		verdicts, err := judge(c, e)
		all := hookVerdict{OK: true, Blockers: []engine.Blocker{}, Changes: append([]engine.Verdict{}, verdicts...)}
		for _, verdict := range verdicts {
			all.OK, all.Blockers = all.OK && verdict.OK, append(all.Blockers, verdict.Blockers...)
		}
		return all, err
	}, func(c *call, all hookVerdict) {
		for _, verdict := range all.Changes {
			if !verdict.OK {
				c.msg.blocked(&engine.BlockedError{Action: what, Verdict: verdict})
			}
		}
	})
}
