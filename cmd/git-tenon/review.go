package main

import (
	"cmp"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

func reviewCommands() []command {
	return []command{{
		name: "review request", args: "[<change>]", summary: "Ask for a review of the step's work",
		about:   "Every other condition of leaving the step must already hold.",
		example: `review request --comment "Mind the retry logic"`,
		setup: func(flags *pflag.FlagSet) action {
			opts := reviewFlags(flags, true)
			return reporting(func(c *call, e *engine.Engine) (*engine.Reviewed, error) { return e.RequestReview(opts(c)) },
				showReviewed("Requested a review of"))
		},
	}, {
		name: "review show", args: "[<change>]", summary: "Show the diff since the request or the last approval",
		example: "review show fix-login",
		setup: func(flags *pflag.FlagSet) action {
			opts := reviewFlags(flags, false)
			return reporting(func(c *call, e *engine.Engine) (*engine.ReviewReport, error) { return e.ShowReview(opts(c)) }, showReview)
		},
	}, acknowledgeCommand(), {
		name: "review revoke", args: "[<change>]", summary: "Withdraw the step's approvals and requests",
		example: "review revoke",
		setup: func(flags *pflag.FlagSet) action {
			opts := reviewFlags(flags, false)
			return reporting(func(c *call, e *engine.Engine) (*engine.Reviewed, error) { return e.Revoke(opts(c)) },
				showReviewed("Revoked the review of"))
		},
	}}
}

func reviewFlags(flags *pflag.FlagSet, withComment bool) func(*call) engine.ReviewOptions {
	var opts engine.ReviewOptions
	flags.StringVar(&opts.Event, "event", "", "the `event` by which the step is to be left")
	if withComment {
		flags.StringVar(&opts.Comment, "comment", "", "`text` to keep with it")
	}
	return func(c *call) engine.ReviewOptions {
		opts.Change = c.change
		return opts
	}
}

func eventName(event string) string {
	if event == workflow.EventFinish {
		return "finishing"
	}
	return cmp.Or(event, "every event")
}

func showReviewed(did string) func(*call, *engine.Reviewed) {
	return func(c *call, done *engine.Reviewed) {
		details := eventName(done.Event)
		if done.Tip != "" {
			details += " at " + done.Tip.Short()
		}
		if done.Signed {
			details += ", signed"
		}
		c.out.line("%s step %s of %s (%s).", did, done.Step.ID, c.out.bold(done.Change), details)
		c.out.next(done.Next)
	}
}

func showReview(c *call, report *engine.ReviewReport) {
	p := c.out
	p.line("%s is in step %s, whose gate is %s.", p.bold(report.Change), report.Step.ID, report.Step.Gate)
	for _, review := range report.Reviews {
		standing := p.green("stands")
		if review.Lapsed != "" {
			standing = p.red("void: " + review.Lapsed)
		}
		p.line("  %s for %s by %s, %s: %s", review.Kind, eventName(review.Event), review.Actor, localTime(review.Time), standing)
		p.block("    ", review.Comment)
	}
	p.heading("The Change has " + text.Count(len(report.All), "file"))
	p.files(report.All, mostFiles)
	switch since := report.Since; {
	case since == nil:
		p.line("")
	case len(report.Files) == 0:
		p.line("\nNo file has changed since the %s by %s. For all of the work: git tenon diff %s", since.Kind, since.Actor, text.Shell(report.Change))
	default:
		p.heading("Since the " + since.Kind + " by " + since.Actor)
	}
	p.patch(report.Diff)
	p.line("")
	p.next(report.Next)
}
