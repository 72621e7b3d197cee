package change

import (
	"fmt"
	"slices"
)

// position is how far a Change has come. Two clones that moved the same way, with
// the same work, are at the same position.
type position struct {
	visit, step string
	status      Status
	// final is the commit that it finished with.
	final string
}

func (s *State) position() position {
	at := position{visit: s.Visit.ID, step: s.Step, status: s.Status}
	if s.Status == Finished {
		at.final = s.Final.Tip
	}
	return at
}

// moves lists the events that brought the side to where it is, the last first.
// Those that were undone, or that lost a conflict, are not among them.
func (l Line) moves() []Applied {
	var moves []Applied
	at := l.position()
	for _, event := range slices.Backward(l.Events) {
		switch event.Payload.(type) {
		case *Transition, *Terminate, *Reopen:
			if event.After.position() == at {
				moves, at = append(moves, event), event.Before.position()
			}
		}
	}
	return moves
}

// arrival is the side's state on reaching its position, or nil if it began there.
func (l Line) arrival() *State {
	if moves := l.moves(); len(moves) > 0 {
		return moves[0].After
	}
	for _, event := range slices.Backward(l.Events) {
		_, undoes := event.Payload.(*Undo)
		if undoes && event.After.position() == l.position() && event.Before.position() != l.position() {
			return event.After
		}
	}
	return nil
}

func (l Line) wentThrough(other Line) bool {
	return slices.ContainsFunc(l.moves(), func(move Applied) bool { return move.Before.position() == other.position() })
}

// whereabouts says for people where the side stands, and who brought it there.
func (l Line) whereabouts() string {
	where := "in step " + l.Step
	if !l.IsActive() {
		where = string(l.Status) + " " + where
	}
	if moves := l.moves(); len(moves) > 0 {
		where += fmt.Sprintf(", by %s, with the work at %.10s", moves[0].Actor, l.Final.Tip)
	}
	return where
}

// agreeOnProgress leaves both sides at one position.
func (j *joiner) agreeOnProgress() {
	stayed := func(l Line) bool {
		return !slices.ContainsFunc(j.bases, func(base *State) bool { return base.position() != l.position() })
	}
	switch {
	case j.ours.position() == j.theirs.position():
		j.advanceBases(j.theirs)
	case stayed(j.theirs), j.ours.wentThrough(j.theirs):
		j.overtake(Ours, j.ours, j.theirs)
	case stayed(j.ours), j.theirs.wentThrough(j.ours):
		j.overtake(Theirs, j.theirs, j.ours)
	default:
		j.conflict("step", j.ours.whereabouts(), j.theirs.whereabouts())
		j.settleProgress()
	}
}

// advanceBases makes the way that both sides went part of what they share, so
// that only what the side behind has done since it arrived counts as its change.
func (j *joiner) advanceBases(behind Line) {
	elsewhere := func(base *State) bool { return base.position() != behind.position() }
	var model *State
	if i := slices.IndexFunc(j.bases, func(base *State) bool { return !elsewhere(base) }); i >= 0 {
		model = j.bases[i]
	} else if model = behind.arrival(); model == nil {
		return
	}
	for _, base := range j.bases {
		if elsewhere(base) {
			base.takeProgress(model)
		}
	}
}

// overtake lets the side that went further win, unless it relied on something
// that the other has changed.
func (j *joiner) overtake(side Side, ahead, behind Line) {
	j.advanceBases(behind)
	before := len(j.conflicts)
	for _, move := range ahead.moves() {
		if transition, ok := move.Payload.(*Transition); ok {
			exit{joiner: j, side: side, ahead: ahead.State, behind: behind.State, used: move.Before, by: transition}.check()
		}
	}
	if len(j.conflicts) > before {
		j.settleProgress()
		return
	}
	behind.Progress = ahead.Progress
}

// keptAndLost returns the sides by how conflicts are settled.
func (j *joiner) keptAndLost() (kept, lost *State) {
	if j.keep == Theirs {
		return j.theirs.State, j.ours.State
	}
	return j.ours.State, j.theirs.State
}

func (j *joiner) settleProgress() {
	kept, lost := j.keptAndLost()
	lost.takeProgress(kept)
}

// takeProgress copies all that leaving a step writes.
func (s *State) takeProgress(from *State) {
	s.Progress = from.Progress
	for _, field := range []string{FieldBuildSHA, FieldPreVerify, FieldVerifyResult} {
		copyKey(&s.Fields, from.Fields, field)
	}
}

func copyKey[V any](to *map[string]V, from map[string]V, key string) {
	if value, ok := from[key]; ok {
		put(to, key, value)
	} else {
		delete(*to, key)
	}
}
