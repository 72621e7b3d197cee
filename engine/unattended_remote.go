package engine

import (
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// TakeState is the half of a sync that takes fetched state in, for a runner, which
// sends state only under a lease. Where yields says so of a Change's id, the remote
// wins its conflicts. It returns, by key, why any Change could not be received.
func (e *Engine) TakeState(tracking store.Tracking, yields func(id string) bool) (map[string]error, error) {
	standing, err := e.store.Standing(tracking, "")
	if err != nil {
		return nil, err
	}
	received, err := e.store.Receive(standing, store.Reception{Prepare: e.saveJournalEdits, Keep: func(key string) change.Side {
		if yields(key[strings.LastIndexByte(key, '-')+1:]) {
			return change.Theirs
		}
		return ""
	}})
	troubles := map[string]error{}
	for _, arrival := range received.Arrivals {
		switch {
		case arrival.Refused != nil:
			troubles[arrival.Key] = arrival.Refused
		case !arrival.Taken():
			troubles[arrival.Key] = fault.New("sync-conflict", "its state here and on the remote are in conflict").WithHint("git tenon sync")
		case len(arrival.Conflicts) > 0 && err == nil:
			err = e.stayQueued(arrival.Key, standing.Theirs[arrival.Key])
		}
	}
	return troubles, err
}

// stayQueued puts back a Change that left the queue here by an ending that the remote has overruled.
func (e *Engine) stayQueued(key string, theirTip gitstate.ID) error {
	theirs, err := e.store.LoadAt(key, theirTip)
	if err != nil || !theirs.Queue.Queued {
		return err
	}
	if _, err := e.Enqueue(key); !fault.Is(err, "change-ended") {
		return err
	}
	return nil
}

// EndedOnlyHere reports whether a Change has ended in this clone, and is active on the remote.
func (e *Engine) EndedOnlyHere(tracking store.Tracking, id string) (bool, error) {
	ours, err := e.find(id)
	if err != nil || ours.IsActive() {
		return false, err
	}
	tip, err := e.repo.Resolve(tracking.Ref(ours.Key))
	if err != nil || tip == "" {
		return false, err
	}
	theirs, err := e.store.LoadAt(ours.Key, tip)
	return err == nil && theirs.IsActive(), err
}

// SendNotes offers the remote our notes. One that has newer ones refuses, and gets them after the next fetch.
func (e *Engine) SendNotes(remote string, tracking store.Tracking) error {
	standing, err := e.store.Standing(tracking, "")
	if err != nil || standing.OurNotes == standing.TheirNotes {
		return err
	}
	_, err = e.store.Send(remote, tracking, store.Parcel{Notes: standing.OurNotes})
	return err
}
