package engine

import (
	"git-tenon/engine/change"
	"git-tenon/engine/store"
)

// Terminate ends a Change where it stands. No guard applies, and its branch and
// commits stay as they are.
func (e *Engine) Terminate(name, reason string) (*Moved, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return nil, err
	}
	var record *store.Record
	c, err := e.decide(s, func(*subject) error { return nil }, func(tx *store.Tx, s *subject) error {
		record = &store.Record{}
		closing, err := s.closeVisit(tx, record)
		if isUnknown(err) { // there is always a way on, if only without the visit's files
			closing, err = s.storeRecord(tx, record, s.Seen)
		}
		if err != nil {
			return err
		}
		return tx.Append(s.Change, &change.Terminate{Closing: closing, Reason: reason})
	})
	if err != nil {
		return nil, err
	}
	return s.moved(c, record), nil
}

// Reopen makes an ended Change active again.
func (e *Engine) Reopen(name string) (Summary, error) {
	c, err := e.find(name)
	if err != nil {
		return Summary{}, err
	}
	ended := c
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if !c.IsActive() {
			if err := e.requireFree(c.Name, c.Branch); err != nil {
				return err
			}
		}
		return tx.Append(c, &change.Reopen{To: c.ReopenTarget(c.Plan)})
	})
	if err != nil {
		return Summary{}, err
	}
	var told notices
	told.add(e.restoreOpenSpec(ended))
	e.tell(told...)
	return e.summary(c)
}
