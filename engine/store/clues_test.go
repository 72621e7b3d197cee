package store

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

func TestSearchRulesOutOnlyWhatHasNoClue(t *testing.T) {
	s, events := fixtureEvents(t)
	tips := map[string]gitstate.ID{}
	for n := range Few {
		tips[fmt.Sprint("unreadable-", n)] = events[0].Commit.ID
	}
	for _, event := range events {
		tips[event.After.Key] = event.Commit.ID
	}
	all, err := s.Glimpses(tips)
	if err != nil || len(all) < 2 {
		t.Fatalf("read %d Changes (%v)", len(all), err)
	}
	search := func(clues ...string) (keys []string) {
		found, err := s.Search(tips, clues)
		if err != nil {
			t.Fatal(err)
		}
		for _, glimpse := range found {
			keys = append(keys, glimpse.Key)
		}
		return keys
	}
	if search(); s.repo.ReadCache(cluesFile) != "" {
		t.Error("a search wrote the clues")
	}

	s.KeepClues(tips)
	if found := search("nobody's"); len(found) > 0 {
		t.Errorf("%v were not ruled out", found)
	}
	for _, glimpse := range all {
		for _, clue := range glimpse.clues() {
			if !slices.Contains(search(clue), glimpse.Key) {
				t.Errorf("%q does not lead to %s", clue, glimpse.Key)
			}
		}
	}

	moved := events[len(events)-1].Before
	tips[moved.Key] = moved.Tip
	if found := search(); !slices.Equal(found, []string{moved.Key}) {
		t.Errorf("after %s moved, %v were read", moved.Key, found)
	}

	kept := s.repo.ReadCache(cluesFile)
	for _, damaged := range []string{kept[:len(kept)-1-hashSize], strings.Replace(kept, hashOf(all[0].Key), "00000000", 1), "2" + kept[1:]} {
		if err := s.repo.WriteLocal(cluesFile, []byte(damaged)); err != nil {
			t.Fatal(err)
		}
		if found := search(); len(found) != len(all) {
			t.Errorf("a damaged file ruled out all but %v", found)
		}
	}
}

func TestAGlimpseHasTheWorkThatTheTreeHolds(t *testing.T) {
	s, events := fixtureEvents(t)
	for _, event := range events {
		glimpses, err1 := s.Glimpses(map[string]gitstate.ID{event.After.Key: event.Commit.ID})
		held, err2 := s.repo.Read(fileAt(event.Commit.ID, change.SeenPath))
		if err := cmp.Or(err1, err2); err != nil || len(glimpses) != 1 || !bytes.Equal(change.Encode(glimpses[0].Work), held[0].Data) {
			t.Fatalf("after %s, the glimpse is %+v (%v)", event.Commit.Subject, glimpses, err)
		}
	}
}
