package store

import (
	"maps"
	"slices"
	"strings"

	"git-tenon/gitstate"
)

// Audited is one Change after its whole history was refolded.
type Audited struct {
	Key string
	// Change is nil if there is a Fault. Sound is then the last commit before it, if any.
	*Change
	Fault error
	Sound gitstate.ID
}

// Audit refolds every Change, as its ref has it.
func (s *Store) Audit() ([]Audited, error) {
	s.preview.end()
	refs, err := s.repo.Refs(ChangesDir)
	if err != nil {
		return nil, err
	}
	tips := tipsBelow(refs, ChangesDir)
	g, err := s.graphOf(slices.Collect(maps.Values(tips))...)
	if err != nil {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(tips))
	for _, key := range keys {
		g.ahead.expect(g.since(tips[key], nil))
	}
	var all []Audited
	for _, key := range keys {
		c, history, err := s.pastOf(key, g).refold(tips[key])
		if err != nil && !IsFault(err) {
			return nil, err
		}
		audited := Audited{Key: key, Change: c, Fault: err}
		if len(history) > 0 {
			audited.Sound = history[len(history)-1].Commit.ID
		}
		all = append(all, audited)
	}
	return all, nil
}

// IndexMisleads reports whether readers would believe an index that the refs contradict.
// The Changes that have just been read are not read again.
func (s *Store) IndexMisleads(read []*Change) (bool, error) {
	x, fresh := s.readIndex()
	if !fresh {
		return false, nil
	}
	var known strings.Builder
	for _, c := range read {
		known.WriteString(rowOf(c.State, c.Tip).line())
	}
	anew, err := s.refresh(index(known.String()))
	return !slices.Equal(slices.Sorted(strings.Lines(string(x))), slices.Sorted(strings.Lines(string(anew)))), err
}

// StaleBindings lists the branches whose setting names no Change that is active there.
func (s *Store) StaleBindings() ([]string, error) {
	bindings, err := s.Bindings()
	if err != nil {
		return nil, err
	}
	var stale []string
	for _, branch := range slices.Sorted(maps.Keys(bindings)) {
		if c, err := s.boundTo(branch); err != nil && !IsFault(err) {
			return nil, err
		} else if c == nil && err == nil {
			stale = append(stale, branch)
		}
	}
	return stale, nil
}

// Unbind removes a branch's setting.
func (s *Store) Unbind(branch string) error { return s.repo.UnsetConfig(bindingKey(branch)) }

// Locks lists git's lock files on our refs.
func (s *Store) Locks() ([]string, error) { return s.repo.RefLocks("refs/tenon", NotesRef) }
