package main

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/spf13/pflag"
	"gopkg.in/yaml.v3"

	"git-tenon/engine"
	"git-tenon/engine/brief"
	"git-tenon/engine/fault"
)

func briefCommands() []command {
	return []command{{
		name: "brief show", summary: "Show the Brief that applies, and why that one", example: "brief show",
		about: "A Brief is a WORKFLOW.md: the runner's settings and the agent's prompt. Secrets are masked.",
		setup: noFlags(showBrief),
	}, {
		name: "brief check", args: "[<file>]", summary: "Check a Brief, by default the one that applies", example: "brief check WORKFLOW.md",
		setup: noFlags(checkBrief),
	}, {
		name: "brief render", args: "[<change>]", summary: "Print the prompt that an agent would get", example: "brief render fix-login",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (engine.RenderedBrief, error) { return e.RenderBrief(c.change) },
			func(c *call, rendered engine.RenderedBrief) { c.out.block("", rendered.Prompt) })),
	}, {
		name: "brief add", summary: "Store a Brief for this clone alone, ahead of the project's", example: "brief add --file ~/agents/WORKFLOW.md",
		setup: addBrief,
	}, {
		name: "brief remove", summary: "Remove this clone's stored Brief", example: "brief remove",
		setup: noFlags(reporting(func(_ *call, e *engine.Engine) (removedBrief, error) {
			removed, err := e.Briefs().Remove()
			return removedBrief{removed}, err
		}, func(c *call, answer removedBrief) {
			if answer.Removed {
				c.out.line("Removed the stored Brief.")
			} else {
				c.out.line("This clone has no stored Brief.")
			}
			c.out.next([]string{"git tenon brief show"})
		})),
	}}
}

type removedBrief struct {
	Removed bool `json:"removed"`
}

type checkedBrief struct {
	OK       bool            `json:"ok"`
	Path     string          `json:"path"`
	Commands []brief.Command `json:"commands"`
	Warnings []string        `json:"warnings"`
}

func describeBrief(b *brief.Brief) checkedBrief {
	return checkedBrief{OK: true, Path: b.Path, Commands: b.Masked().Config.Commands(), Warnings: b.Config.Warnings()}
}

func (c *call) resolveBrief() (*brief.Brief, error) {
	e, err := c.open()
	if err != nil {
		return nil, err
	}
	return e.Briefs().Resolve()
}

func checkBrief(c *call) error {
	load := c.resolveBrief
	if len(c.args) > 0 {
		load = func() (*brief.Brief, error) { return brief.Load(c.args[0]) }
	}
	b, err := load()
	if err != nil {
		return err
	}
	return report(c, describeBrief(b), func(c *call, checked checkedBrief) {
		c.out.line("%s %s is a valid Brief. It runs:", c.out.green("✓"), checked.Path)
		for _, run := range checked.Commands {
			c.out.line("  %s", c.out.bold(run.Key))
			c.out.block("    ", run.Run)
		}
		c.out.notices(checked.Warnings...)
	})
}

func addBrief(flags *pflag.FlagSet) action {
	file := flags.String("file", "", "the `path` of the Brief to copy")
	return reporting(func(_ *call, e *engine.Engine) (checkedBrief, error) {
		if *file == "" {
			return checkedBrief{}, fault.New("usage", "git tenon brief add needs a file").WithHint("git tenon brief add --file WORKFLOW.md")
		}
		b, err := e.Briefs().Add(*file)
		if err != nil {
			return checkedBrief{}, err
		}
		return describeBrief(b), nil
	}, func(c *call, added checkedBrief) {
		c.out.line("Stored a copy of %s. In this clone it applies until git tenon brief remove.", added.Path)
		c.out.notices(added.Warnings...)
	})
}

func showBrief(c *call) error {
	b, err := c.resolveBrief()
	if err != nil {
		return err
	}
	b = b.Masked()
	settings, err := settingsText(b.Config)
	if err != nil {
		return err
	}
	return report(c, b, func(c *call, b *brief.Brief) {
		c.out.line("%s Brief %s", c.out.bold(string(b.Source)), b.Path)
		c.out.line("It applies because %s.", b.Reason)
		c.out.notices(b.Config.Warnings()...)
		c.out.heading("Settings")
		c.out.block("  ", settings)
		c.out.heading("Prompt")
		c.out.block("  ", cmp.Or(strings.TrimSpace(b.Body), "The body is empty, so the built-in prompt applies. git tenon brief render prints it."))
	})
}

// settingsText goes by way of JSON, which masks, and writes that as block YAML.
func settingsText(config brief.Config) (string, error) {
	data, err := json.Marshal(config)
	if err != nil {
		return "", err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return "", err
	}
	var plain func(*yaml.Node)
	plain = func(node *yaml.Node) {
		node.Style = 0
		for _, child := range node.Content {
			plain(child)
		}
	}
	plain(&root)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = encoder.Encode(&root)
	return out.String(), err
}
