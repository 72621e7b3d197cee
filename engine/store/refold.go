package store

import (
	"bytes"
	"cmp"
	"fmt"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// Folded is an event that has been folded anew, with the Change around it.
type Folded struct {
	Logged
	// Before is the Change at the commit's first parent, and nil for the first event.
	Before, After *Change
}

// Refold checks a history that someone else may have written, and returns the
// Change at tip. Every event is folded against its own ancestors, and must give
// the state and the tree that its commit holds. The trusted commits and their
// ancestors are taken as they are; the events of all others are returned, each
// after its ancestors. A fault has the code [CodeDamaged] or [CodeTooNew].
func (s *Store) Refold(key string, tip gitstate.ID, trusted ...gitstate.ID) (*Change, []Folded, error) {
	g, err := s.graphOf(append([]gitstate.ID{tip}, trusted...)...)
	if err != nil {
		return nil, nil, err
	}
	return s.pastOf(key, g).refold(tip, trusted...)
}

// refolder is the check of one history.
type refolder struct {
	*past
	trees *treeReader
	// ids has every event's id so far.
	ids map[string]bool
}

func (p *past) refold(tip gitstate.ID, trusted ...gitstate.ID) (*Change, []Folded, error) {
	if _, isCommit := p.place[tip]; !isCommit {
		return nil, nil, damaged(p.key, "its ref names no commit")
	}
	known := p.reach(trusted...)
	unknown := p.since(tip, known)
	p.ahead.expect(unknown)
	r := refolder{past: p, trees: &treeReader{repo: p.repo, key: p.key, ahead: p.ahead}, ids: map[string]bool{}}
	if len(unknown) > 0 {
		if err := p.readEvents(p.sorted(known)); err != nil {
			return nil, nil, err
		}
		for id := range known {
			r.ids[p.events[id].ID] = true
		}
	}
	var history []Folded
	for _, id := range unknown {
		p.ahead.advance(id)
		folded, err := r.fold(p.commit(id))
		if err != nil {
			return nil, history, err
		}
		history = append(history, folded)
	}
	state, err := p.state(tip)
	return &Change{State: state, Plan: p.plan, Tip: tip}, history, err
}

func (r *refolder) refuse(commit gitstate.ID, format string, args ...any) error {
	return damaged(r.key, "commit "+commit.Short()+" "+fmt.Sprintf(format, args...))
}

func (r *refolder) fold(commit gitstate.Commit) (Folded, error) {
	files, err := r.trees.open(commit.ID)
	if err != nil {
		return Folded{}, err
	}
	event, err := decodeEvent(r.key, commit.ID, files.event)
	if err != nil {
		return Folded{}, err
	}
	if !change.IsID(event.ID) || r.ids[event.ID] {
		return Folded{}, r.refuse(commit.ID, "has no event id of its own")
	}
	folded := Folded{Logged: Logged{Event: event, Commit: commit}}
	state := &change.State{}
	if len(commit.Parents) == 0 {
		err = r.begin(folded.Logged, files.plan)
	} else if state, err = r.state(commit.Parents[0]); err == nil {
		folded.Before = &Change{State: state, Plan: r.plan, Tip: commit.Parents[0]}
		state = state.Clone()
	}
	if err != nil {
		return Folded{}, err
	}
	other, err := r.connect(folded.Logged)
	if err != nil {
		return Folded{}, err
	}
	if err := state.Apply(r.plan, event); err != nil {
		return Folded{}, r.refuse(commit.ID, "has an event that cannot happen there: %s", err)
	}
	stored, err := change.DecodeState(files.state)
	if err != nil || !bytes.Equal(state.Encode(), files.state) && !sameState(state, stored) {
		return Folded{}, r.refuse(commit.ID, "holds another state than its events give")
	}
	if err := checkState(r.key, stored); err != nil {
		return Folded{}, r.refuse(commit.ID, "%s", err)
	}
	folded.After = &Change{State: stored, Plan: r.plan, Tip: commit.ID}
	r.ids[event.ID], r.events[commit.ID], r.states[commit.ID] = true, event, stored
	return folded, r.trees.check(folded, other)
}

// sameState lets an empty map differ from none, as storing a state loses that.
func sameState(a, b *change.State) bool {
	return bytes.Equal(a.Clone().Encode(), b.Clone().Encode())
}

// begin checks the root, and takes the Plan from it.
func (r *refolder) begin(root Logged, encodedPlan []byte) (err error) {
	init, starts := root.Payload.(*change.Init)
	switch {
	case !starts && r.repo.Shallow():
		return fault.New(CodeDamaged, "this shallow clone lacks the first events of Change %s", r.key).WithHint("git fetch --unshallow")
	case !starts || len(r.ids) > 0:
		return r.refuse(root.Commit.ID, "has no parent, and is not the Change's one start")
	case workflow.Fingerprint(encodedPlan) != init.Fingerprint:
		return r.refuse(root.Commit.ID, "holds a Plan that does not match its fingerprint")
	}
	if r.plan = r.plans[init.Fingerprint]; r.plan != nil {
		return nil
	}
	if r.plan, err = workflow.DecodePlan(encodedPlan); err == nil {
		err = r.plan.Validate()
	}
	if err != nil {
		return r.refuse(root.Commit.ID, "holds an invalid Plan: %s", err)
	}
	r.plans[init.Fingerprint] = r.plan
	return nil
}

// connect tells a merge or an undo what it is of, and returns the commit from
// which it takes files.
func (r *refolder) connect(logged Logged) (other gitstate.ID, err error) {
	parents := logged.Commit.Parents
	merge, merges := logged.Payload.(*change.Merge)
	undo, undoes := logged.Payload.(*change.Undo)
	switch {
	case merges && len(parents) == 2:
		merge.Of, err = r.divergence(parents[0], parents[1])
		return parents[1], err
	case len(parents) > 1:
		return "", r.refuse(logged.Commit.ID, "has more parents than its event")
	case undoes:
		undo.Of, err = r.reversal(cmp.Or(parents...), undo.Event)
		return r.commitBefore(undo.Event), err
	}
	return "", nil
}

// commitBefore returns the parent of an event that has been read.
func (p *past) commitBefore(eventID string) gitstate.ID {
	for id, event := range p.events {
		if event.ID == eventID {
			return cmp.Or(p.commit(id).Parents...)
		}
	}
	return ""
}
