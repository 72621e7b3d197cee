package store

import (
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/gitstate"
)

// Glimpse is a Change's unchecked word on itself and on its latest work.
type Glimpse struct {
	*change.State
	Tip gitstate.ID
	// Work is the snapshot that Seen names. Changes may share one.
	Work *delta.Snapshot
}

// Glimpses reads the Changes at the given tips in two round trips, by key. It
// passes over those that cannot be read.
func (s *Store) Glimpses(tips map[string]gitstate.ID) ([]Glimpse, error) {
	keys := slices.Sorted(maps.Keys(tips))
	revs := make([]string, len(keys))
	for i, key := range keys {
		revs[i] = fileAt(tips[key], stateFile)
	}
	var glimpses []Glimpse
	var blobs []string
	works := map[string]*delta.Snapshot{}
	err := s.repo.Each(revs, func(i int, file gitstate.Object) {
		state, err := change.DecodeState(file.Data)
		if err != nil || state.Key != keys[i] || !gitstate.ID(state.Seen.Snapshot).Valid() {
			return
		}
		blob := state.Seen.Snapshot
		if works[blob] == nil {
			works[blob], blobs = &delta.Snapshot{}, append(blobs, blob)
		}
		glimpses = append(glimpses, Glimpse{State: state, Tip: tips[state.Key], Work: works[blob]})
	})
	if err != nil {
		return nil, err
	}
	err = s.repo.Each(blobs, func(i int, file gitstate.Object) {
		if decodeBulk(file.Data, works[blobs[i]]) != nil {
			delete(works, blobs[i])
		}
	})
	return slices.DeleteFunc(glimpses, func(g Glimpse) bool { return works[g.Seen.Snapshot] == nil }), err
}
