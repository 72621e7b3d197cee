package engine

import (
	"git-tenon/engine/delta"
	"git-tenon/engine/store"
)

// Output is a file that a visit added, modified or deleted.
type Output struct {
	Step   string       `json:"step,omitempty"`
	Visit  int          `json:"visit,omitempty"`
	Path   string       `json:"path"`
	Status delta.Status `json:"status"`
	// Skill is null where it is not known.
	Skill *string `json:"skill"`
}

func outputs(files []delta.File, visit delta.Label) []Output {
	list := make([]Output, len(files))
	for i, file := range files {
		list[i] = Output{Step: visit.Step, Visit: visit.Visit, Path: string(file.Path), Status: file.Status, Skill: nullable(file.Skill)}
	}
	return list
}

func outputsOf(record *store.Record) []Output {
	return outputs(record.Files, delta.Label{Visit: record.Number, Step: record.Step})
}

// records lists every visit's record, the open one's included. If that one's
// files are unknown, the others come with the error.
func (s *subject) records() ([]*store.Record, error) {
	last, err := s.previous() // judging has often decoded it already
	if err != nil {
		return nil, err
	}
	records, err := s.e.store.RecordsUpTo(last.Previous)
	if s.LastRecord != "" {
		records = append(records, last)
	}
	if err != nil || !s.IsActive() {
		return records, err
	}
	open, err := s.openRecord()
	return append(records, open), err
}

// nullable makes "" null in JSON.
func nullable(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
