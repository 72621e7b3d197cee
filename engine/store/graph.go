package store

import (
	"maps"
	"slices"

	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// graph is whole histories, from one `git rev-list`. Questions of ancestry then
// cost no further process, however many Changes and merges there are.
type graph struct {
	// commits has each after its parents, and place says where.
	commits []gitstate.Commit
	place   map[gitstate.ID]int

	// ahead and plans serve all the histories that are refolded. plans has the valid
	// ones, by fingerprint.
	ahead *readAhead
	plans map[string]*workflow.Plan
}

func (s *Store) graphOf(tips ...gitstate.ID) (*graph, error) {
	all, err := s.repo.Range(tips, nil)
	return s.graphFrom(all), err
}

func (s *Store) graphFrom(all gitstate.Range) *graph {
	g := &graph{commits: all.Commits, place: make(map[gitstate.ID]int, len(all.Commits))}
	g.ahead, g.plans = &readAhead{repo: s.repo, place: map[gitstate.ID]int{}}, map[string]*workflow.Plan{}
	for i, commit := range g.commits {
		g.place[commit.ID] = i
	}
	return g
}

func (g *graph) commit(id gitstate.ID) gitstate.Commit { return g.commits[g.place[id]] }

// reach returns the tips and all their ancestors.
func (g *graph) reach(tips ...gitstate.ID) map[gitstate.ID]bool {
	reached := map[gitstate.ID]bool{}
	for todo := slices.Clone(tips); len(todo) > 0; {
		id := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if _, known := g.place[id]; known && !reached[id] {
			reached[id], todo = true, append(todo, g.commit(id).Parents...)
		}
	}
	return reached
}

// sorted puts each commit after its ancestors.
func (g *graph) sorted(set map[gitstate.ID]bool) []gitstate.ID {
	return slices.SortedFunc(maps.Keys(set), func(a, b gitstate.ID) int { return g.place[a] - g.place[b] })
}

// since lists what tip reaches and the known commits do not, each after its ancestors.
func (g *graph) since(tip gitstate.ID, known map[gitstate.ID]bool) []gitstate.ID {
	return slices.DeleteFunc(g.sorted(g.reach(tip)), func(id gitstate.ID) bool { return known[id] })
}

// fork is how two commits stand to each other.
type fork struct {
	// ours and theirs are the commits that only one of them reaches, oldest first.
	ours, theirs []gitstate.ID
	// bases are the newest that both reach.
	bases []gitstate.ID
}

// fork walks down only until the two histories have met. Its order depends on
// nothing but the commits, so that every clone folds a merge alike.
func (g *graph) fork(ours, theirs gitstate.ID) fork {
	const fromOurs, fromTheirs, belowBase = 1, 2, 4
	marks := map[gitstate.ID]int{ours: fromOurs}
	marks[theirs] |= fromTheirs
	frontier := map[gitstate.ID]bool{ours: true, theirs: true}
	var f fork
	for {
		todo := g.sorted(frontier)
		if !slices.ContainsFunc(todo, func(id gitstate.ID) bool { return marks[id]&belowBase == 0 }) {
			break
		}
		id := todo[len(todo)-1]
		delete(frontier, id)
		mark := marks[id]
		if mark == fromOurs|fromTheirs {
			f.bases, mark = append(f.bases, id), mark|belowBase
		}
		for _, parent := range g.commit(id).Parents {
			marks[parent], frontier[parent] = marks[parent]|mark, true
		}
	}
	var collect func(list *[]gitstate.ID, id gitstate.ID, side int)
	collect = func(list *[]gitstate.ID, id gitstate.ID, side int) {
		if marks[id] != side {
			return
		}
		delete(marks, id)
		// First parents come last, as theirs is the move that a merge keeps of two alike.
		for _, parent := range slices.Backward(g.commit(id).Parents) {
			collect(list, parent, side)
		}
		*list = append(*list, id)
	}
	collect(&f.ours, ours, fromOurs)
	collect(&f.theirs, theirs, fromTheirs)
	slices.Sort(f.bases)
	return f
}
