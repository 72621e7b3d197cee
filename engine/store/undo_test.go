package store

import (
	"reflect"
	"testing"

	"git-tenon/engine/change"
)

func TestTheTailUndoesWhatTheWholeHistoryDoes(t *testing.T) {
	s, events := fixtureEvents(t)
	settled, left := 0, 0
	for _, event := range events {
		tx := &Tx{Store: s, Actor: event.Commit.Author}
		quick, err := tx.undoInTail(event.After)
		if err != nil {
			t.Fatal(err)
		}
		if quick == nil {
			left++
			continue
		}
		settled++
		g, err := s.graphOf(event.Commit.ID)
		if err != nil {
			t.Fatal(err)
		}
		slow, err := tx.undoIn(g, event.After)
		if err != nil || slow == nil || slow.Event != quick.Event || slow.Tree != quick.Tree || slow.before != quick.before {
			t.Fatalf("after %s the tail gives %+v, and the history %+v (%v)", event.Commit.Subject, quick, slow, err)
		}
		got, want := event.After.Clone(), event.After.Clone()
		for state, undo := range map[*change.State]*undoing{got: quick, want: slow} {
			if err := state.Apply(event.After.Plan, change.Event{Payload: undo.Undo}); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("after %s the tail gives\n%s\nand the history\n%s", event.Commit.Subject, got.Encode(), want.Encode())
		}
	}
	if settled == 0 || left == 0 {
		t.Fatalf("the tail settled %d cases and left %d", settled, left)
	}
}
