package engine

import (
	"strings"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/store"
)

// Undone reports an event that was taken back.
type Undone struct {
	Summary
	Undid struct {
		ID      string    `json:"id"`
		Type    string    `json:"type"`
		Summary string    `json:"summary"`
		Actor   string    `json:"actor"`
		Time    time.Time `json:"time"`
	} `json:"undid"`
	Notices []string `json:"notices"`
}

// Undo takes back a Change's last event by adding one. Repeated, it goes further back.
func (e *Engine) Undo(name string) (*Undone, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	var was *store.Change
	var event *change.Reversal
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) (err error) {
		was = &store.Change{State: c.Clone(), Plan: c.Plan, Tip: c.Tip}
		if event, err = tx.Undo(c); err != nil {
			return err
		}
		return e.requireRoom(was.State, c.State)
	})
	if err != nil {
		return nil, err
	}
	done := &Undone{}
	done.Undid.ID, done.Undid.Type, done.Undid.Summary = event.ID, event.Payload.Type(), event.Payload.Summary()
	done.Undid.Actor, done.Undid.Time = event.Actor, event.Time

	told := notices{}
	if len(c.Visit.Approvals) < len(event.Before.Visit.Approvals) && c.Visit.ID == event.Before.Visit.ID {
		told = append(told, "an approval that was revoked stays so; only git tenon review acknowledge gives it again")
	}
	if c.IsActive() {
		told.add(e.restoreOpenSpec(was))
	}
	told.add(renameNotices(c, was.Name), nil)
	told.add(e.renameOpenSpec(c, was.Name))
	done.Notices = told
	done.Summary, err = e.summary(c)
	return done, err
}

// requireRoom refuses a name or a branch that a Change is about to take from another.
func (e *Engine) requireRoom(was, now *change.State) error {
	switch {
	case !now.IsActive():
		return nil
	case !was.IsActive():
		return e.requireFree(now.Name, now.Branch)
	case now.Branch != was.Branch:
		return e.requireFreeBranch(now.Branch)
	case !strings.EqualFold(now.Name, was.Name):
		return e.requireFree(now.Name, "")
	}
	return nil
}
