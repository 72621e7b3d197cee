package delta

import (
	"slices"

	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// SetOf turns a list of commits into a set.
func SetOf(ids []gitstate.ID) map[gitstate.ID]bool {
	set := make(map[gitstate.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Without returns the snapshot as it would be had the commits come after it. A
// path that they touch keeps what the other commits did to it before them.
func (s *Snapshot) Without(repo *gitstate.Repo, commits []gitstate.ID) (*Snapshot, error) {
	changes, err := repo.DiffCommits(commits)
	if err != nil {
		return nil, err
	}
	described, err := repo.Describe(commits...)
	if err != nil {
		return nil, err
	}
	removed, before := map[gitstate.ID]bool{}, map[text.RawPath]gitstate.FileChange{}
	for id, recorded := range Recognise(described, s.Commits) {
		removed[recorded.ID], removed[id] = true, true
	}
	for _, id := range slices.Backward(commits) {
		if removed[id] {
			for _, change := range changes[id] {
				before[text.RawPath(change.Path)] = change
			}
		}
	}

	rest := *s
	rest.Commits = slices.DeleteFunc(slices.Clone(s.Commits), func(c Commit) bool { return removed[c.ID] })
	rest.Entries = nil
	if len(rest.Commits) == 0 && len(removed) > 0 {
		return &rest, nil
	}
	for _, entry := range s.Entries {
		if first, touched := before[entry.Path]; touched {
			entry = Entry{Path: entry.Path, Status: statusOf(entry.Base, first.Old), BaseMode: entry.BaseMode, Base: entry.Base, Mode: first.OldMode, New: first.Old}
		}
		if entry.New != entry.Base || entry.Mode != entry.BaseMode {
			rest.Entries = append(rest.Entries, entry)
		}
	}
	return &rest, nil
}

// Relabel gives the commits to a visit.
func (s *Snapshot) Relabel(commits []gitstate.ID, label Label) {
	chosen := SetOf(commits)
	for i, commit := range s.Commits {
		if chosen[commit.ID] {
			s.Commits[i].Label = label
		}
	}
}
