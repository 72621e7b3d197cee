package engine

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// JournalOptions are what init and journal open are told about a Journal.
type JournalOptions struct {
	// Severity is a bug's, P1 to P4. Jira is an epic's key, or JQL, to read stories from.
	Severity, Jira string
}

// assumedSeverity errs on the side of tracking.
const assumedSeverity = "P2"

// opening is a Journal that is about to be opened.
type opening struct {
	setup   change.JournalSetup
	folder  bool
	stories []jira.Issue
}

// prepareJournal checks and fetches before init writes, and returns what adds
// the Journal's first events.
func (e *Engine) prepareJournal(plan *workflow.Plan, opts StartOptions) (func(*store.Tx, *store.Change) error, error) {
	if plan.Journal == journal.BugTemplates && opts.Journal.Severity == "" {
		opts.Journal.Severity = assumedSeverity
		e.tell("with no --severity, this bug counts as " + assumedSeverity + "; to change that: git tenon journal open --severity <P1-P4>")
	}
	o, err := e.prepareOpening(plan, opts.Journal)
	if err != nil {
		return nil, err
	}
	o.setup.Lasting = true
	if o.folder = plan.Journal != "" || opts.Journal.Jira != ""; o.setup.Severity != "" {
		o.folder = change.Journal{Severity: o.setup.Severity}.IsSevere()
	}
	return func(tx *store.Tx, c *store.Change) error { return e.openJournal(tx, c, o) }, nil
}

func (e *Engine) prepareOpening(plan *workflow.Plan, opts JournalOptions) (o opening, err error) {
	switch o.setup.Severity = strings.ToUpper(opts.Severity); {
	case opts.Severity == "":
	case plan.Journal != journal.BugTemplates:
		return o, fault.New("usage", "a severity is for a bug, and %s is no Workflow for bugs", plan.Workflow).
			WithHint("start the Change with --workflow %s, or leave --severity out", journal.BugTemplates)
	case !slices.Contains(change.Severities(), o.setup.Severity):
		return o, fault.New("invalid-value", "%q is not a severity", text.Cut(opts.Severity, 40)).WithHint("%s", text.Choices(o.setup.Severity, change.Severities()))
	}
	if opts.Jira == "" {
		return o, nil
	}
	if jira.IsKey(opts.Jira) {
		o.setup.Issue = opts.Jira
	}
	client, err := openJira()
	if err != nil {
		return o, err
	}
	if o.stories, err = client.Stories(e.ctx, opts.Jira); err == nil {
		e.tell("read " + text.Count(len(o.stories), "issue") + " from Jira")
	}
	return o, err
}

func (e *Engine) openJournal(tx *store.Tx, c *store.Change, o opening) error {
	if o.folder && !c.Journal.IsOpen() {
		err := e.inWorkingTree(func(w *journal.Worktree) (err error) {
			o.setup.Folder, err = w.FreeName(c.State)
			return err
		})
		if err != nil {
			return err
		}
	}
	if o.setup.Folder+o.setup.Severity+o.setup.Issue != "" {
		if err := tx.Append(c, &o.setup); err != nil {
			return err
		}
	} else if !o.folder {
		return nil
	}
	project, err := e.workFiles()
	if err != nil {
		return err
	}
	// Two events, so that undoing a mistaken query leaves the folder's first files.
	if err := journal.NewDraft(e.repo, tx, c).Furnish(project); err != nil {
		return err
	}
	return journal.NewDraft(e.repo, tx, c).Import(project, o.stories)
}

// JournalFolder reports on a folder that was opened or saved.
type JournalFolder struct {
	Change string `json:"change"`
	// Folder is empty where there was none to save in this working tree.
	Folder string         `json:"folder"`
	Saved  []journal.Edit `json:"saved"`
}

// Exit is that of a conflict if an edit met one.
func (f *JournalFolder) Exit() fault.Exit {
	if slices.ContainsFunc(f.Saved, func(edit journal.Edit) bool { return edit.Conflict }) {
		return fault.Refused
	}
	return 0
}

// OpenJournal gives any Change a folder, and writes it in this working tree.
func (e *Engine) OpenJournal(name string, opts JournalOptions) (*JournalFolder, error) {
	c, err := e.find(name)
	if err = cmp.Or(err, e.requireWorkTree()); err != nil {
		return nil, err
	}
	if opts.Severity != "" && c.Journal.IsSevere() && !(change.Journal{Severity: strings.ToUpper(opts.Severity)}).IsSevere() {
		if err := RequirePerson("lower a severity, which waives the investigation"); err != nil {
			return nil, err
		}
	}
	o, err := e.prepareOpening(c.Plan, opts)
	if err != nil {
		return nil, err
	}
	o.folder = true
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) error { return e.openJournal(tx, c, o) })
	if err != nil {
		return nil, err
	}
	done, err := e.refreshFolder(c, true)
	return &JournalFolder{Change: c.Name, Folder: journal.Dir(c.State), Saved: []journal.Edit{}}, cmp.Or(err, cmp.Or(done.Refused...))
}

// SaveJournal stores the folder's hand edits. It fails if a file is refused, but
// stores the others first.
func (e *Engine) SaveJournal(name string) (*JournalFolder, error) {
	c, err := e.findJournal(name)
	if err != nil {
		return nil, err
	}
	saved := &JournalFolder{Change: c.Name}
	refusal := e.inFolder(journal.Of(e.repo, c), false, func(folder *journal.Folder) (err error) {
		saved.Folder = journal.Dir(c.State)
		saved.Saved, err = folder.Edits()
		return err
	})
	if saved.Saved = orEmpty(saved.Saved); refusal == nil || len(saved.Saved) > 0 {
		err = e.saveFolder(c)
	}
	return saved, cmp.Or(err, refusal)
}

// saveFolder is a write with nothing of its own: it stores the edits and refreshes.
func (e *Engine) saveFolder(c *store.Change) error {
	_, err := e.update(c, func(*store.Tx, *store.Change) error { return nil })
	return err
}

// findJournal is find for what needs a folder.
func (e *Engine) findJournal(name string) (*store.Change, error) {
	c, err := e.find(name)
	if err = cmp.Or(err, e.requireWorkTree()); err == nil && !c.Journal.IsOpen() {
		return nil, fault.New("no-journal", "%s has no Journal folder", c.Name).WithHint("git tenon journal open %s", text.Shell(c.Name))
	}
	return c, err
}
