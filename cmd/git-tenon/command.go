package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// command is one thing that the program does.
type command struct {
	// name is one word or two, such as "review acknowledge".
	name string
	// args shows the arguments: <required>, [<optional>], and "..." after the last
	// for any number. A leading [<change>] is taken only when all are given.
	args string
	// summary is one line, about any more that help should say, and example a
	// command line after "git tenon".
	summary, about, example string
	// hook marks a command that git or an agent host calls.
	hook bool
	// setup declares the flags and returns what to do once they are parsed.
	setup func(*pflag.FlagSet) action
}

type action func(*call) error

// noFlags is the setup of a command with no flags of its own.
func noFlags(do action) func(*pflag.FlagSet) action { return func(*pflag.FlagSet) action { return do } }

// run runs one command line and returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := newCall(ctx, stdin, stdout, stderr)
	defer c.close()
	// A mistake is reported as JSON too, so this cannot wait for the flags to parse.
	flagsEnd := slices.Index(append(slices.Clone(args), "--"), "--")
	c.json = slices.Contains(args[:flagsEnd], "--json")
	return c.finish(c.dispatch(args))
}

func (c *call) dispatch(args []string) error {
	if len(args) > 0 && args[0] == completeVerb {
		c.complete(args[1:])
		return nil
	}
	cmd, rest, err := lookup(args)
	if err != nil {
		return err
	}
	flags, do := cmd.flags(&c.json)
	switch err := flags.Parse(rest); {
	case errors.Is(err, pflag.ErrHelp):
		return c.explain(cmd)
	case err != nil:
		return cmd.flagError(err, flags)
	}
	c.command = cmd
	if c.change, c.args, err = cmd.splitArgs(flags.Args()); err != nil {
		return err
	}
	return do(c)
}

func (cmd command) flags(json *bool) (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	flags.SetOutput(io.Discard)
	do := cmd.setup(flags)
	flags.BoolVar(json, "json", *json, "print one JSON value")
	return flags, do
}

// lookup finds the command that args start with. Without one, it is status.
func lookup(args []string) (command, []string, error) {
	if len(args) > 1 && args[0] == "--json" && !strings.HasPrefix(args[1], "-") {
		args = append(slices.Clone(args[1:]), "--json")
	}
	switch {
	case len(args) > 0 && (args[0] == "-h" || args[0] == "--help"):
		return helpCommand(), args[1:], nil
	case len(args) > 0 && args[0] == "--version":
		return versionCommand(), args[1:], nil
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		return statusCommand(), args, nil
	}

	var verbs, subcommands []string
	var single *command
	for _, cmd := range allCommands() {
		verb, sub, _ := strings.Cut(cmd.name, " ")
		switch {
		case verb != args[0]:
			if !slices.Contains(verbs, verb) {
				verbs = append(verbs, verb)
			}
		case sub == "":
			single = &cmd
		case len(args) > 1 && sub == args[1]:
			return cmd, args[2:], nil
		default:
			subcommands = append(subcommands, sub)
		}
	}
	switch {
	case single != nil:
		return *single, args[1:], nil
	case subcommands == nil:
		return command{}, nil, fault.New("unknown-command", "there is no command %q", args[0]).WithHint("%s", suggestCommand(args[0], verbs))
	case len(args) > 1 && (args[1] == "-h" || args[1] == "--help"):
		return helpCommand(), args[:1], nil
	case len(args) == 1 || strings.HasPrefix(args[1], "-"):
		return command{}, nil, fault.New("usage", "git tenon %s needs a subcommand", args[0]).WithHint("%s", text.Choices("", subcommands))
	}
	return command{}, nil, fault.New("unknown-command", "git tenon %s has no subcommand %q", args[0], args[1]).
		WithHint("%s", text.Choices(args[1], subcommands))
}

// suggestCommand also knows a subcommand that was typed without its first word.
func suggestCommand(word string, verbs []string) string {
	var meant []string
	for _, cmd := range allCommands() {
		if strings.HasSuffix(cmd.name, " "+word) {
			meant = append(meant, "git tenon "+cmd.name)
		}
	}
	if len(meant) > 0 {
		return "did you mean " + strings.Join(meant, ", or ") + "? " + text.Choices("", verbs)
	}
	return text.Choices(word, verbs)
}

func (cmd command) usage() string { return strings.TrimSpace("git tenon " + cmd.name + " " + cmd.args) }

func (cmd command) flagError(err error, flags *pflag.FlagSet) error {
	usage := fault.New("usage", "%w", err)
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usage.WithHint("git tenon help %s", cmd.name)
	}
	if unknown.GetSpecifiedShortnames() != "" && cmd.args != "" {
		return usage.WithHint("put -- before an argument that starts with a dash; see git tenon help %s", cmd.name)
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return usage.WithHint("%s", text.Choices("--"+unknown.GetSpecifiedName(), names))
}

// splitArgs checks the number of arguments and takes the Change's name off them.
func (cmd command) splitArgs(args []string) (change string, rest []string, err error) {
	slots := strings.Fields(cmd.args)
	required := len(slices.DeleteFunc(slices.Clone(slots), func(slot string) bool { return slot[0] == '[' && strings.HasSuffix(slot, "]") }))
	if len(args) < required {
		return "", nil, fault.New("usage", "git tenon %s needs more arguments", cmd.name).WithHint("usage: %s", cmd.usage())
	}
	if len(args) > len(slots) && !strings.Contains(cmd.args, "...") {
		return "", nil, fault.New("usage", "git tenon %s does not expect the argument %q", cmd.name, args[len(slots)]).
			WithHint("usage: %s", cmd.usage())
	}
	if len(slots) == 0 || slots[0] != "[<change>]" || len(args) < len(slots) {
		return "", args, nil
	}
	if args[0] == "" {
		return "", nil, fault.New("usage", "the Change's name is empty").WithHint("leave it out to mean this branch's Change")
	}
	return args[0], args[1:], nil
}
