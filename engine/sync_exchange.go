package engine

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// exchange is one sync with one remote.
type exchange struct {
	*Engine
	remote string
	// named is false of an address. chosen says that commands have to name the remote.
	named, chosen bool
	tracking      store.Tracking
	keep          change.Side
	// only, unless nil, has the keys of the Changes to publish.
	only []string
	// held has the keys of the Changes whose remote state was not taken in, and
	// notesHeld says the same of the notes.
	held      map[string]bool
	notesHeld bool
	report    *Synced
}

func (e *Engine) exchangeWith(remote string, keep change.Side) (x *exchange, err error) {
	if keep != "" && keep != change.Ours && keep != change.Theirs {
		return nil, fault.New("usage", "--keep takes ours or theirs, not %q", keep).WithHint("ours is this clone's side, and theirs the remote's")
	}
	x = &exchange{Engine: e, chosen: remote != "", keep: keep}
	if x.remote, x.named, err = e.chooseRemote(remote); err != nil {
		return nil, err
	}
	x.report = &Synced{
		Remote: withoutPassword(x.remote), Received: []SyncedChange{}, Sent: []SyncedChange{}, Settled: []Conflicted{}, Notices: []string{},
	}
	x.tracking, err = e.store.TrackingOf(x.remote)
	return x, err
}

func (x *exchange) covers(key string) bool { return x.only == nil || slices.Contains(x.only, key) }

// command words a sync with this remote.
func (x *exchange) command(args ...string) string {
	if x.chosen {
		args = append([]string{x.report.Remote}, args...)
	}
	words := "git tenon sync"
	for _, arg := range args {
		words += " " + text.Shell(arg)
	}
	return words
}

// run is one fetch and at most one push, and more only if the remote moves between them.
func (x *exchange) run() (*Synced, error) {
	unlock, err := x.repo.LockTransport()
	if err != nil {
		return nil, err
	}
	defer unlock()

	const attempts = 10
	var last *store.Standing
	for attempt := 1; attempt <= attempts; attempt++ {
		st, err := x.fetch()
		if err != nil {
			return nil, err
		}
		if last != nil && maps.Equal(last.Theirs, st.Theirs) && last.TheirNotes == st.TheirNotes {
			break // it has not moved, so it means no
		}
		if last, err = x.round(st); err != nil {
			return nil, err
		} else if x.report.Rejected == nil {
			break
		}
		// Clones that collided once should not collide again.
		time.Sleep(rand.N(time.Duration(attempt) * 20 * time.Millisecond))
	}
	x.store.KeepClues(last.Ours)
	x.report.OK = x.report.Err() == nil
	return x.report, x.store.TakeFetched()
}

// round takes in what was fetched, pushes, and returns how the refs then stand.
func (x *exchange) round(st *store.Standing) (*store.Standing, error) {
	received, err := x.receive(st)
	if err != nil {
		return nil, err
	}
	x.concernOnly(received)
	// Recording comes after receiving, so that it knows the newest record.
	recorded, err := x.recordMoved()
	if err != nil {
		return nil, err
	}
	if recorded || len(received.Arrivals) > 0 || st.OurNotes != st.TheirNotes {
		if err := x.store.Restand(st); err != nil {
			return nil, err
		}
	}
	return st, x.send(st)
}

// receiveOnly takes in the remote's state, and reports on the named Change.
func (x *exchange) receiveOnly(name string) (*Synced, error) {
	unlock, err := x.repo.LockTransport()
	if err != nil {
		return nil, err
	}
	defer unlock()
	st, err := x.fetch()
	if err != nil {
		return nil, err
	}
	received, err := x.receive(st)
	if err != nil {
		return nil, err
	}
	c, err := x.find(name)
	if err != nil {
		for _, a := range received.Arrivals {
			if a.Refused != nil && strings.HasPrefix(a.Key, name+"-") {
				return nil, x.refusal(a.Refused, store.Ref(a.Key))
			}
		}
		return nil, err
	}
	x.only = []string{c.Key}
	x.concernOnly(received)
	x.report.OK = x.report.Err() == nil
	return x.report, nil
}

func (x *exchange) fetch() (*store.Standing, error) {
	if err := x.repo.Fetch(x.remote, x.tracking.Refspecs()...); err != nil {
		return nil, x.unreachable(err)
	}
	return x.store.Standing(x.tracking, "")
}

func (x *exchange) unreachable(err error) error {
	if _, fromGit := errors.AsType[*gitstate.Error](err); !fromGit || Explain(err).Code == "disk-full" {
		return err
	}
	return fault.New("remote-failed", "cannot sync with %s: %w", x.report.Remote, err).
		WithHint("nothing is lost; see whether git itself gets through: git ls-remote %s", text.Shell(x.report.Remote))
}

func (x *exchange) send(st *store.Standing) (err error) {
	parcel := store.Parcel{Changes: map[string]gitstate.ID{}, Whole: x.only == nil}
	for _, key := range st.Unsent() {
		if x.covers(key) && !x.held[key] {
			parcel.Changes[key] = st.Ours[key]
		}
	}
	switch {
	case x.notesHeld || st.OurNotes == st.TheirNotes:
	case x.only == nil:
		parcel.Notes = st.OurNotes
	default:
		if parcel.Notes, err = x.store.NotesOf(st, x.only); err != nil {
			return err
		}
	}
	pushed, err := x.store.Send(x.remote, x.tracking, parcel)
	if err != nil {
		return x.unreachable(err)
	}
	x.report.Rejected = x.rejection(pushed)
	if len(parcel.Changes) == 0 {
		return nil
	}
	rows, err := x.store.Rows()
	for _, row := range rows {
		if tip := parcel.Changes[row.Key]; tip != "" && pushed.Rejected[store.Ref(row.Key)] == "" {
			sent := SyncedChange{Change: row.Name, ID: row.ID, State: row.Status, Step: row.Step, How: how(st.Theirs[row.Key] == "", false)}
			x.report.Sent, st.Theirs[row.Key] = append(x.report.Sent, sent), tip
		}
	}
	return err
}

func (x *exchange) rejection(pushed gitstate.Pushed) *fault.Error {
	refs := slices.Sorted(maps.Keys(pushed.Rejected))
	if len(refs) == 0 {
		return nil
	}
	return fault.New("remote-rejected", "%s did not accept %s: %s", x.report.Remote, text.List(refs, 3),
		strings.TrimSpace(pushed.Rejected[refs[0]]+"\n"+text.Cut(pushed.Said, 2000))).
		WithHint("the state is safe here, and pushes of code are not affected. The remote must accept refs/tenon/* and %s; "+
			"if it cannot, keep the state on another: git tenon sync <remote>", store.NotesRef)
}

func how(isNew, merged bool) string {
	switch {
	case isNew:
		return "new"
	case merged:
		return "merged"
	}
	return "updated"
}
