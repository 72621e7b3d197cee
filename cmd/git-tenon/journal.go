package main

import (
	"slices"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/journal"
	"git-tenon/engine/text"
)

func journalCommands() []command {
	return slices.Concat([]command{resumeCommand(), {
		name: "journal open", args: "[<change>]", summary: "Give a Change a Journal folder, or restore it",
		example: "journal open",
		setup: func(flags *pflag.FlagSet) action {
			var opts engine.JournalOptions
			journalInitFlags(flags, &opts)
			return reporting(func(c *call, e *engine.Engine) (*engine.JournalFolder, error) { return e.OpenJournal(c.change, opts) },
				func(c *call, opened *engine.JournalFolder) {
					c.out.line("The Journal of %s is in %s.", c.out.bold(opened.Change), opened.Folder)
				})
		},
	}, {
		name: "journal save", args: "[<change>]", summary: "Store the edits made in the Journal's folder",
		about:   "Every command that writes to the Change does this too. It exits 3 if an edit conflicts\nwith another; the file then has both versions.",
		example: "journal save",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.JournalFolder, error) { return e.SaveJournal(c.change) }, showSaved)),
	}, {
		name: "journal show", args: "[<change>]", summary: "Show everything in a Change's Journal",
		example: "journal show fix-login",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.JournalView, error) { return e.Journal(c.change) }, showJournal)),
	}}, entryCommands(), []command{{
		name: "journal sync", args: "[<change>]", summary: "Send queued entries and story statuses to Jira",
		about:   "It posts nothing twice, however often it is run. What fails stays queued.",
		example: "journal sync",
		setup: func(flags *pflag.FlagSet) action {
			issue := flags.String("issue", "", "the `key` of the issue that takes entries about no story, from now on")
			return reporting(func(c *call, e *engine.Engine) (*engine.JiraSynced, error) { return e.SyncJira(c.change, *issue) }, showJiraSynced)
		},
	}, {
		name: "journal archive", args: "[<change>]", summary: "Write an ended Change's archive here, or complete it",
		about:   "Finishing or terminating does this too. It adds what is missing and overwrites nothing.\nA Journal that has grown since gets a new, numbered archive.",
		example: "journal archive fix-login",
		setup:   noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Archived, error) { return e.ArchiveJournal(c.change) }, showArchived)),
	}, reportCommand()})
}

func journalInitFlags(flags *pflag.FlagSet, opts *engine.JournalOptions) {
	flags.StringVar(&opts.Severity, "severity", "", "a bug's `severity`: P1 or P2 for full tracking, P3 or P4 for light")
	flags.StringVar(&opts.Jira, "jira", "", "read the stories from Jira: an epic's key, or a JQL `query`")
}

func showSaved(c *call, folder *engine.JournalFolder) {
	if folder.Folder == "" {
		c.out.line("This working tree has no folder for %s. Save where you edited it, or get it here: git tenon journal open %s", c.out.bold(folder.Change), text.Shell(folder.Change))
	} else if len(folder.Saved) == 0 {
		c.out.line("Nothing was edited in %s.", folder.Folder)
	}
	for _, edit := range folder.Saved {
		if edit.Conflict {
			c.out.line("Saved %s, with a %s.", text.Path(edit.File), c.out.red("conflict"))
		} else {
			c.out.line("Saved %s.", text.Path(edit.File))
		}
	}
}

func showJiraSynced(c *call, synced *engine.JiraSynced) {
	for _, failure := range synced.Failures {
		c.msg.fault(failure)
	}
	c.out.line("Sent %s to Jira; %d still queued.", text.Count(synced.Sent, "item"), synced.Queued)
}

func showArchived(c *call, archived *engine.Archived) {
	c.out.line("The Journal of %s is archived in %s (%s written).", c.out.bold(archived.Change), archived.Archive, text.Count(len(archived.Written), "file"))
	c.out.notices(archived.Notices...)
	c.out.next(archived.Next)
}

func (p *printer) journalStatus(status *engine.JournalStatus) {
	if status == nil || status.Folder+status.Severity == "" && len(status.Blockers) == 0 {
		return
	}
	p.heading("Journal")
	if status.Folder != "" {
		p.line("  %s", status.Folder)
	}
	if status.Severity != "" {
		p.line("  severity %s", status.Severity)
	}
	p.openBlockers(status.Blockers, mostFiles)
}

func (p *printer) openBlockers(open []*journal.Entry, limit int) {
	if len(open) > limit {
		p.line("  %s", p.dim(text.Count(len(open)-limit, "earlier blocker")+"; git tenon journal show lists them"))
	}
	for _, blocker := range open[max(len(open)-limit, 0):] {
		p.line("  %s blocker %s: %s  %s", p.red("!"), blocker.ShortID(), text.Cut(blocker.Text, 200), p.dim(blocker.By()))
	}
	if len(open) > 0 {
		p.line("    → %s", p.cyan("git tenon journal resolve <id>"))
	}
}
