package store

import (
	"cmp"
	"errors"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// past reads the events and states of one Change's checked commits, each once.
type past struct {
	*Store
	*graph
	key    string
	plan   *workflow.Plan
	events map[gitstate.ID]change.Event
	states map[gitstate.ID]*change.State
}

func (s *Store) pastOf(key string, g *graph) *past {
	return &past{Store: s, graph: g, key: key, events: map[gitstate.ID]change.Event{}, states: map[gitstate.ID]*change.State{}}
}

func decodeEvent(key string, commit gitstate.ID, data []byte) (change.Event, error) {
	event, err := change.DecodeEvent(data)
	switch {
	case errors.Is(err, change.ErrUnknownType):
		return event, fault.New(CodeTooNew, "Change %s was written by a newer git-tenon: %w", key, err).WithHint("upgrade git-tenon")
	case err != nil:
		return event, damaged(key, "cannot read the event in "+commit.Short()+": "+err.Error())
	}
	return event, nil
}

// readEvents reads those of the commits' events that have not been read.
func (p *past) readEvents(commits []gitstate.ID) error {
	var unread []gitstate.ID
	var revs []string
	for _, id := range commits {
		if _, read := p.events[id]; !read {
			unread, revs = append(unread, id), append(revs, fileAt(id, eventFile))
		}
	}
	var unreadable error
	err := p.repo.Each(revs, func(i int, file gitstate.Object) {
		if unreadable == nil {
			p.events[unread[i]], unreadable = decodeEvent(p.key, unread[i], file.Data)
		}
	})
	return cmp.Or(err, unreadable)
}

func (p *past) state(commit gitstate.ID) (*change.State, error) {
	if p.states[commit] == nil {
		c, err := p.LoadAt(p.key, commit)
		if err != nil {
			return nil, err
		}
		p.states[commit], p.plan = c.State, c.Plan
	}
	return p.states[commit], nil
}

// applied returns an event that has been read, with the states around it.
func (p *past) applied(commit gitstate.ID) (applied change.Applied, err error) {
	applied.Event, applied.Before = p.events[commit], &change.State{}
	if parents := p.commit(commit).Parents; len(parents) > 0 {
		if applied.Before, err = p.state(parents[0]); err != nil {
			return applied, err
		}
	}
	applied.After, err = p.state(commit)
	return applied, err
}

func (p *past) divergence(ours, theirs gitstate.ID) (d *change.Divergence, err error) {
	fork := p.fork(ours, theirs)
	if len(fork.bases) == 0 || len(fork.ours) == 0 || len(fork.theirs) == 0 {
		return nil, damaged(p.key, "it merges "+ours.Short()+" and "+theirs.Short()+", which did not diverge from a common event")
	}
	d = &change.Divergence{Bases: make([]*change.State, len(fork.bases))}
	for i, base := range fork.bases {
		if d.Bases[i], err = p.state(base); err != nil {
			return nil, err
		}
	}
	if d.Ours, err = p.line(fork.ours); err != nil {
		return nil, err
	}
	d.Theirs, err = p.line(fork.theirs)
	return d, err
}

func (p *past) line(commits []gitstate.ID) (line change.Line, err error) {
	if err := p.readEvents(commits); err != nil {
		return line, err
	}
	for _, commit := range commits {
		event, err := p.applied(commit)
		if err != nil {
			return line, err
		}
		line.State, line.Events = event.After, append(line.Events, event)
	}
	return line, nil
}

// reversal finds an event beneath tip. It is nil if there is no such event, or if
// it has been undone already.
func (p *past) reversal(tip gitstate.ID, eventID string) (r *change.Reversal, err error) {
	commits := p.sorted(p.reach(tip))
	if err := p.readEvents(commits); err != nil {
		return nil, err
	}
	r = &change.Reversal{}
	for _, commit := range commits {
		switch payload := p.events[commit].Payload.(type) {
		case *change.Revoke:
			r.Revoked = append(r.Revoked, payload.Reviews...)
		case *change.Undo:
			if payload.Event == eventID {
				return nil, nil
			}
		}
	}
	i := slices.IndexFunc(commits, func(commit gitstate.ID) bool { return p.events[commit].ID == eventID })
	if i < 0 {
		return nil, nil
	}
	r.Applied, err = p.applied(commits[i])
	return r, err
}
