package engine

import (
	"path"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// Archived reports a Journal's archive.
type Archived struct {
	Change  string `json:"change"`
	Archive string `json:"archive"`
	// Written has the files that were not there before.
	Written []string `json:"written"`
	Notices []string `json:"notices"`
	Next    []string `json:"next"`
}

// ArchiveJournal writes an ended Change's archive in this working tree, as
// ending it does. Running it again adds only what is missing.
func (e *Engine) ArchiveJournal(name string) (*Archived, error) {
	c, err := e.findJournal(name)
	if err != nil {
		return nil, err
	}
	return e.archiveJournal(c)
}

func (e *Engine) archiveJournal(c *store.Change) (archived *Archived, err error) {
	err = e.inWorkingTree(func(w *journal.Worktree) error {
		c, err := e.update(c, func(tx *store.Tx, c *store.Change) error { return settleArchive(tx, c, w) })
		if err != nil {
			return err
		}
		archived, err = e.writeArchive(c, w)
		return err
	})
	return archived, err
}

func settleArchive(tx *store.Tx, c *store.Change, w *journal.Worktree) error {
	if c.IsActive() {
		return fault.New("change-active", "%s has not ended, and ending it is what archives its Journal", c.Name).
			WithHint("git tenon task finish %[1]s, or git tenon task terminate %[1]s --yes", text.Shell(c.Name))
	}
	if journal.LastArchive(c.State) != "" {
		return nil
	}
	name, err := w.ArchiveName(c.State)
	if err != nil {
		return err
	}
	return tx.Append(c, &change.JournalArchive{Archive: change.Archive{Name: name, Visit: c.Visit.ID}, Commit: string(c.Tip)})
}

func (e *Engine) writeArchive(c *store.Change, w *journal.Worktree) (*Archived, error) {
	j, commit := journal.Of(e.repo, c), journal.LastArchive(c.State)
	files, err := j.Archived(commit)
	if err != nil {
		return nil, err
	}
	unlock, err := journal.Lock(e.repo, folderLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	written, err := w.Keep(files)
	if err != nil {
		return nil, err
	}
	archived := &Archived{Change: c.Name, Archive: path.Join(journal.ArchiveDir, c.Journal.Archives[commit].Name), Written: orEmpty(written), Notices: []string{}}
	add := "git add -- " + text.Shell(":/"+archived.Archive)
	if slices.ContainsFunc(files, func(file journal.Kept) bool { return strings.HasPrefix(file.Paths[0], journal.ContextDir) }) {
		add += " :/" + journal.ContextDir
	}
	archived.Next = []string{add + " && git commit -m " + text.Shell("Archive the Journal of "+c.Name)}
	if folder := w.Folder(j); folder.IsKnown() {
		left, err := folder.Remove()
		if len(left) > 0 {
			archived.Notices = append(archived.Notices, journal.Dir(c.State)+" stays, as it has files that are not in the archive: "+text.Paths(left))
		}
		return archived, err
	}
	return archived, nil
}
