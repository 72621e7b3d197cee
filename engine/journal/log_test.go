package journal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/change"
	"git-tenon/engine/store"
	"git-tenon/engine/testenv"
	"git-tenon/gitstate"
)

// Two clones add entries and merge at random. No path is ever changed by both,
// and every entry is read exactly once.
func TestLogsMergeWithoutConflict(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	repo, err := gitstate.Open(testenv.Repo(t).Dir)
	check(err)
	defer repo.Close()
	at := func(tree gitstate.ID) *Journal {
		return Of(repo, &store.Change{State: &change.State{Journal: change.Journal{Tree: string(tree)}}})
	}
	random := rand.New(rand.NewPCG(1, 2))
	var base gitstate.ID
	total := 0
	for range 8 {
		sides := []gitstate.ID{base, base}
		for range 1 + random.IntN(5) {
			side, entries := &sides[random.IntN(2)], make([]*Entry, 1+random.IntN(6))
			for i := range entries {
				total++
				entries[i] = &Entry{ID: fmt.Sprintf("%016x", random.Uint64()), Text: strings.Repeat("x", random.IntN(4000))}
			}
			edits, err := at(*side).logs[Decision].add(entries)
			check(err)
			*side, err = repo.EditTree(*side, edits)
			check(err)
		}
		theirs, err := repo.DiffTrees(base, sides[1])
		check(err)
		var edits []gitstate.TreeEntry
		for _, file := range theirs {
			if file.Old != "" && file.New != "" {
				t.Fatalf("%s was changed in place", file.Path)
			}
			edits = append(edits, gitstate.TreeEntry{Name: file.Path, Mode: file.NewMode, ID: file.New})
		}
		base, err = repo.EditTree(sides[0], edits)
		check(err)

		all, err := at(base).Entries(Decision)
		if check(err); len(all) != total {
			t.Fatalf("%d of %d entries were read", len(all), total)
		}
		n := 1 + random.IntN(20)
		latest, err := at(base).Latest(Decision, n)
		if check(err); !slices.EqualFunc(latest, last(all, n), func(a, b *Entry) bool { return a.ID == b.ID }) {
			t.Fatalf("the latest %d are not the end of the log", n)
		}
	}
}
