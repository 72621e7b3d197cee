package store

import (
	"cmp"
	"fmt"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Undo takes back the last event of c that still has its effect, and returns it.
// What this transaction has written is not meant.
func (tx *Tx) Undo(c *Change) (*change.Reversal, error) {
	undo, err := tx.undoInTail(c)
	if undo == nil && err == nil {
		var g *graph
		if g, err = tx.graphOf(c.Tip); err == nil {
			undo, err = tx.undoIn(g, c)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case undo == nil:
		return nil, fault.New("nothing-to-undo", "only the start of %s is left, and that cannot be undone", c.Name).
			WithHint("to give the Change up: git tenon task terminate %s --yes", text.Shell(c.Name))
	}
	return undo.Of, tx.write(c, draft{payload: undo.Undo, other: undo.before})
}

// undoing is an undo to be written, and the commit before its event.
type undoing struct {
	*change.Undo
	before gitstate.ID
}

// tailLength is how many events are tried before the whole history is read.
const tailLength = 12

// undoInTail returns nil unless the last few events settle what to undo.
func (tx *Tx) undoInTail(c *Change) (*undoing, error) {
	beneath, err := tx.repo.Resolve(fmt.Sprintf("%s~%d", c.Tip, tailLength))
	if err != nil || beneath == "" {
		return nil, err
	}
	tail, err := tx.repo.Range([]gitstate.ID{c.Tip}, []gitstate.ID{beneath})
	if err != nil || slices.ContainsFunc(tail.Commits, gitstate.Commit.IsMerge) {
		return nil, err
	}
	undo, err := tx.undoIn(tx.graphFrom(tail), c)
	// Any older event may have revoked an approval.
	if undo == nil || len(undo.Of.Before.Visit.Approvals)+len(c.Visit.Approvals) > 0 {
		return nil, err
	}
	return undo, nil
}

// undoIn returns nil if none of the graph's events can be undone.
func (tx *Tx) undoIn(g *graph, c *Change) (*undoing, error) {
	p := tx.pastOf(c.Key, g)
	if err := p.readEvents(g.sorted(g.reach(c.Tip))); err != nil {
		return nil, err
	}
	for remaining := g.reach(cmp.Or(tx.before[c.Key], c.Tip)); len(remaining) > 0; {
		last := p.last(remaining, tx.Stamp().Actor)
		delete(remaining, last)
		event := p.events[last]
		// The oldest commit of a shallow clone may hold any event.
		if !change.Undoable(event.Payload) || len(p.commit(last).Parents) == 0 {
			continue
		}
		reversal, err := p.reversal(c.Tip, event.ID)
		if err != nil {
			return nil, err
		} else if reversal == nil {
			continue
		}
		trees := &treeMerge{treeReader: tx.treeReader(c.Key)}
		if _, conflicts := reversal.Revert(c.Plan, c.State, trees.merge); trees.err != nil {
			return nil, trees.err
		} else if len(conflicts) == 0 {
			undo := &change.Undo{Event: event.ID, What: event.Payload.Summary(), Tree: trees.result, Of: reversal}
			return &undoing{Undo: undo, before: p.commitBefore(event.ID)}, nil
		}
	}
	return nil, nil
}

// last returns a commit that none of the others follows. Of concurrent events it
// prefers those that nobody asked for, to get past them, then the actor's own, then
// the latest.
func (p *past) last(commits map[gitstate.ID]bool, actor string) gitstate.ID {
	followed := map[gitstate.ID]bool{}
	for id := range commits {
		for _, parent := range p.commit(id).Parents {
			followed[parent] = true
		}
	}
	rank := func(event change.Event) int {
		switch {
		case !change.Undoable(event.Payload):
			return 2
		case event.Actor == actor:
			return 1
		}
		return 0
	}
	heads := slices.DeleteFunc(p.sorted(commits), func(id gitstate.ID) bool { return followed[id] })
	return slices.MaxFunc(heads, func(a, b gitstate.ID) int {
		return cmp.Or(rank(p.events[a])-rank(p.events[b]), p.events[a].Time.Compare(p.events[b].Time))
	})
}
