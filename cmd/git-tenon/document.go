package main

import (
	"fmt"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

func documentCommands() []command {
	return []command{{
		name: "document read", args: "[<change>] <path>|all", summary: "Print what the previous step handed over, and record that it was read",
		example: "document read all",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) ([]engine.Document, error) {
			return e.ReadDocuments(c.change, c.args[0])
		}, showDocuments)),
	}, {
		name: "document status", args: "[<change>]", summary: "List the step's inputs and every visit's files",
		example: "document status --json",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Documents, error) {
			return e.DocumentStatus(c.change)
		}, showDocumentStatus)),
	}}
}

func showDocuments(c *call, documents []engine.Document) {
	if len(documents) == 0 {
		c.msg.line("This step has no inputs, so there is nothing to read.")
	}
	for i, document := range documents {
		if i > 0 {
			c.out.line("")
		}
		c.out.line("%s", c.out.bold("==> "+text.Path(document.Path)+" <=="))
		c.out.block("", document.Content)
	}
}

func (p *printer) inputs(inputs []engine.Input) {
	for _, input := range inputs {
		state := p.yellow("unread  ")
		if input.Read {
			state = p.green("read    ")
		}
		p.line("  %s  %s", state, text.Path(input.Path))
	}
}

func showDocumentStatus(c *call, report *engine.Documents) {
	p := c.out
	p.line("%s has %s and %s.", p.bold(report.Change), text.Count(len(report.Inputs), "input"), text.Count(len(report.Outputs), "output"))
	if len(report.Inputs) > 0 {
		p.heading("Inputs")
		p.inputs(report.Inputs)
	}
	for i, output := range report.Outputs {
		if i == 0 || output.Visit != report.Outputs[i-1].Visit {
			p.heading(fmt.Sprintf("Visit %d: %s", output.Visit, output.Step))
		}
		p.files(report.Outputs[i:i+1], 0)
	}
	if len(report.Required) > 0 {
		p.heading("Required")
	}
	for _, required := range report.Required {
		state := p.red("missing ")
		if required.Satisfied {
			state = p.green("written ")
		}
		p.line("  %s  %s", state, text.Path(required.Path))
	}
	if len(report.Lost) > 0 {
		p.heading("Lost to a reset")
	}
	for _, path := range report.Lost {
		p.line("  %s", text.Path(path))
	}
	if report.Unknown != nil {
		p.heading("The open visit's files are unknown")
		p.blockers([]engine.Blocker{*report.Unknown})
	}
}
