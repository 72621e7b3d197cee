package engine

import (
	"path"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

const fetchState = "git fetch origin 'refs/tenon/*:refs/tenon/*'"

func errNoState() *fault.Error {
	return cannotVerify("this clone has no Changes at all: their state was never fetched, or never published").
		WithHint("fetch it with %s; its author publishes it with git tenon sync", fetchState)
}

// localStates maps the keys of this clone's Changes to their tips.
func (e *Engine) localStates() (map[string]gitstate.ID, error) {
	refs, err := e.repo.Refs(store.ChangesDir)
	states := make(map[string]gitstate.ID, len(refs))
	for _, ref := range refs {
		states[keyOf(ref.Name)] = ref.ID
	}
	return states, err
}

func keyOf(ref string) string { return strings.TrimPrefix(ref, store.ChangesDir+"/") }

// gatherStates takes each Change from wherever it has come furthest: this clone,
// what git fetch has brought, or the remote that was named. So no one source can
// drop an event, such as a revocation, that another has.
func (v *verifier) gatherStates() error {
	v.states, v.diverged = map[string]gitstate.ID{}, map[string]bool{}
	refs, err := v.e.repo.Refs(store.ChangesDir, store.TrackingDir)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if dir, key := path.Split(ref.Name); strings.HasSuffix(dir, "/changes/") {
			if err := v.addState(key, ref.ID); err != nil {
				return err
			}
		}
	}
	if v.opts.Remote == "" {
		return nil
	}
	theirs, err := v.e.store.Peek(v.opts.Remote)
	if err != nil {
		return cannotVerify("the remote's state cannot be fetched: %w", err).WithHint("check the value of --remote")
	}
	for key, tip := range theirs {
		if err := v.addState(key, tip); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) addState(key string, tip gitstate.ID) error {
	newest, err := v.e.repo.Newest(slices.Compact(store.IDs(string(v.states[key]), string(tip))))
	if len(newest) == 1 {
		v.states[key] = newest[0]
	} else {
		v.diverged[key] = true
	}
	return err
}

func (v *verifier) requireOneHistory(state *change.State) error {
	if !v.diverged[state.Key] {
		return nil
	}
	return cannotVerify("this clone and a remote each have events of %s that the other lacks", state.Name).
		WithHint("its author joins them: git tenon sync --change %s, with each remote", text.Shell(state.Name))
}

// missingState explains uncovered commits by state that is not here, where
// anything points to that. Otherwise they are simply no Change's.
func (v *verifier) missingState(commits []gitstate.ID) (*fault.Error, error) {
	if v.coverOnly {
		return nil, nil
	}
	if len(v.states) == 0 {
		return errNoState(), nil
	}
	notes, err := v.e.store.Notes(commits)
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	glimpses, err := v.e.store.Search(v.states, idsIn(notes))
	if err != nil {
		return nil, err
	}
	have := map[string]bool{}
	for _, glimpse := range glimpses {
		have[glimpse.ID] = true
	}
	for _, commit := range commits {
		if i := slices.IndexFunc(notes[commit], func(note store.Note) bool { return !have[note.ID] }); i >= 0 {
			name := notes[commit][i].Change
			return cannotVerify("commit %s is noted as work of %s, whose state is not here", commit.Short(), name).
				WithHint("its author publishes it with git tenon sync --change %s; then %s", text.Shell(name), fetchState), nil
		}
	}
	return nil, nil
}

// idsIn lists the ids of the Changes that notes name.
func idsIn(notes map[gitstate.ID][]store.Note) (ids []string) {
	for _, lines := range notes {
		for _, note := range lines {
			ids = append(ids, note.ID)
		}
	}
	return ids
}
