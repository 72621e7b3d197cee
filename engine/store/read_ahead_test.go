package store

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

func TestReadAheadAnswersAsGitDoes(t *testing.T) {
	s, events := fixtureEvents(t)
	ahead := &readAhead{repo: s.repo, place: map[gitstate.ID]int{}}
	for _, event := range events {
		ahead.expect([]gitstate.ID{event.Commit.ID})
	}
	for _, commit := range ahead.queue {
		ahead.advance(commit)
		revs := []string{treeAt(commit), fileAt(commit, formatFile), fileAt(commit, eventFile), fileAt(commit, stateFile), fileAt(commit, planFile)}
		got, _ := ahead.or(func(...string) ([]gitstate.Object, error) { return nil, nil }, revs)
		if want, err := s.repo.Read(revs...); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("commit %s was not read ahead as git has it (%v)", commit, err)
		}
	}
}

func TestRefoldFindsAFaultBeyondTheFirstBatch(t *testing.T) {
	s, events := fixtureEvents(t)
	i := slices.IndexFunc(events, func(event Folded) bool { return event.After.IsActive() })
	c := events[i].After.clone()
	// The transaction is never committed, as refolding needs no ref.
	tx := &Tx{Store: s, Actor: events[i].Commit.Author, written: map[string]*Change{}, before: map[string]gitstate.ID{}}
	set := func(n int) {
		if err := tx.Append(c, &change.Set{Field: "count", Value: strconv.Itoa(n)}); err != nil {
			t.Fatal(err)
		}
	}
	for n := range aheadCommits + 1 {
		set(n)
	}
	sound := c.Tip
	c.Title = "What no event says"
	set(0)

	_, history, err := s.Refold(c.Key, c.Tip)
	if !IsFault(err) || !strings.Contains(err.Error(), c.Tip.Short()+" holds another state") || history[len(history)-1].Commit.ID != sound {
		t.Fatalf("refolded %d events, and then: %v", len(history), err)
	}
}
