package engine

import (
	"fmt"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// receive takes in the fetched state, and reports the Changes that moved.
func (x *exchange) receive(st *store.Standing) (store.Received, error) {
	received, err := x.store.Receive(st, store.Reception{Prepare: x.saveJournalEdits, Keep: func(key string) change.Side {
		if x.covers(key) {
			return x.keep
		}
		return ""
	}})
	if err != nil {
		return received, err
	}
	x.held, x.notesHeld = map[string]bool{}, received.NotesRefused != nil
	moved := map[string]bool{}
	for _, a := range received.Arrivals {
		if x.held[a.Key] = !a.Taken(); !a.Taken() {
			continue
		}
		moved[a.Key] = true
		x.refreshJournal(a.Change)
		x.report.Received = append(x.report.Received, SyncedChange{Change: a.Name, ID: a.ID, State: a.Status, Step: a.Step, How: how(a.New, a.Merged)})
		if len(a.Conflicts) > 0 {
			x.report.Settled = append(x.report.Settled, Conflicted{Change: a.Name, ID: a.ID, Conflicts: a.Conflicts, Next: []string{}})
		}
	}
	if len(moved) == 0 {
		return received, nil
	}
	rows, err := x.store.ActiveRows()
	for _, clash := range clashes(rows) {
		if slices.ContainsFunc(clash.rows, func(row store.Row) bool { return moved[row.Key] }) {
			x.report.Notices = append(x.report.Notices, clash.message+"; "+clash.hint)
		}
	}
	return received, err
}

// concernOnly reports what was not taken in, of the Changes that this sync is about.
func (x *exchange) concernOnly(received store.Received) {
	x.report.Conflicts, x.report.Refused = []Conflicted{}, []*fault.Error{}
	for _, a := range received.Arrivals {
		switch {
		case a.Taken() || !x.covers(a.Key):
		case a.Refused != nil:
			x.report.Refused = append(x.report.Refused, x.refusal(a.Refused, store.Ref(a.Key)))
		default:
			x.report.Conflicts = append(x.report.Conflicts, Conflicted{Change: a.Name, ID: a.ID, Conflicts: a.Conflicts, Next: []string{
				x.command("--change", a.Name, "--keep", string(change.Ours)), x.command("--change", a.Name, "--keep", string(change.Theirs)),
			}})
		}
	}
	if received.NotesRefused != nil && x.only == nil {
		x.report.Refused = append(x.report.Refused, x.refusal(received.NotesRefused, store.NotesRef))
	}
}

func (x *exchange) refusal(err error, ref string) *fault.Error {
	why := Explain(err)
	refusal := fault.New(why.Code, "refused the state on %s: %w", x.report.Remote, err).WithExit(fault.Refused)
	if why.Code == store.CodeTooNew {
		return refusal.WithHint("%s", why.Hint)
	}
	return refusal.WithHint("once git tenon fsck finds this clone sound, have %s removed there; the next sync of any sound clone restores it", text.Shell(ref))
}

// clash is active Changes that share a name or a branch, as those of several clones can.
type clash struct {
	rows          []store.Row
	message, hint string
}

func clashes(active []store.Row) []clash {
	var found []clash
	for _, kind := range []struct {
		of          func(store.Row) string
		share, hint string
	}{
		{func(row store.Row) string { return row.Name }, "are named", "give one another name: git tenon task rename <id> <name>"},
		{func(row store.Row) string { return row.Branch }, "are on branch", "move one away: git tenon task bind <id> <branch>"},
	} {
		groups := map[string][]store.Row{}
		for _, row := range active {
			groups[kind.of(row)] = append(groups[kind.of(row)], row)
		}
		for _, first := range active {
			rows := groups[kind.of(first)]
			if len(rows) < 2 || rows[0].Key != first.Key || first.Status == store.Unreadable {
				continue
			}
			var ids []string
			for _, row := range rows {
				ids = append(ids, row.ID)
			}
			message := fmt.Sprintf("%d active Changes %s %s (%s)", len(rows), kind.share, kind.of(first), text.List(ids, 10))
			found = append(found, clash{rows: rows, message: message, hint: kind.hint})
		}
	}
	return found
}
