package main

import (
	"slices"

	"github.com/spf13/pflag"
)

// This file has what the man page and docs/commands.md say besides the commands.

const introduction = `A Change is one piece of work. It walks the steps of a Workflow, git records what each step
did, and one evaluator refuses a commit, a push, a step exit or a merge that breaks the step's guards.

Without a command, git tenon is status. Without a name, a command means the current branch's Change.
Results go to standard output and messages to standard error. With --json every command prints one
JSON value, also when it fails. Nothing prompts without a terminal.`

type definition struct {
	Term    string `json:"name"`
	Meaning string `json:"meaning"`
}

type glossary struct {
	title   string
	entries []definition
}

func glossaries() []glossary {
	return []glossary{{"Exit status", []definition{
		{"0", "Done, or everything holds. Reports such as status exit 0 whatever blocks."},
		{"1", "Wrong usage, an invalid file, an unknown name, or a failure."},
		{"2", "Blocked by a guard, a gate, an unread input, a test, a rule or a required Chain step."},
		{"3", "Refused or undecided: a sync conflict, a risk limit, a Track that is not eligible, or cannot verify."},
	}}, {"Environment", []definition{
		{"TENON_TRUST", "With the value 1, commands that would ask are allowed. A deny still denies. It is meant for CI."},
		{"TENON_CHANGE, TENON_STEP", "Given to every command that runs for a Change."},
		{"TENON_PREVIOUS_OUTPUT", "Given to the Chain step after one with pass_output."},
		{"TENON_JIRA_URL, TENON_JIRA_EMAIL, TENON_JIRA_TOKEN", "Your Jira site and credentials."},
		{"NO_COLOR", "Turns colour off."},
	}}, {"Files", []definition{
		{".pipeline/workflows/", "The project's Workflows."},
		{".tenon/", "Its policy and automations (config.yaml), command rules (rules.yaml) and test catalog (tests/)."},
		{"$XDG_CONFIG_HOME/tenon/", "Your own Workflows, rules, Brief and Jira settings."},
		{"refs/tenon/, refs/notes/tenon", "The Changes, and the notes on their commits."},
		{".git/tenon/", "What belongs to this clone alone: caches, trusted commands and logs."},
	}}}
}

// ownFlags lists a command's flags but --json, which all have.
func (cmd command) ownFlags() []definition {
	flags, _ := cmd.flags(new(bool))
	var list []definition
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		if flag.Name == "json" || flag.Hidden {
			return
		}
		if value != "" {
			value = " <" + value + ">"
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			usage += " (default: " + flag.DefValue + ")"
		}
		list = append(list, definition{"--" + flag.Name + value, usage})
	})
	return list
}
