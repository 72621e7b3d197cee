package store

import (
	"encoding/json"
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
	// Work is the snapshot in the blob WorkID.
	Work   delta.Snapshot
	WorkID gitstate.ID
}

// Glimpses reads the Changes at the given tips in one round trip, by key. It
// passes over those that cannot be read.
func (s *Store) Glimpses(tips map[string]gitstate.ID) ([]Glimpse, error) {
	keys := slices.Sorted(maps.Keys(tips))
	revs := make([]string, 0, 2*len(keys))
	for _, key := range keys {
		revs = append(revs, fileAt(tips[key], stateFile), fileAt(tips[key], change.SeenPath))
	}
	var glimpses []Glimpse
	var next Glimpse
	var unreadable error
	err := s.repo.Each(revs, func(i int, file gitstate.Object) {
		key := keys[i/2]
		if i%2 == 0 {
			next = Glimpse{Tip: tips[key]}
			next.State, unreadable = change.DecodeState(file.Data)
		} else if unreadable == nil && next.Key == key && json.Unmarshal(file.Data, &next.Work) == nil {
			next.WorkID = file.ID
			glimpses = append(glimpses, next)
		}
	})
	return glimpses, err
}
