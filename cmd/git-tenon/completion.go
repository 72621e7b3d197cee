package main

import (
	"embed"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

//go:embed completions
var completionScripts embed.FS

func shells() []string { return []string{"bash", "zsh", "fish"} }

type completionScript struct {
	Shell  string `json:"shell"`
	Script string `json:"script"`
}

func completionCommand() command {
	return command{
		name: "completion", args: "<shell>", summary: "Print the completion script for bash, zsh or fish",
		about:   "It completes commands, flags, Changes, events and Tracks, after git tenon as well as\ngit-tenon. The Debian package installs it for you. For zsh, save it as _git-tenon in a\nfolder on fpath; for fish, as ~/.config/fish/conf.d/git-tenon.fish.",
		example: "completion bash > ~/.local/share/bash-completion/completions/git-tenon",
		setup: noFlags(func(c *call) error {
			script, err := completionScripts.ReadFile("completions/" + c.args[0])
			if err != nil {
				return fault.New("usage", "there is no completion for %q", c.args[0]).WithHint("%s", text.Choices(c.args[0], shells()))
			}
			return report(c, completionScript{Shell: c.args[0], Script: string(script)}, func(c *call, s completionScript) {
				c.out.block("", s.Script)
			})
		}),
	}
}
