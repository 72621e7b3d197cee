package main

import (
	"io"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/chain"
	gate "git-tenon/engine/command"
	"git-tenon/engine/text"
)

func runCommand() command {
	return command{
		name: "run", args: "<chain>", summary: "Run a Chain of commands and skills", example: "run pre-pr --dry-run",
		about: "It exits 2 if a required step fails or a command is held. A run for a Change goes\ninto its log, without the output.",
		setup: func(flags *pflag.FlagSet) action {
			var opts engine.RunOptions
			flags.BoolVar(&opts.DryRun, "dry-run", false, "say what would run, ask or be skipped")
			flags.StringVar(&opts.Change, "change", "", "run for this `change` instead of the branch's")
			return reporting(func(c *call, e *engine.Engine) (chain.Result, error) {
				view := &runView{msg: c.msg}
				opts.Live, opts.Observe = view.watch(c.msg), view.observe
				if !c.json {
					opts.Deliver, opts.LiveDelivers = view.watch(c.out), true
				}
				return e.RunChain(c.args[0], opts)
			}, showRun)
		},
	}
}

// runView shows a Chain's steps between their output.
type runView struct {
	msg *printer
	// midLine says that the output so far has left a line open.
	midLine bool
}

type watched struct {
	view *runView
	to   *printer
}

func (v *runView) watch(to *printer) io.Writer { return watched{v, to} }

func (w watched) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.view.midLine = p[len(p)-1] != '\n'
	}
	n, err := w.to.Write(p)
	if err != nil {
		return n, err
	}
	return n, w.to.flush()
}

func (v *runView) observe(depth int, step chain.StepResult) {
	p, indent := v.msg, strings.Repeat("  ", depth)
	if v.midLine {
		p.line("")
		v.midLine = false
	}
	name := oneLine(step.Name)
	switch step.Status {
	case "":
		p.line("%s%s %s", indent, p.cyan("▸"), p.bold(name))
	case chain.Passed:
		p.line("%s%s %s %s", indent, p.mark(true), name, p.took(time.Duration(step.DurationMS)*time.Millisecond))
	default:
		p.line("%s%s %s %s", indent, p.mark(false), name, stepOutcome(step))
		if step.Mode == chain.Check {
			p.block(indent+"  │ ", gate.LastLines(step.Output))
		}
	}
}

func stepOutcome(step chain.StepResult) string {
	outcome := string(step.Status)
	if !step.Required {
		outcome += " (optional)"
	}
	if step.Reason != "" {
		outcome += ": " + step.Reason
	}
	return outcome
}

func oneLine(s string) string { return text.Cut(strings.Join(strings.Fields(s), " "), 80) }

func showRun(c *call, result chain.Result) {
	switch {
	case result.DryRun:
		var rows [][]string
		result.Walk(func(depth int, step chain.StepResult) {
			rows = append(rows, []string{strings.Repeat("  ", depth) + oneLine(step.Name), string(step.Kind), stepOutcome(step)})
		})
		c.out.table("", rows)
		if step := result.Stopper(); step != nil && step.Hint != "" {
			c.out.line("%s %s", c.out.yellow("hint:"), step.Hint)
		}
	case result.Status == chain.Passed:
		c.msg.line("Chain %s passed.", result.Chain)
	default:
		c.msg.fault(engine.Explain(result.Err()))
	}
}
