package engine

import (
	"fmt"
	"strings"

	"git-tenon/engine/fault"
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

// isNews is true the first time that it sees an error, which one command may meet
// several times and work around.
func (e *Engine) isNews(err error) bool {
	_, seen := e.toldOf.LoadOrStore(err.Error(), true)
	return !seen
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
	*n = append(*n, oneLine(explained.Message+"\n"+explained.Hint))
}

// oneLine joins a message's lines, as a notice has only one.
func oneLine(message string) string {
	return strings.Join(strings.FieldsFunc(message, func(r rune) bool { return r == '\n' }), "; ")
}

// tell prints notices for which the caller's answer has no place.
func (e *Engine) tell(told ...string) {
	for _, notice := range told {
		fmt.Fprintf(e.opts.Messages, "git tenon: %s\n", text.Line(oneLine(notice)))
	}
}
