package journal

import (
	"cmp"
	"path"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Draft gathers entries and texts that become one event. Reading it gives the
// Journal without them.
type Draft struct {
	*Journal
	tx      *store.Tx
	change  *store.Change
	entries map[Kind][]*Entry
	written map[string]string
}

// NewDraft starts an addition to the Journal of c.
func NewDraft(repo *gitstate.Repo, tx *store.Tx, c *store.Change) *Draft {
	return &Draft{Journal: Of(repo, c), tx: tx, change: c, entries: map[Kind][]*Entry{}, written: map[string]string{}}
}

// Add signs an entry and adds it. Without a role of its own it gets the step's.
func (d *Draft) Add(kind Kind, entry Entry) *Entry {
	stamp := d.tx.Stamp()
	entry.ID, entry.Author, entry.Time, entry.Visit = change.NewID(), stamp.Actor, stamp.Time, d.c.Visit.Number
	entry.Role = cmp.Or(entry.Role, d.c.CurrentStep().Role)
	d.entries[kind] = append(d.entries[kind], &entry)
	return &entry
}

// create gives a file its first text, unless it has one.
func (d *Draft) create(name string, content func() (string, error)) error {
	texts, err := d.texts()
	if err != nil || texts[name] != "" {
		return err
	}
	d.written[name], err = content()
	return err
}

// Commit appends the event, if there is anything to store.
func (d *Draft) Commit(what string) error {
	var edits []gitstate.TreeEntry
	lasting := true
	for kind, entries := range d.entries {
		lasting = lasting && !slices.Contains(peoplesKinds(), kind)
		added, err := d.logs[kind].add(entries)
		if err != nil {
			return err
		}
		edits = append(edits, added...)
	}
	for name, content := range d.written {
		blob, err := d.repo.WriteBlob([]byte(content))
		if err != nil {
			return err
		}
		edits = append(edits, gitstate.TreeEntry{Name: path.Join(textDir, name), Mode: gitstate.ModeFile, ID: blob})
	}
	if len(edits) == 0 {
		return nil
	}
	tree, err := d.repo.EditTree(gitstate.ID(d.c.Journal.Tree), edits)
	if err != nil {
		return err
	}
	return d.tx.Append(d.change, &change.JournalWrite{What: text.Cut(oneLine(what), 100), Tree: string(tree), Lasting: lasting})
}
