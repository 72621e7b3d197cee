package change

import (
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Undo takes an earlier event back, as `git revert` does a commit.
type Undo struct {
	// Event is that event's id, and What its summary.
	Event string `json:"event"`
	What  string `json:"what"`
	// Tree is the result of the [TreeMerger], where one was needed.
	Tree string `json:"tree,omitempty"`
	// Of is read from the graph, and never stored.
	Of *Reversal `json:"-"`
}

// Reversal is an event to be taken back.
type Reversal struct {
	Applied
	// Revoked has the ids of all reviews that the Change's history withdraws.
	Revoked []string
}

// Undoable is false of the first event, and of those that nobody asked for.
func Undoable(payload Payload) bool {
	run, isRun := payload.(*Run)
	return reversible(payload) && (!isRun || run.Trigger == "")
}

// reversible says which events a stored undo may name, so it is part of the format.
func reversible(payload Payload) bool {
	switch payload := payload.(type) {
	case *Init, *Record, *Merge, *Undo, *JournalArchive:
		return false
	case *Bind:
		return !payload.Renamed
	case *JournalSetup:
		return !payload.Lasting
	case *JournalWrite:
		return !payload.Lasting
	}
	return true
}

// Revert returns now without the event's effect. A conflict means that something
// else has overruled the event since.
func (r *Reversal) Revert(plan *workflow.Plan, now *State, trees TreeMerger) (*State, []Conflict) {
	sides := Divergence{Ours: Line{State: now}, Theirs: Line{State: r.Before}, Bases: []*State{r.After}}
	reverted, conflicts := sides.Join(plan, "", trees)
	reverted.Seen = now.Seen
	// Only a reviewer gives an approval. One comes back only with the visit that it
	// was used to leave, and not even then once it has been revoked.
	reverted.Visit.Approvals = slices.DeleteFunc(reverted.Visit.Approvals, func(approval Review) bool {
		if reverted.position() != now.position() {
			return slices.Contains(r.Revoked, approval.ID)
		}
		return !slices.ContainsFunc(now.Visit.Approvals, func(has Review) bool { return has.ID == approval.ID })
	})
	reverted.forgetWithdrawn()
	return reverted, conflicts
}

// Type implements [Payload].
func (*Undo) Type() string { return "undo" }

// Summary implements [Payload].
func (p *Undo) Summary() string { return "Undo: " + text.Cut(p.What, 200) }

func (p *Undo) apply(f fold) error {
	if p.Of == nil || !reversible(p.Of.Payload) {
		return fault.New("invalid-event", "there is no event %s to undo", text.Cut(p.Event, 40))
	}
	reverted, conflicts := p.Of.Revert(f.plan, f.State, recorded(p.Tree))
	if len(conflicts) > 0 {
		return fault.New("invalid-event", "event %s cannot be undone, as %s has changed since", p.Event, conflicts[0].What)
	}
	*f.State = *reverted
	return nil
}
