package main

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

func routeCommands() []command {
	return []command{{
		name: "route", args: "<request>...", summary: "Find the Track that suits a request",
		about:   "A Track of the Workflow default is chosen; one of any other is offered.",
		example: "route 'Add a dark mode to the settings page'",
		setup: noFlags(consulting(func(c *call, library workflow.Library) (*engine.Routed, error) {
			return engine.Route(library, strings.Join(c.args, " "))
		}, showRoute)),
	}, {
		name: "assess", args: "[<path>...]", summary: "Say whether work on some files would fit a Track",
		about:   "It holds the paths, given from the repository root, against the Track's diff-risk limits.\nIt exits 3 over them, and 1 if the Track has none.",
		example: "assess --files api/auth.go go.mod",
		setup: func(flags *pflag.FlagSet) action {
			var opts engine.AssessOptions
			flags.StringArrayVar(&opts.Files, "files", nil, "the `paths` that the work would touch")
			flags.StringVar(&opts.Workflow, "workflow", "", "the Workflow's `name`, if not default")
			flags.StringVar(&opts.Track, "track", "", "the Track's `id`, if not lite")
			return consulting(func(c *call, library workflow.Library) (*engine.Assessment, error) {
				if opts.Files = append(opts.Files, c.args...); len(opts.Files) == 0 {
					return nil, fault.New("usage", "git tenon assess needs files").WithHint("git tenon assess --files <path>...")
				}
				return engine.Assess(library, opts)
			}, showAssessment)
		},
	}}
}

func showRoute(c *call, routed *engine.Routed) {
	p := c.out
	for _, name := range routed.Invalid {
		c.msg.notices("Workflow " + name + " is invalid and left out: git tenon workflow validate " + text.Shell(name))
	}
	switch {
	case routed.Selected != nil:
		p.line("The Track %s suits this best.", p.bold(planName(routed.Selected.Workflow, routed.Selected.Track)))
	case routed.NeedsChoice:
		p.line("Choose one of these Tracks:")
	default:
		p.line("No Track suits this.")
		p.next([]string{"git tenon tracks list"})
		return
	}
	rows := [][]string{{"TRACK", "SCORE", "START"}}
	for _, candidate := range routed.Candidates {
		rows = append(rows, []string{planName(candidate.Workflow, candidate.Track), strconv.Itoa(candidate.Score), startOn(candidate.TrackRef)})
	}
	p.table("  ", rows)
}

func showAssessment(c *call, a *engine.Assessment) {
	p, track := c.out, planName(a.Workflow, a.Track)
	if !a.Exceeded {
		p.line("%s These files are within the limits of %s.", p.green("✓"), track)
		return
	}
	p.line("These files are over the limits of %s:", track)
	for _, reason := range a.Reasons {
		p.line("  %s %s", p.red("✗"), reason)
	}
	if heavier := a.Recommendation; heavier != nil {
		p.line("The Track %s would take them.", p.bold(planName(heavier.Workflow, heavier.Track)))
		p.next([]string{startOn(*heavier)})
	} else {
		p.line("No other Track would take them either, so split the work.")
	}
}

func startOn(track engine.TrackRef) string {
	command := "git tenon init <change>"
	if track.Workflow != workflow.Default {
		command += " --workflow " + text.Shell(track.Workflow)
	}
	if track.Track != nil {
		command += " --track " + text.Shell(*track.Track)
	}
	return command
}
