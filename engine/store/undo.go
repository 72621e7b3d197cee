package store

import (
	"cmp"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Undo takes back the last event of c that still has its effect, and returns it.
// What this transaction has written is not meant.
func (tx *Tx) Undo(c *Change) (*change.Reversal, error) {
	g, err := tx.graphOf(c.Tip)
	if err != nil {
		return nil, err
	}
	p := tx.pastOf(c.Key, g)
	if err := p.readEvents(g.sorted(g.reach(c.Tip))); err != nil {
		return nil, err
	}
	remaining := g.reach(cmp.Or(tx.before[c.Key], c.Tip))
	for {
		last := p.last(remaining, tx.Stamp().Actor)
		delete(remaining, last)
		event := p.events[last]
		if len(remaining) == 0 {
			return nil, fault.New("nothing-to-undo", "only the start of %s is left, and that cannot be undone", c.Name).
				WithHint("to give the Change up: git tenon task terminate %s --yes", text.Shell(c.Name))
		}
		if !change.Undoable(event.Payload) {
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
		} else if len(conflicts) > 0 {
			continue
		}
		undo := &change.Undo{Event: event.ID, What: event.Payload.Summary(), Tree: trees.result, Of: reversal}
		return reversal, tx.write(c, draft{payload: undo, other: p.commitBefore(event.ID)})
	}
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
