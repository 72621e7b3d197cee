package store

import (
	"git-tenon/engine/finding"
	"git-tenon/engine/provenance"
)

// Ledger reads a visit's ledger by its blob id. The empty id names an empty one.
func (s *Store) Ledger(blob string) (*provenance.Ledger, error) {
	return readJSON[provenance.Ledger](s, blob)
}

// Findings reads a reviewer's findings by their blob id.
func (s *Store) Findings(blob string) ([]finding.Finding, error) {
	list, err := readJSON[[]finding.Finding](s, blob)
	if err != nil {
		return nil, err
	}
	return *list, nil
}
