package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

// completeVerb is what the completion scripts call, with the words typed so far.
// The last is the one being completed, and may be empty.
const completeVerb = "__complete"

// candidate is a completion. Shells that can show its description do.
type candidate struct{ word, description string }

func (c *call) complete(words []string) {
	if len(words) == 0 {
		return
	}
	typed, word := words[:len(words)-1], words[len(words)-1]
	seen := map[string]bool{}
	for _, found := range c.candidates(typed, word) {
		if !strings.HasPrefix(found.word, word) || seen[found.word] || text.Line(found.word) != found.word {
			continue
		}
		if seen[found.word] = true; found.description == "" {
			c.out.line("%s", found.word)
		} else {
			c.out.line("%s\t%s", found.word, found.description)
		}
	}
}

func (c *call) candidates(typed []string, word string) []candidate {
	if len(typed) > 0 && typed[0] == "help" {
		return commandWords(typed[1:])
	}
	found := commandWords(typed)
	cmd, rest, err := lookup(typed)
	if err != nil || len(typed) == 0 && !strings.HasPrefix(word, "-") {
		return found
	}
	flags, _ := cmd.flags(new(bool))

	// A flag's value is the next word, or follows an equals sign.
	prefix, valueOf := "", ""
	if name, _, joined := strings.Cut(word, "="); joined {
		prefix, valueOf = name+"=", name
	} else if len(rest) > 0 {
		valueOf = rest[len(rest)-1]
	}
	_ = flags.Parse(rest) // an unfinished line is seldom valid
	if flag := flags.Lookup(strings.TrimPrefix(valueOf, "--")); flag != nil && strings.HasPrefix(valueOf, "--") && flag.NoOptDefVal == "" {
		kind, _ := pflag.UnquoteUsage(flag)
		return c.values(kind, prefix, cmd, flags)
	}
	if strings.HasPrefix(word, "-") {
		flags.VisitAll(func(flag *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(flag)
			found = append(found, candidate{"--" + flag.Name, usage})
		})
		return found
	}

	// Where the Change's name may be left out, the word can be either of two arguments.
	slots, at := strings.Fields(cmd.args), flags.NArg()
	positions := []int{at}
	if len(slots) > 0 && slots[0] == "[<change>]" && (at == 0 || !c.isChange(flags.Arg(0))) {
		if positions = []int{at + 1}; at == 0 {
			positions = []int{1, 0}
		}
	}
	for _, i := range positions {
		if i < len(slots) {
			found = append(found, c.values(slotKind(cmd, slots[i]), "", cmd, flags)...)
		}
	}
	return found
}

// commandWords lists the words that can follow typed in a command's name.
func commandWords(typed []string) []candidate {
	var found []candidate
	for _, cmd := range allCommands() {
		words := strings.Fields(cmd.name)
		if len(words) <= len(typed) || !slices.Equal(words[:len(typed)], typed) {
			continue
		}
		next := candidate{word: words[len(typed)]}
		if len(words) == len(typed)+1 {
			next.description = cmd.summary
		}
		found = append(found, next)
	}
	return found
}

// slotKind says what an argument names, from how the usage line shows it.
func slotKind(cmd command, slot string) string {
	kind, _, _ := strings.Cut(strings.TrimLeft(slot, "[<"), ">")
	switch family, _, _ := strings.Cut(cmd.name, " "); {
	case cmd.name == "init":
		return ""
	case family == "tracks":
		return "workflow:track"
	case kind == "name" && family == "workflow":
		return "workflow"
	case kind == "name" && family == "chain":
		return "chain"
	case kind == "other":
		return "change"
	case kind == "path" && family == "document":
		return "input"
	case kind == "id" && family == "skill":
		return "skill"
	}
	return kind
}

func (c *call) isChange(name string) bool {
	e, err := c.open()
	return err == nil && e.Exists(name)
}

// values lists the names of one kind. Whatever goes wrong, there are just none.
func (c *call) values(kind, prefix string, cmd command, flags *pflag.FlagSet) []candidate {
	names := shells()
	if kind != "shell" {
		e, err := c.open()
		if err != nil {
			return nil
		}
		question := engine.NameQuestion{Kind: kind, Ended: cmd.name == "task reopen"}
		if question.Workflow, _ = flags.GetString("workflow"); flags.NArg() > 0 && c.isChange(flags.Arg(0)) {
			question.Change = flags.Arg(0)
		}
		names = e.Names(question)
	}
	found := make([]candidate, len(names))
	for i, name := range names {
		found[i].word = prefix + name
	}
	return found
}
