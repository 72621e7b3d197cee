package engine

import (
	"os"
	"path"
	"path/filepath"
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
// ending it does. Running it again adds only what is missing, or another archive
// if the Journal has grown since.
func (e *Engine) ArchiveJournal(name string) (*Archived, error) {
	c, err := e.findJournal(name)
	if err != nil {
		return nil, err
	}
	if !c.IsActive() {
		e.saveOtherWorktrees(c)
	}
	return e.archiveJournal(c)
}

// saveOtherWorktrees stores the edits that an ended Change has in the clone's other
// working trees. Those tend to be removed next, and git spares no ignored file.
func (e *Engine) saveOtherWorktrees(c *store.Change) {
	var told notices
	trees, err := e.repo.Worktrees()
	told.add(nil, err)
	for _, tree := range trees {
		if _, err := os.Lstat(filepath.Join(tree.Dir, journal.Dir(c.State))); err != nil || filepath.Clean(tree.Dir) == filepath.Clean(e.repo.WorkTree) {
			continue
		}
		there, err := e.inWorktree(tree.Dir)
		if told.add(nil, err); err == nil {
			told.add(nil, there.saveFolder(c))
			there.Close()
		}
	}
	e.tell(told...)
}

func (e *Engine) archiveJournal(c *store.Change) (archived *Archived, err error) {
	err = e.inWorkingTree(func(w *journal.Worktree) error {
		var commit string
		c, err := e.update(c, func(tx *store.Tx, c *store.Change) (err error) {
			commit, err = e.settleArchive(tx, c, w)
			return err
		})
		if err != nil {
			return err
		}
		archived, err = e.writeArchive(c, commit, w)
		return err
	})
	return archived, err
}

// settleArchive returns the commit that the archive shows.
func (e *Engine) settleArchive(tx *store.Tx, c *store.Change, w *journal.Worktree) (string, error) {
	if c.IsActive() {
		return "", fault.New("change-active", "%s has not ended, and ending it is what archives its Journal", c.Name).
			WithHint("git tenon task finish %[1]s, or git tenon task terminate %[1]s --yes", text.Shell(c.Name))
	}
	if commit, err := journal.Of(e.repo, c).CurrentArchive(); err != nil || commit != "" {
		return commit, err
	}
	name, err := w.ArchiveName(c.State)
	if err != nil {
		return "", err
	}
	commit := string(c.Tip)
	return commit, tx.Append(c, &change.JournalArchive{Archive: change.Archive{Name: name, Visit: c.Visit.ID}, Commit: commit})
}

func (e *Engine) writeArchive(c *store.Change, commit string, w *journal.Worktree) (*Archived, error) {
	j := journal.Of(e.repo, c)
	files, err := j.Archived(commit)
	if err != nil {
		return nil, err
	}
	unlock, err := e.repo.LockNamed(folderLock)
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
