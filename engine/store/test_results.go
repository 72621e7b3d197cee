package store

import (
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// TestResults reads what those of the runs showed that ran on content.
func TestResults[T any](s *Store, runs map[string]change.TestRun, content gitstate.ID) ([]T, error) {
	var results []T
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		if runs[name].Content != string(content) {
			continue
		}
		result, err := readJSON[T](s, runs[name].Result)
		if err != nil {
			return nil, err
		}
		results = append(results, *result)
	}
	return results, nil
}

// AppendTested stores an encoded result, and adds the event that names it.
func (tx *Tx) AppendTested(c *Change, run change.Tested, result []byte) error {
	blob, err := tx.repo.WriteBlob(result)
	if err != nil {
		return err
	}
	run.Result = string(blob)
	return tx.Append(c, &run)
}
