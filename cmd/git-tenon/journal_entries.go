package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/journal"
)

func entryCommands() []command {
	return []command{
		noteCommand(journal.Decision, "Record a decision", `"Keep sessions in Redis" --rationale "They expire by themselves"`,
			func(flags *pflag.FlagSet, entry *journal.Entry) {
				flags.StringVar(&entry.Rationale, "rationale", "", "`text` that says why")
				flags.StringVar(&entry.Impact, "impact", "", "`text` that says what follows from it")
			}),
		noteCommand(journal.Blocker, "Record a blocker, which status shows until it is resolved", `"No access to staging"`, nil),
		{
			name: "journal resolve", args: "[<change>] <id>", summary: "Resolve a blocker",
			example: `journal resolve 3f2a9c1b --note "Access was granted"`,
			setup: func(flags *pflag.FlagSet) action {
				entry := entryFlags(flags)
				flags.StringVar(&entry.Text, "note", "", "`text` that says how")
				return reporting(func(c *call, e *engine.Engine) (*engine.Noted, error) {
					return e.ResolveBlocker(c.change, c.args[0], *entry)
				},
					func(c *call, noted *engine.Noted) {
						c.out.line("Resolved the blocker in %s.", c.out.bold(noted.Change))
					})
			},
		},
		noteCommand(journal.Learning, "Record a learning, which goes to context/ when the Change ends", `"The cache ignores the locale"`, nil),
		noteCommand(journal.Comment, "Record a comment", `"Ready for QA" --story SHOP-12`, nil),
		noteCommand(journal.Update, "Record a status update for stakeholders", `"A fix is being tested" --status Fixing`,
			func(flags *pflag.FlagSet, entry *journal.Entry) {
				flags.StringVar(&entry.Type, "type", "progress", "the update's `type`, such as kickoff, progress or resolved")
				flags.StringVar(&entry.Status, "status", "", "the `status` that was announced")
			}),
		{
			name: "journal story", args: "[<change>] <key>", summary: "Add a story, change its status, or add to its iteration history",
			example: `journal story SHOP-12 --status "In Progress" --did "Added the form"`,
			setup:   story,
		},
		{
			name: "journal milestone", args: "[<change>] <milestone>", summary: "Record when a bug reached a milestone",
			about:   "The milestones are " + strings.Join(journal.Milestones(), ", ") + ".\nThe steps of bug-hotfix record them too; a time given here wins.",
			example: "journal milestone reported --at 2026-01-09T14:30:00Z",
			setup: func(flags *pflag.FlagSet) action {
				entry, at := entryFlags(flags), flags.String("at", "", "the `time`, in RFC 3339 (default: now)")
				flags.StringVar(&entry.Text, "note", "", "`text` to keep with it")
				return reporting(func(c *call, e *engine.Engine) (*engine.Noted, error) {
					return e.NoteMilestone(c.change, c.args[0], *at, *entry)
				}, showNoted)
			},
		},
	}
}

func entryFlags(flags *pflag.FlagSet) *journal.Entry {
	var entry journal.Entry
	flags.StringVar(&entry.Role, "role", "", "the `role` in which you write (default: the step's)")
	return &entry
}

func noteCommand(kind journal.Kind, summary, example string, moreFlags func(*pflag.FlagSet, *journal.Entry)) command {
	name := "journal " + string(kind)
	return command{
		name: name, args: "[<change>] <text>", summary: summary, example: name + " " + example,
		setup: func(flags *pflag.FlagSet) action {
			entry := entryFlags(flags)
			flags.StringVar(&entry.Story, "story", "", "the `key` of the story that it is about")
			if moreFlags != nil {
				moreFlags(flags, entry)
			}
			return reporting(func(c *call, e *engine.Engine) (*engine.Noted, error) {
				entry.Text = c.args[0]
				return e.Note(c.change, kind, *entry)
			}, showNoted)
		},
	}
}

func story(flags *pflag.FlagSet) action {
	entry := entryFlags(flags)
	flags.StringVar(&entry.Title, "title", "", "a line of `text` that says what the story is")
	flags.StringVar(&entry.Status, "status", "", "its `status`, as Jira names it")
	flags.StringVar(&entry.Assignee, "assignee", "", "the `name` of who works on it")
	notes := []journal.Entry{{Type: journal.NoteDone}, {Type: journal.NoteTests}, {Type: journal.NoteFeedback}}
	flags.StringVar(&notes[0].Text, "did", "", "`text` that says what was done")
	flags.StringVar(&notes[1].Text, "tests", "", "`text` that gives test results")
	flags.StringVar(&notes[2].Text, "feedback", "", "`text` from a review")
	return reporting(func(c *call, e *engine.Engine) (*engine.Noted, error) {
		entry.Story = c.args[0]
		return e.NoteStory(c.change, *entry, slices.DeleteFunc(notes, func(note journal.Entry) bool { return note.Text == "" })...)
	}, showNoted)
}

func showNoted(c *call, noted *engine.Noted) {
	name := map[journal.Kind]string{journal.StoryNote: noted.Entry.Story, journal.Milestone: noted.Entry.Type}[noted.Kind]
	c.out.line("Recorded the %s %s in %s.", noted.Kind, cmp.Or(name, noted.Entry.ShortID()), c.out.bold(noted.Change))
	if noted.Kind == journal.Blocker {
		c.out.line("When it is out of the way: %s", c.out.cyan("git tenon journal resolve "+noted.Entry.ShortID()))
	}
}
