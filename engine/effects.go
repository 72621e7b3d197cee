package engine

import (
	"fmt"

	"git-tenon/engine/store"
	"git-tenon/engine/text"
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
	told.add(e.automate(c, ""))
	return told
}

// afterExit runs the effects of a closed visit.
func (e *Engine) afterExit(c *store.Change, record *store.Record) []string {
	told := notices{}
	told.add(e.automate(c, record.Step))
	told.add(e.archiveOpenSpec(c))
	told.add(e.journalAfterExit(c))
	return told
}

// inWorktree returns an Engine for another working tree of the repository.
func (e *Engine) inWorktree(dir string) (*Engine, error) {
	repo, err := e.repo.OpenWorktree(dir)
	if err != nil {
		return nil, err
	}
	return newEngine(e.ctx, repo, e.opts), nil
}

type notices []string

func (n *notices) add(told []string, err error) {
	*n = append(*n, told...)
	if err == nil {
		return
	}
	explained := Explain(err)
	if explained.Hint == "" {
		*n = append(*n, explained.Message)
		return
	}
	*n = append(*n, explained.Message+"; "+explained.Hint)
}

// tell prints notices for which the caller's answer has no place.
func (e *Engine) tell(told ...string) {
	for _, notice := range told {
		fmt.Fprintf(e.opts.Messages, "git tenon: %s\n", text.Line(notice))
	}
}
