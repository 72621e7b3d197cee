package store

import (
	"cmp"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// Logged is an event with the commit that holds it.
type Logged struct {
	change.Event
	Commit gitstate.Commit
}

// History reads the events from tip down to those of the commits in exclude.
// Each event comes after those that it followed.
func (s *Store) History(key string, tip gitstate.ID, exclude ...gitstate.ID) ([]Logged, error) {
	commits, err := s.repo.Range([]gitstate.ID{tip}, exclude)
	if err != nil {
		return nil, err
	}
	log := make([]Logged, len(commits.Commits))
	revs := make([]string, len(log))
	for i, commit := range commits.Commits {
		log[i].Commit, revs[i] = commit, fileAt(commit.ID, eventFile)
	}
	var unreadable error
	err = s.repo.Each(revs, func(i int, file gitstate.Object) {
		var err error
		if log[i].Event, err = decodeEvent(key, log[i].Commit.ID, file.Data); unreadable == nil {
			unreadable = err
		}
	})
	return log, cmp.Or(err, unreadable)
}
