package engine

import (
	"path"

	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// These keep a Journal in step with whatever else happens to its Change.

func (e *Engine) mayHaveFolder(c *store.Change) bool {
	return c.Journal.IsOpen() && e.repo.WorkTree != ""
}

// inFolder calls use with the Change's folder, if this working tree has it or
// should: because the Change is worked on here, or because the user asked.
func (e *Engine) inFolder(j *journal.Journal, asked bool, use func(*journal.Folder) error) error {
	c := j.Change()
	if !e.mayHaveFolder(c) {
		return nil
	}
	return e.inWorkingTree(func(w *journal.Worktree) error {
		if folder := w.Folder(j); asked || folder.IsKnown() || c.IsActive() && c.Branch == e.repo.Branch {
			return use(folder)
		}
		return nil
	})
}

func (e *Engine) inWorkingTree(use func(*journal.Worktree) error) error {
	if err := e.requireWorkTree(); err != nil {
		return err
	}
	w, err := journal.OpenWorktree(e.repo)
	if err != nil {
		return err
	}
	defer w.Close()
	return use(w)
}

// unsavedEdits returns the folder's edits, and the first reason for refusing a file.
func (e *Engine) unsavedEdits(c *store.Change) (edits []journal.Edit, refusal error) {
	refusal = e.inFolder(journal.Of(e.repo, c), false, func(folder *journal.Folder) (err error) {
		edits, err = folder.Edits()
		return err
	})
	return edits, refusal
}

// saveJournalEdits stores hand edits, before any other write to the Change.
func (e *Engine) saveJournalEdits(tx *store.Tx, c *store.Change) error {
	// Trouble in the folder holds up no write. The refresh that follows leaves
	// those files alone and reports it.
	edits, _ := e.unsavedEdits(c)
	for _, edit := range edits {
		if edit.Conflict {
			e.tell("conflict: " + text.Path(path.Join(journal.Dir(c.State), edit.File)) +
				" was also changed elsewhere; both versions are kept, between <<<<<<< and >>>>>>>, for you to edit")
		}
	}
	return journal.NewDraft(e.repo, tx, c).Save(edits)
}

// refreshJournal brings the folder up to date after a write.
func (e *Engine) refreshJournal(c *store.Change) { e.tellOfFolder(e.refreshFolder(c, false)) }

// prepareRefresh is [Engine.refreshJournal] for a write whose refs are yet to move.
// The rendering starts now, and so goes on while git moves them.
func (e *Engine) prepareRefresh(c *store.Change) (refresh func()) {
	j := journal.Of(e.repo, c)
	if e.mayHaveFolder(c) {
		j.RenderAhead()
	}
	return func() { e.tellOfFolder(e.refreshFolderOf(j, false)) }
}

func (e *Engine) tellOfFolder(done journal.Refreshed, err error) {
	told := notices(done.Notices)
	for _, trouble := range append(done.Refused, err) {
		told.add(nil, trouble)
	}
	e.tell(told...)
}

// folderLock keeps two commands from writing Journals' files at once.
const folderLock = "journal"

func (e *Engine) refreshFolder(c *store.Change, asked bool) (journal.Refreshed, error) {
	return e.refreshFolderOf(journal.Of(e.repo, c), asked)
}

func (e *Engine) refreshFolderOf(j *journal.Journal, asked bool) (done journal.Refreshed, err error) {
	c := j.Change()
	if !e.mayHaveFolder(c) {
		return done, nil
	}
	unlock, err := e.repo.LockNamed(folderLock)
	if err != nil {
		return done, err
	}
	defer unlock()
	// Whoever held the lock may have written a later state than c.
	if c, err = e.store.Reload(c); err != nil {
		return done, err
	}
	if c.Tip != j.Change().Tip {
		j = journal.Of(e.repo, c)
	}
	err = e.inFolder(j, asked, func(folder *journal.Folder) (err error) {
		done, err = folder.Refresh()
		return err
	})
	return done, err
}

func (e *Engine) journalAfterExit(c *store.Change) ([]string, error) {
	if c.Journal.Tree == "" {
		return nil, nil
	}
	if c.IsActive() {
		return e.syncJiraIfWanted(c, "step_completion"), nil
	}
	told := e.syncJiraIfWanted(c, "archival")
	if !c.Journal.IsOpen() {
		return told, nil
	}
	e.saveOtherWorktrees(c)
	again := "git tenon journal archive " + text.Shell(c.Name)
	if e.repo.WorkTree == "" || e.repo.Branch != c.Branch && e.repo.Branch != c.Base {
		return append(told, "to write the Journal's archive, run this on branch "+c.Branch+": "+again), nil
	}
	archived, err := e.archiveJournal(c)
	if err != nil {
		return append(told, "the Journal is not archived yet; once this is mended, run "+again), err
	}
	return append(append(told, archived.Notices...), "the Journal is archived in "+archived.Archive+"; to commit it: "+archived.Next[0]), nil
}

// recordFailedGate notes a refused attempt to leave a step, where there is a Journal.
func (e *Engine) recordFailedGate(c *store.Change, edge workflow.Transition, verdict Verdict) {
	if !c.Journal.IsOpen() && c.Plan.Journal == "" {
		return
	}
	entry, visit := journal.Entry{Type: edge.Event}, c.Visit.ID
	for _, blocker := range verdict.Blockers[:min(len(verdict.Blockers), 10)] {
		entry.Items = append(entry.Items, text.Cut(blocker.Code+": "+text.FirstLine(blocker.Message), 200))
	}
	_, _, err := e.writeJournal(c, func(d *journal.Draft, c *store.Change) (*journal.Entry, string, error) {
		return d.Add(journal.FailedGate, entry), "Fail " + journal.GateID(c.CurrentStep()), c.RequireVisit(visit)
	})
	var told notices
	told.add(nil, err)
	e.tell(told...)
}

// writeJournal stores what add puts in a draft, under the summary that add returns.
func (e *Engine) writeJournal(c *store.Change, add func(*journal.Draft, *store.Change) (*journal.Entry, string, error)) (_ *store.Change, added *journal.Entry, err error) {
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) (err error) {
		draft := journal.NewDraft(e.repo, tx, c)
		var what string
		if added, what, err = add(draft, c); err != nil {
			return err
		}
		return draft.Commit(what)
	})
	return c, added, err
}
