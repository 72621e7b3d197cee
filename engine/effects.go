package engine

import (
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
)

// An effect happens outside the Change's state, after the event that causes it
// has been written. It returns what the user should be told. Its failure cannot
// take the event back, so that becomes a notice too.

// afterStart runs the effects of a new Change, in the worktree that it lives in.
func (e *Engine) afterStart(c *store.Change, worktree string) []string {
	var told notices
	if worktree != "" {
		there, err := e.inWorktree(worktree)
		if told.add(nil, err); err != nil {
			return told
		}
		defer there.Close()
		e = there
		told.add(e.setUpWorktree(c))
	}
	told.add(e.startOpenSpec(c))
	e.refreshJournal(c)
	told.add(e.runAutomations(c, ""))
	return told
}

// afterExit runs the effects of a closed visit.
func (e *Engine) afterExit(c *store.Change, record *store.Record) []string {
	told := notices{}
	told.add(e.runAutomations(c, record.Step))
	told.add(e.archiveOpenSpec(c))
	told.add(e.journalAfterExit(c))
	return told
}

// runAutomations keeps quiet about a broken configuration that has been told of already.
func (e *Engine) runAutomations(c *store.Change, left string) ([]string, error) {
	told, err := e.automate(c, left)
	switch {
	case !fault.Is(err, codeInvalidFile):
		return told, err
	case e.isNews(err):
		told = append(told, "no automation runs until this is mended: "+oneLine(err.Error()))
	}
	return told, nil
}
