package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

func workflowCommands() []command {
	return []command{{
		name: "workflow list", summary: "List the Workflows that this project can use", example: "workflow list",
		setup: noFlags(consulting(func(_ *call, library workflow.Library) ([]engine.WorkflowInfo, error) {
			return engine.ListWorkflows(library)
		}, showWorkflows)),
	}, {
		name: "workflow validate", args: "[<name>|<file>]", summary: "Check one Workflow, or all of them",
		example: "workflow validate .pipeline/workflows/release-note.yaml",
		setup: noFlags(consulting(func(c *call, library workflow.Library) (engine.Validated, error) {
			return engine.ValidateWorkflows(library, c.arg(0))
		}, showValidated)),
	}, {
		name: "workflow plan", args: "[<change>]", summary: "Show the Plan that a Change froze, and how its file has drifted",
		example: "workflow plan --json",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.FrozenPlan, error) { return e.Plan(c.change) }, showPlan)),
	}, {
		name: "workflow graph", args: "[<name>]", summary: "Draw a Workflow, or this branch's Change",
		about:   "The name is a Workflow, <workflow>:<track>, or a file.",
		example: "workflow graph default:lite --format svg > lite.svg",
		setup:   graph,
	}, {
		name: "workflow schema", summary: "Print the JSON Schema of Workflow files, for editors",
		example: "workflow schema > .pipeline/workflow.schema.json",
		setup: noFlags(func(c *call) error {
			_, err := c.out.Write(workflow.Schema())
			return err
		}),
	}}
}

// consulting is reporting for a question about Workflows, which needs no repository.
func consulting[T any](ask func(*call, workflow.Library) (T, error), show func(*call, T)) action {
	return func(c *call) error {
		library := workflow.NewLibrary(".")
		if e, err := c.open(); err == nil {
			library = e.Library()
		} else if !errors.Is(err, gitstate.ErrNotRepository) {
			return err
		}
		c.msg.notices(library.Notice())
		answer, err := ask(c, library)
		if err != nil {
			return err
		}
		return report(c, answer, show)
	}
}

func showWorkflows(c *call, workflows []engine.WorkflowInfo) {
	rows := [][]string{{"WORKFLOW", "FROM", "TRACKS", "DESCRIPTION"}}
	for _, w := range workflows {
		about := w.Description
		if !w.Valid {
			about = "invalid: git tenon workflow validate " + w.Name
		}
		rows = append(rows, []string{w.Name, w.Source, cmp.Or(strings.Join(w.Tracks, ", "), "-"), about})
	}
	c.out.table("", rows)
}

func showValidated(c *call, validated engine.Validated) {
	for _, w := range validated.Workflows {
		shape := "flat"
		if len(w.Tracks) > 0 {
			shape = "Tracks " + strings.Join(w.Tracks, ", ")
		}
		c.out.line("%s %s is valid (%s).", c.out.green("✓"), w.Name, shape)
	}
}

func showPlan(c *call, frozen *engine.FrozenPlan) {
	p := c.out
	p.line("%s follows %s, frozen as %s.\n", p.bold(frozen.Change), planName(frozen.Plan.Workflow, &frozen.Plan.Track), frozen.Fingerprint)
	p.block("", frozen.Plan.Text(frozen.CurrentStep))
	if frozen.Drift != nil {
		p.line("")
		p.notices(frozen.Drift.Notice)
		p.patch(frozen.Drift.Diff)
	}
}

func graph(flags *pflag.FlagSet) action {
	format := flags.String("format", "text", "the `format`: text, mermaid or svg")
	track := flags.String("track", "", "draw only this `track`")
	return consulting(func(c *call, library workflow.Library) ([]engine.Drawing, error) {
		if c.arg(0) != "" {
			return engine.DrawWorkflow(library, c.arg(0), *track, *format)
		}
		e, err := c.open()
		if err != nil {
			return nil, err
		}
		return e.DrawChange("", *format)
	}, func(c *call, drawings []engine.Drawing) {
		for i, drawing := range drawings {
			if i > 0 {
				c.out.line("")
			}
			c.out.block("", drawing.Graph)
		}
	})
}
