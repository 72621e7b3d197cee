package main

import (
	"strconv"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/hooks"
)

func verifyCommands() []command { return []command{verifyCommand(), whyCommand()} }

func verifyCommand() command {
	return command{
		name: "verify", args: "[<change>]", summary: "Say whether the work may be merged",
		about: "It judges every Change in base..head again, under the base's Workflows and policy.\n" +
			"It exits 2 if anything blocks, and 3 if state or history is missing.",
		example: "verify --base origin/main",
		setup: func(flags *pflag.FlagSet) action {
			var opts engine.VerifyOptions
			flags.StringVar(&opts.Base, "base", "", "the `ref` to merge into (default: the default branch)")
			flags.StringVar(&opts.Head, "head", "", "the `revision` to merge (default: HEAD, or the named Change's branch)")
			flags.BoolVar(&opts.InProgress, "in-progress", false, "ask only that the way so far and the current step's guards hold")
			flags.BoolVar(&opts.Rerun, "rerun", false, "run the guards' commands and the tests again")
			flags.StringVar(&opts.Remote, "remote", "", "also take state from this `remote`, a name or an address")
			exempt := flags.String("exempt", "", "pass without checking, and print this `reason`")
			format := flags.String("format", "text", "the `format`: text, json, github or markdown")
			return func(c *call) error {
				show, known := map[string]func(*call, *engine.Verification){
					"text": showVerification, "json": nil, "github": showAnnotations, "markdown": showMarkdown,
				}[*format]
				if !known {
					return fault.New("usage", "there is no format %q", *format).WithHint("%s", text.Choices(*format, []string{"text", "json", "github", "markdown"}))
				}
				for _, name := range []string{"base", "head"} {
					if flag := flags.Lookup(name); flag.Changed && flag.Value.String() == "" {
						return fault.New("usage", "--%s is empty", name).WithHint("give a revision, or leave the flag out")
					}
				}
				if c.json, opts.Change = c.json || show == nil, c.change; flags.Changed("exempt") {
					opts.Exempt = exempt
				}
				return reporting(func(_ *call, e *engine.Engine) (*engine.Verification, error) { return e.Verify(opts) }, show)(c)
			}
		},
	}
}

func showVerification(c *call, v *engine.Verification) {
	p := c.out
	for _, change := range v.Changes {
		p.line("%s  %s  %s", p.bold(change.Change), planName(change.Workflow, change.Track), standing(change))
		rows := make([][]string, len(change.Results))
		for i, result := range change.Results {
			rows[i] = []string{string(result.Basis), result.Step, result.What}
		}
		p.table("  ", rows)
		p.line("")
	}
	mark := p.green("✓")
	if !v.OK {
		mark = p.red("✗")
	}
	p.line("%s %s", mark, conclusion(v))
	p.unmet(v.Blockers)
}

func (p *printer) unmet(findings []engine.Unmet) {
	for _, finding := range findings {
		finding.Message = located(finding)
		p.blockers([]engine.Blocker{finding.Blocker})
	}
}

// located is a finding's message with the Change that it is about.
func located(finding engine.Unmet) string {
	if finding.Change == "" {
		return finding.Message
	}
	return finding.Change + ": " + finding.Message
}

func standing(change engine.VerifiedChange) string {
	return string(change.State) + " in step " + change.Step
}

// conclusion is the answer in one sentence.
func conclusion(v *engine.Verification) string {
	recorded := 0
	for _, change := range v.Changes {
		for _, result := range change.Results {
			if result.Basis == engine.Recorded {
				recorded++
			}
		}
	}
	commits := text.Count(v.Commits, "commit") + " on top of " + v.Base.Short()
	switch {
	case v.Exempt != "":
		return "Exempt, so nothing was checked: " + v.Exempt
	case v.Exit() == fault.Refused:
		return "Cannot verify, which is no pass."
	case !v.OK:
		return "Blocked: " + commits + ", with " + text.Count(len(v.Blockers), "unmet condition") + "."
	case len(v.Changes) == 0:
		return "Passed: " + commits + ", and no work that needs a Change."
	case recorded > 0:
		return "Passed: " + commits + ". Results on the author's word: " + strconv.Itoa(recorded) + "."
	}
	return "Passed: " + commits + "."
}

func receiveCommands() []command {
	return []command{{
		name: "hook pre-receive", summary: "Judge a push on the server", example: "hook pre-receive", hook: true,
		about: "It reads git's lines from standard input, verifies the protected branches, and refuses\nstate that rewrites its history.",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Reception, error) {
			updates, err := hooks.ParseReceiveLines(c.stdin)
			if err != nil {
				return nil, err
			}
			return e.Receive(updates)
		}, func(c *call, reception *engine.Reception) {
			for _, refused := range reception.Refused {
				c.msg.line("%s the server refuses %s", c.msg.red("git tenon:"), refused.Ref)
				c.msg.unmet(refused.Blockers)
			}
		})),
	}}
}
