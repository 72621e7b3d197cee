package engine

import (
	"slices"
	"strings"
	"time"

	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

func inContext(path string) bool { return strings.HasPrefix(path, journal.ContextDir+"/") }

// contextBlocker keeps context/ read-only while a Change with a folder is active.
func (s *subject) contextBlocker() (*Blocker, error) {
	if !s.Journal.IsOpen() {
		return nil, nil
	}
	// Most commits are settled by what a guard has measured already, or else by the index alone.
	if s.measured.Load() {
		if touched, err := s.Touched(); err == nil && !slices.ContainsFunc(touched, inContext) {
			return nil, nil
		}
	}
	if s.source.Staged {
		staged, err := s.content().Overlay()
		if err != nil || !slices.ContainsFunc(staged, func(c gitstate.FileChange) bool { return inContext(c.Path) }) {
			return nil, err
		}
	}
	outcome, err := s.outcome()
	touched := slices.DeleteFunc(slices.Clone(outcome.Files), func(f delta.File) bool { return !inContext(string(f.Path)) })
	if err != nil || len(touched) == 0 {
		return nil, err
	}
	archived, err := s.archivedAmong(outcome.Files)
	if err != nil {
		return nil, err
	}
	for _, c := range archived {
		wrote, err := s.e.journalWrote(c)
		if err != nil {
			return nil, err
		}
		touched = slices.DeleteFunc(touched, wrote)
	}
	if len(touched) == 0 {
		return nil, nil
	}
	undo := "git restore --staged -- :/" + journal.ContextDir
	if !s.source.Staged {
		undo = "revert that in a new commit"
	}
	return guard.Block("context-read-only", "context/ is read-only while %s is active, and this step changed %s", s.Name, text.Paths(delta.Paths(touched))).
		WithHint("%s; what you note with %s goes there when the Change ends", undo, s.Command("journal learning")+" <text>"), nil
}

// archivedAmong returns the Change itself, which may have been reopened, and the
// others whose archives the files may belong to. It tells them by the time that
// they started, which outlasts a rename.
func (s *subject) archivedAmong(files []delta.File) ([]*store.Change, error) {
	started := map[string]bool{}
	for _, file := range files {
		if !journal.IsArchivedState(string(file.Path)) || file.Status != delta.Added || !file.Mode.IsRegular() {
			continue
		}
		data, err := s.e.repo.Blob(file.Blob)
		if err != nil {
			return nil, err
		}
		started[journal.Created(data).UTC().Format(time.RFC3339)] = true
	}
	changes := []*store.Change{s.Change}
	if len(started) == 0 {
		return changes, nil
	}
	rows, err := s.e.store.Rows()
	for _, row := range rows {
		if !started[row.Started] {
			continue
		}
		c, err := s.e.store.LoadAt(row.Key, row.Tip)
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, err
}

// journalWrote returns a test for the files that archiving c adds: at their
// paths, with their very content, and in place of nothing.
func (e *Engine) journalWrote(c *store.Change) (func(delta.File) bool, error) {
	contents := map[string][]string{}
	for commit := range c.Journal.Archives {
		files, err := journal.Of(e.repo, c).Archived(commit)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			for _, path := range file.Paths {
				contents[path] = append(contents[path], file.Content)
			}
		}
	}
	return func(file delta.File) bool {
		wanted := contents[string(file.Path)]
		if len(wanted) == 0 || file.Status != delta.Added || !file.Mode.IsRegular() {
			return false
		}
		data, err := e.repo.Blob(file.Blob)
		return err == nil && slices.Contains(wanted, string(data)) // what cannot be read is not excused
	}, nil
}
