package agent

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-tenon/engine/command"
)

// Approver judges a shell command that an agent asks to run.
type Approver func(script string) command.Verdict

// ByRules approves what the gate allows without asking, unless it would get
// round the hooks or take a person's decision.
func ByRules(gate *command.Gate) Approver {
	return func(script string) command.Verdict {
		if bypass, found := command.FindBypass(script); found {
			return command.Verdict{Decision: command.Deny, Reason: "this command " + string(bypass)}
		}
		verdict, err := gate.Judge(command.Command{Script: unwrap(script)})
		if err != nil {
			return command.Verdict{Decision: command.Deny, Reason: err.Error()}
		}
		return verdict
	}
}

// unwrap takes off the `/bin/bash -lc` that Codex puts round every command,
// which no rule should have to allow. Anything but exactly that is left whole.
func unwrap(script string) string {
	count := 0
	for _, err := range syntax.NewParser().WordsSeq(strings.NewReader(script)) {
		if err != nil {
			return script
		}
		count++
	}
	calls := command.Calls(script)
	if count != 3 || len(calls) == 0 || len(calls[0].Words) != count {
		return script
	}
	shell, flag, inner := calls[0].Words[0], calls[0].Words[1], calls[0].Words[2]
	dir, name := path.Split(shell.Text)
	if shell.Dynamic || flag.Dynamic || inner.Dynamic ||
		!slices.Contains([]string{"", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, dir) ||
		!slices.Contains([]string{"sh", "bash", "zsh"}, name) || flag.Text != "-c" && flag.Text != "-lc" {
		return script
	}
	return inner.Text
}
