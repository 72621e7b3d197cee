package store

import (
	"errors"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/gitstate"
)

// Arrival is a Change of which a remote has events that this clone lacks.
type Arrival struct {
	Key string
	// Change is theirs at first, and after [Store.Receive] the one that this clone has.
	*Change
	// Refused says why the remote's state cannot be used. Change is then nil.
	Refused error
	// New says that this clone had none of it, and Merged that both had news.
	New, Merged bool
	// Conflicts have kept the Change from moving, unless they were settled.
	Conflicts []change.Conflict

	ours gitstate.ID
}

// Taken reports whether this clone has the remote's events now.
func (a Arrival) Taken() bool {
	return a.Refused == nil && (len(a.Conflicts) == 0 || a.Conflicts[0].Kept != "")
}

// IsFault reports whether err is about one Change's state, so that others may be fine.
func IsFault(err error) bool { return fault.Is(err, CodeDamaged) || fault.Is(err, CodeTooNew) }

// arrivals checks all that the remote has and we lack. It writes nothing.
func (s *Store) arrivals(st *Standing) ([]Arrival, *graph, error) {
	keys := differing(st.Theirs, st.Ours)
	var tips []gitstate.ID
	for _, key := range keys {
		tips = append(tips, st.Ours[key], st.Theirs[key])
	}
	g, err := s.graphOf(tips...)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		g.ahead.expect(g.since(st.Theirs[key], g.reach(st.Ours[key])))
	}
	var arrivals []Arrival
	for _, key := range keys {
		ours, theirs := st.Ours[key], st.Theirs[key]
		if g.reach(ours)[theirs] {
			continue
		}
		a := Arrival{Key: key, ours: ours, New: ours == "", Merged: ours != "" && !g.reach(theirs)[ours]}
		if a.Change, _, a.Refused = s.pastOf(key, g).refold(theirs, ours); a.Refused != nil && !IsFault(a.Refused) {
			return nil, nil, a.Refused
		}
		arrivals = append(arrivals, a)
	}
	return arrivals, g, nil
}

// Reception says how to take a remote's state in. Either function may be nil.
type Reception struct {
	// Keep names the side that wins a Change's conflicts, or none.
	Keep func(key string) change.Side
	// Prepare may add events to a Change before it moves.
	Prepare func(*Tx, *Change) error
}

// Received is what became of a remote's state.
type Received struct {
	Arrivals []Arrival
	// NotesRefused says why its notes were left where they are.
	NotesRefused error
}

// Receive checks the tracking refs, and then moves our own to hold their events
// too. A Change that is refused or in conflict stays as it is; the others move.
func (s *Store) Receive(st *Standing, how Reception) (Received, error) {
	s.preview.end()
	checked, _, err := s.arrivals(st)
	if err != nil {
		return Received{}, err
	}
	done := Received{Arrivals: checked}
	if st.TheirNotes == st.OurNotes || st.TheirNotes == "" {
		if !slices.ContainsFunc(checked, Arrival.Taken) {
			return done, nil
		}
	}
	// Only a merge needs an author, and a CI job's clone has none.
	actor, err := s.repo.Identity()
	if err != nil && !errors.Is(err, gitstate.ErrNoIdentity) {
		return done, err
	}
	err = s.transact(actor, func(tx *Tx) (err error) {
		done.Arrivals = slices.Clone(checked)
		if err := tx.take(done.Arrivals, how); err != nil {
			return err
		}
		if err = tx.mergeNotes(st.TheirNotes); IsFault(err) {
			done.NotesRefused, err = err, nil
		}
		return err
	})
	return done, err
}

func (tx *Tx) take(arrivals []Arrival, how Reception) error {
	diverged := map[*Arrival]*Change{}
	var tips []gitstate.ID
	for i := range arrivals {
		a := &arrivals[i]
		if a.Refused != nil {
			continue
		}
		c, err := tx.loadOurs(a)
		if c != nil && how.Prepare != nil {
			err = how.Prepare(tx, c)
		}
		switch {
		case IsFault(err):
			a.Change, a.Refused = nil, err
		case err != nil:
			return err
		case c == nil:
			tx.Move(a.Change, "")
		case c.Tip == a.ours && !a.Merged:
			tx.Move(a.Change, c.Tip)
		default:
			diverged[a], tips = c, append(tips, c.Tip, a.Tip)
		}
	}
	g, err := tx.graphOf(tips...)
	if err != nil {
		return err
	}
	for a, ours := range diverged {
		var keep change.Side
		if how.Keep != nil {
			keep = how.Keep(a.Key)
		}
		if err := tx.join(a, ours, g, keep); IsFault(err) {
			a.Change, a.Refused = nil, err
		} else if err != nil {
			return err
		}
	}
	return nil
}

// loadOurs spares a new Change the process with which [Store.Load] tells a missing ref
// from a broken one: listing the refs has shown that none is broken.
func (tx *Tx) loadOurs(a *Arrival) (*Change, error) {
	if a.New {
		if tip, err := tx.repo.Resolve(Ref(a.Key)); err != nil || tip == "" {
			return nil, err
		}
	}
	return tx.Load(a.Key)
}

// join looks again at how the two stand, as ours may have moved since they were compared.
func (tx *Tx) join(a *Arrival, ours *Change, g *graph, keep change.Side) (err error) {
	theirs := a.Change
	switch a.Merged = false; {
	case g.reach(ours.Tip)[theirs.Tip]:
		a.Change = ours
	case g.reach(theirs.Tip)[ours.Tip]:
		tx.Move(theirs, ours.Tip)
	default:
		a.Change, a.Merged = ours, true
		a.Conflicts, err = tx.merge(tx.pastOf(a.Key, g), ours, theirs.Tip, keep)
	}
	return err
}
