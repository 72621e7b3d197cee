package store

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/testenv"
	"git-tenon/gitstate"
)

// fixtureEvents returns the store of the format's fixture, and every event in it but the first ones.
func fixtureEvents(f testing.TB) (*Store, []Folded) {
	bundle, err := filepath.Abs("../../cmd/git-tenon/testdata/format1/repository.bundle")
	if err != nil {
		f.Fatal(err)
	}
	scratch := testenv.Repo(f)
	scratch.Git("fetch", "--quiet", bundle, "refs/tenon/*:refs/tenon/*")
	scratch.Enter()
	repo, err := gitstate.Open(scratch.Dir)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(repo.Close)
	s := New(repo)
	var events []Folded
	for _, ref := range strings.Fields(scratch.Git("for-each-ref", "--format=%(refname)", ChangesDir)) {
		_, history, err := s.Refold(path.Base(ref), gitstate.ID(scratch.Git("rev-parse", ref)))
		if err != nil {
			f.Fatal(err)
		}
		events = append(events, history[1:]...)
	}
	return s, events
}

// Whatever event a remote sends, the fold refuses it or gives a state that can be
// stored, listed, and merged with what really happened next.
func FuzzEvent(f *testing.F) {
	_, events := fixtureEvents(f)
	for i, event := range events {
		f.Add(uint(i), event.Encode())
	}
	f.Fuzz(func(t *testing.T, at uint, data []byte) {
		happened := events[at%uint(len(events))]
		plan, before := happened.Before.Plan, happened.Before.State
		event, err := change.DecodeEvent(data)
		state := before.Clone()
		if err != nil || state.Apply(plan, event) != nil || checkState(before.Key, state) != nil {
			return
		}
		if plan.Step(state.Step) == nil || plan.Step(state.Visit.Step) == nil {
			t.Fatalf("the Change is in step %q, which its Plan lacks", state.Step)
		}
		if !sameState(state, state.Clone()) {
			t.Fatalf("storing changes the state:\n%s", state.Encode())
		}
		if rows := index("").with(map[string]*Change{state.Key: {State: state}}).rows(); len(rows) != 1 || rows[0].Key != state.Key {
			t.Fatalf("its row in the index reads back as %v", rows)
		}
		merged, _ := change.Divergence{
			Ours:   change.Line{State: happened.After.State, Events: []change.Applied{{Event: happened.Event, Before: before, After: happened.After.State}}},
			Theirs: change.Line{State: state, Events: []change.Applied{{Event: event, Before: before, After: state}}},
			Bases:  []*change.State{before},
		}.Join(plan, "", func(_ []string, ours, _ string) (string, []change.Conflict) { return ours, nil })
		if err := checkState(before.Key, merged); err != nil || plan.Step(merged.Step) == nil {
			t.Fatalf("the merge is invalid (%v):\n%s", err, merged.Encode())
		}
	})
}

// A state or a snapshot that passes its check still does once it has been stored again.
func FuzzStoredFile(f *testing.F) {
	s, events := fixtureEvents(f)
	for _, event := range events {
		f.Add(event.After.Encode())
		snapshot, err := s.Snapshot(event.After.Seen)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(change.Encode(snapshot))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if state, err := change.DecodeState(data); err == nil && checkState(state.Key, state) == nil {
			if again := state.Clone(); checkState(state.Key, again) != nil || !sameState(state, again) {
				t.Fatalf("storing changes the state:\n%s", again.Encode())
			}
		}
		var snapshot delta.Snapshot
		if checkSnapshot(data) == nil && decodeBulk(data, &snapshot) == nil {
			if err := checkSnapshot(change.Encode(snapshot)); err != nil {
				t.Fatalf("stored again, the snapshot %v", err)
			}
		}
	})
}

func FuzzNote(f *testing.F) {
	f.Add(`{"v":1,"change":"it","id":"3f9c2a71d04b8e65","step":"shape","visit":1,"skill":null}`)
	f.Add(`{"v":2,"id":"x","skill":"a\nb"}`)
	f.Add("Reviewed by hand.")
	f.Fuzz(func(t *testing.T, line string) {
		note, ours := ParseNote(line)
		if !ours {
			return
		}
		written, err := json.Marshal(note)
		if again, ours := ParseNote(string(written)); err != nil || !ours || !reflect.DeepEqual(again, note) || bytes.ContainsAny(written, "\r\n") {
			t.Fatalf("%q is written again as %q (%v)", line, written, err)
		}
	})
}
