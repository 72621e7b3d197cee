package store

import (
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/memo"
	"git-tenon/gitstate"
)

// Record is what one visit did. Once the visit is closed it never changes.
type Record struct {
	Number  int       `json:"number"`
	Step    string    `json:"step"`
	Entered time.Time `json:"entered"`
	// Event is the way that the visit was left, and Left by whom and when.
	Event   string        `json:"event,omitempty"`
	Left    change.Stamp  `json:"left,omitzero"`
	Commits []gitstate.ID `json:"commits,omitempty"`
	delta.Outcome
	// Approvers opened the review gate.
	Approvers []string `json:"approvers,omitempty"`
	// Earlier has what this step's earlier visits added or modified.
	Earlier []delta.File `json:"earlier,omitempty"`
	// Previous is the record of the visit before.
	Previous string `json:"previous,omitempty"`
}

// Written lists what this and the step's earlier visits added or modified.
func (r *Record) Written() []delta.File {
	again := map[string]bool{}
	for _, path := range delta.Paths(r.Files) {
		again[path] = true
	}
	written := slices.DeleteFunc(slices.Clone(r.Earlier), func(f delta.File) bool { return again[string(f.Path)] })
	return slices.DeleteFunc(append(written, r.Files...), func(f delta.File) bool { return f.Status == delta.Deleted })
}

// Record reads a record by its blob id. The empty id names an empty one.
func (s *Store) Record(blob string) (*Record, error) {
	return memo.Get(s.Memo, blob, func() (*Record, error) { return readJSON[Record](s, blob) })
}

// Records reads the records of all closed visits, oldest first.
func (s *Store) Records(c *Change) ([]*Record, error) { return s.RecordsUpTo(c.LastRecord) }

// RecordsUpTo reads a record and all before it, oldest first.
func (s *Store) RecordsUpTo(blob string) ([]*Record, error) {
	var records []*Record
	for blob != "" {
		record, err := s.Record(blob)
		if err != nil {
			return nil, err
		}
		records, blob = append(records, record), record.Previous
	}
	slices.Reverse(records)
	return records, nil
}
