package engine

import (
	"git-tenon/engine/change"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
)

// update lets write add events to the Change as it is under the lock, and
// returns it with them.
func (e *Engine) update(c *store.Change, write func(tx *store.Tx, c *store.Change) error) (now *store.Change, err error) {
	var refreshJournal func()
	err = e.store.Update(func(tx *store.Tx) error {
		if now, err = tx.Reload(c); err != nil {
			return err
		}
		// Only this clone knows of a `git branch -m` until the state says so too.
		branch, err := tx.LocalBranch(now.Key, now.Branch)
		if err != nil {
			return err
		}
		if branch != now.Branch {
			if err := tx.Append(now, &change.Bind{Branch: branch, Renamed: true}); err != nil {
				return err
			}
		}
		if err := e.saveJournalEdits(tx, now); err != nil {
			return err
		}
		if err := write(tx, now); err != nil {
			return err
		}
		refreshJournal = e.prepareRefresh(now)
		return nil
	})
	if err == nil {
		refreshJournal()
	}
	return now, err
}

// append is update for one event that needs no judging beyond its own fold.
func (e *Engine) append(c *store.Change, payload change.Payload) (*store.Change, error) {
	return e.update(c, func(tx *store.Tx, c *store.Change) error { return tx.Append(c, payload) })
}

// decide is update for a write that rests on a judgement of the Change's open
// visit and its content. Judging can be slow, so it happens before the lock is
// taken, and again under it only if the Change or its branch has moved since.
func (e *Engine) decide(s *subject, judge func(*subject) error, write func(*store.Tx, *subject) error) (*store.Change, error) {
	s.runs.logAs = guard.Exit
	if err := judge(s); err != nil {
		return nil, err
	}
	judged, visit := s.Tip, s.Visit.ID
	return e.update(s.Change, func(tx *store.Tx, c *store.Change) error {
		if err := c.RequireVisit(visit); err != nil {
			return err
		}
		fresh, err := e.examine(c)
		if err != nil {
			return err
		}
		if c.Tip == judged && fresh.source.Tip == s.source.Tip {
			s.Change = c
			return write(tx, s)
		}
		fresh.passive = true // no command may run while others wait for the lock
		if err := judge(fresh); err != nil {
			return err
		}
		return write(tx, fresh)
	})
}
