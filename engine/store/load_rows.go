package store

import (
	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// LoadRows reads many Changes in one batch, giving nil for a damaged one. Plans
// are shared through plans, by fingerprint, so the result is for showing and
// never for deciding.
func (s *Store) LoadRows(rows []Row, plans map[string]*workflow.Plan) ([]*Change, error) {
	revs := make([]string, len(rows))
	for i, row := range rows {
		revs[i] = fileAt(row.Tip, stateFile)
	}
	states := make([]*change.State, len(rows))
	err := s.repo.Each(revs, func(i int, file gitstate.Object) {
		if state, err := change.DecodeState(file.Data); err == nil && rows[i].Status != Unreadable {
			states[i] = state
		}
	})
	if err != nil {
		return nil, err
	}
	fetched, err := s.fetched("")
	if err != nil {
		return nil, err
	}
	changes := make([]*Change, len(rows))
	for i, state := range states {
		if changes[i] = fetched[rows[i].Key].clone(); changes[i] != nil || state == nil {
			continue
		}
		if plan := plans[state.Fingerprint]; plan != nil && plan.Step(state.Step) != nil && plan.Step(state.Visit.Step) != nil {
			changes[i] = &Change{State: state, Plan: plan, Tip: rows[i].Tip}
			continue
		}
		switch changes[i], err = s.LoadAt(rows[i].Key, rows[i].Tip); {
		case err == nil:
			plans[state.Fingerprint] = changes[i].Plan
		case !fault.Is(err, "damaged-state"):
			return nil, err
		}
	}
	return changes, nil
}
