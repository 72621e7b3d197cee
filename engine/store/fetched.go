package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"git-tenon/engine/change"
)

// Where the user has opted in, `git fetch` moves the tracking refs, and git has no
// hook to say so. A stamp tells that they may have moved. Whoever may write then
// receives them; a command that only reads sees, in memory, what that would give.

const fetchedFile = "fetched"

// preview holds the Changes as receiving would leave them.
type preview struct {
	mu sync.Mutex
	// over says that the refs alone count from now on.
	over bool
	// changes has the answer for each key asked about, and under "" for all.
	changes map[string]map[string]*Change
}

func (p *preview) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.over = true
}

// Follow has a plain `git fetch` of each remote bring its state too.
func (s *Store) Follow(remotes []string) error {
	for _, remote := range remotes {
		for _, refspec := range Tracking(TrackingDir + "/" + remote).Refspecs() {
			if err := s.repo.AddConfig("remote."+remote+".fetch", refspec); err != nil {
				return err
			}
		}
	}
	return nil
}

// Unfollow takes [Store.Follow] back, for all remotes.
func (s *Store) Unfollow() error {
	followed, err := s.followed()
	for t, key := range followed {
		for _, refspec := range t.Refspecs() {
			err = cmp.Or(err, s.repo.UnsetConfigValue(key, refspec))
		}
	}
	return err
}

// followed maps the tracking refs that `git fetch` moves to their setting's key. The
// refspec names them, as `git remote rename` leaves it as it is.
func (s *Store) followed() (map[Tracking]string, error) {
	config, err := s.repo.Config()
	followed := map[Tracking]string{}
	for _, setting := range config {
		target, ours := strings.CutPrefix(setting.Value, changesSource+TrackingDir+"/")
		if remote, whole := strings.CutSuffix(target, "/changes/*"); ours && whole && strings.HasSuffix(setting.Key, ".fetch") {
			followed[Tracking(TrackingDir+"/"+remote)] = setting.Key
		}
	}
	return followed, err
}

// unreceived lists the followed tracking refs, unless none has moved since they
// were last received.
func (s *Store) unreceived() (followed []Tracking, stamp string, err error) {
	settings, err := s.followed()
	followed = slices.Sorted(maps.Keys(settings))
	for _, t := range followed {
		stamp += s.repo.RefsStamp(t.changes()) + s.repo.RefsStamp(string(t)+"/notes")
	}
	if len(followed) == 0 || stamp == s.repo.ReadCache(fetchedFile) {
		return nil, "", err
	}
	return followed, stamp, err
}

// refsOnly returns a Store that does not look at the tracking refs by itself.
func (s *Store) refsOnly() *Store { return &Store{repo: s.repo, preview: preview{over: true}} }

// TakeFetched receives what `git fetch` has brought. What is refused or in
// conflict waits for a sync, which says so.
func (s *Store) TakeFetched() error {
	s.preview.end()
	followed, stamp, err := s.unreceived()
	if err != nil || len(followed) == 0 {
		return err
	}
	for _, t := range followed {
		st, err := s.Standing(t, "")
		if err != nil {
			return err
		}
		if _, err := s.Receive(st, Reception{}); err != nil {
			return err
		}
	}
	return s.repo.WriteLocal(fetchedFile, []byte(stamp))
}

// fetched returns the Change with this key or, if that is empty, all Changes, where
// receiving would alter them.
func (s *Store) fetched(key string) (map[string]*Change, error) {
	p := &s.preview
	p.mu.Lock()
	defer p.mu.Unlock()
	// A hook that cannot write still has to judge.
	if p.over = p.over || s.KeepIndex && s.refsOnly().TakeFetched() == nil; p.over {
		return nil, nil
	}
	for _, asked := range []string{"", key} {
		if changes, ok := p.changes[asked]; ok {
			return changes, nil
		}
	}
	followed, _, err := s.unreceived()
	if err != nil || len(followed) == 0 {
		return nil, err
	}
	changes := map[string]*Change{}
	for _, t := range followed {
		found, err := s.refsOnly().foresee(t, key)
		if err != nil {
			return nil, err
		}
		maps.Copy(found, changes)
		changes = found
	}
	if p.changes == nil {
		p.changes = map[string]map[string]*Change{}
	}
	p.changes[key] = changes
	return changes, nil
}

func (s *Store) foresee(t Tracking, key string) (map[string]*Change, error) {
	st, err := s.Standing(t, key)
	if err != nil {
		return nil, err
	}
	arrivals, g, err := s.arrivals(st)
	if err != nil {
		return nil, err
	}
	changes := map[string]*Change{}
	for _, a := range arrivals {
		if a.Refused != nil {
			continue
		}
		if !a.Merged {
			changes[a.Key] = a.Change
			continue
		}
		sides, err := s.pastOf(a.Key, g).divergence(a.ours, a.Tip)
		if IsFault(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		// Merging a tree would write, so ours stands in.
		ourTree := func(_ []string, ours, _ string) (string, []change.Conflict) { return ours, nil }
		if state, conflicts := sides.Join(a.Plan, "", ourTree); len(conflicts) == 0 {
			changes[a.Key] = &Change{State: state, Plan: a.Plan, Tip: a.ours}
		}
	}
	return changes, nil
}
