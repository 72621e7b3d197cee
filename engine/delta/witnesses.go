package delta

import (
	"slices"

	"git-tenon/gitstate"
)

// attribution sorts commits into own and others'.
type attribution struct {
	repo   *gitstate.Repo
	scope  Scope
	last   *Snapshot
	reflog func() ([]gitstate.ReflogEntry, error)
	// ahead are not in the base; arrived have come into it since the last record.
	ahead, arrived []gitstate.Commit
	// own has an answer for each commit that is decided.
	own map[gitstate.ID]bool
}

func (a *attribution) all() []gitstate.Commit       { return slices.Concat(a.arrived, a.ahead) }
func (a *attribution) isOwn(c gitstate.Commit) bool { return a.own[c.ID] }

func (a *attribution) undecided(commits []gitstate.Commit) []gitstate.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c gitstate.Commit) bool {
		_, decided := a.own[c.ID]
		return decided
	})
}

// settle gives an answer for those of the commits that have none yet.
func (a *attribution) settle(commits []gitstate.Commit, own bool) {
	for _, commit := range a.undecided(commits) {
		a.own[commit.ID] = own
	}
}

// decide asks each witness in turn, the most reliable first.
func (a *attribution) decide() error {
	a.own = map[gitstate.ID]bool{}
	for id := range a.scope.Claimed {
		a.own[id] = true
	}
	// Listed first, a rewritten commit that is still ahead gets its key before a look-alike in the base.
	for id := range Recognise(slices.Concat(a.ahead, a.arrived), a.last.Commits) {
		a.own[id] = true
	}
	if !a.scope.OnBase {
		a.settle(a.ahead, true)
	}
	a.settle(graphOf(a.all()).take(a.last.Settled...), false)

	noted, err := a.scope.Noted(gitstate.Range{Commits: a.undecided(a.all())}.IDs())
	if err != nil {
		return err
	}
	for id, own := range noted {
		a.own[id] = own
	}
	a.settle(a.ahead, true)
	if len(a.undecided(a.arrived)) == 0 {
		return nil
	}

	if err := a.askReflog(); err != nil {
		return err
	}
	if a.scope.Claimed != nil {
		a.settle(a.arrived, false)
	}
	if doubtful := a.doubtful(); len(doubtful) > 0 {
		return &UnknownError{Commits: doubtful}
	}
	return nil
}

// doubtful lists the undecided commits that could be own work.
func (a *attribution) doubtful() []gitstate.Commit {
	doubtful := slices.DeleteFunc(a.undecided(a.arrived), gitstate.Commit.IsMerge)
	if a.scope.OnBase {
		return doubtful
	}
	if len(a.ahead) > 0 && !slices.ContainsFunc(a.arrived, a.isOwn) {
		return nil // no sign of an early merge: the branch took in its base
	}
	// On a branch of its own, work since the last record descends from that record.
	later := map[gitstate.ID]bool{a.last.Tip: true}
	for _, commit := range a.arrived {
		if slices.ContainsFunc(commit.Parents, func(id gitstate.ID) bool { return later[id] }) {
			later[commit.ID] = true
		}
	}
	if len(later) == 1 && !slices.Contains(gitstate.Range{Commits: a.all()}.IDs(), a.last.Tip) {
		return doubtful // unless that record's commit was rewritten
	}
	return slices.DeleteFunc(doubtful, func(c gitstate.Commit) bool { return !later[c.ID] })
}

// graph has the commits that a walk has not reached yet.
type graph map[gitstate.ID]gitstate.Commit

func graphOf(commits []gitstate.Commit) graph {
	g := make(graph, len(commits))
	for _, commit := range commits {
		g[commit.ID] = commit
	}
	return g
}

// take removes and returns the commits that can be reached from tips.
func (g graph) take(tips ...gitstate.ID) []gitstate.Commit {
	var taken []gitstate.Commit
	for next := slices.Clone(tips); len(next) > 0; next = next[1:] {
		if commit, ok := g[next[0]]; ok {
			delete(g, commit.ID)
			taken, next = append(taken, commit), append(next, commit.Parents...)
		}
	}
	return taken
}
