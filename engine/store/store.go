// Package store owns how Changes lie in git: their refs and trees, the notes on
// their commits, and the local index that finds them. It imports change, delta
// and gitstate, and decides nothing about what may happen to a Change.
package store

import (
	"cmp"
	"strconv"
	"strings"
	"sync/atomic"

	jsonv2 "github.com/go-json-experiment/json"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/memo"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// Format is the version of the storage format that this program writes.
const Format = 1

// Where state lives.
const (
	ChangesDir = "refs/tenon/changes"
	NotesRef   = "refs/notes/tenon"
)

// The files of every commit on a Change's ref.
const (
	formatFile = "format"
	eventFile  = "event.json"
	planFile   = "plan.json"
	stateFile  = "state.json"
)

// The codes of state that cannot be used.
const (
	CodeDamaged = "damaged-state"
	CodeTooNew  = "format-too-new"
)

// Store is the Changes of one repository.
type Store struct {
	// KeepIndex lets a mere look-up save the index when it had to refresh it, and
	// take in what `git fetch` has brought. Without it, reading writes nothing.
	KeepIndex bool
	// Memo, unless nil, keeps snapshots and records as they were decoded. Nobody may then change one.
	Memo *memo.Memo

	repo    *gitstate.Repo
	preview preview
	// refreshed stands in for the index while its file is out of date.
	refreshed atomic.Pointer[stampedIndex]
}

// New returns the store of a repository.
func New(repo *gitstate.Repo) *Store { return &Store{repo: repo} }

// Prepare has the JSON decoder study our types, which a first read would wait for.
// It is worth calling while git starts.
func Prepare() {
	_, _ = change.DecodeState([]byte(`{"started":{},"visit":{"entry":{}}}`))
	_, _ = workflow.DecodePlan([]byte(`{"steps":[{"guards":[{}],"transitions":[{}]}]}`))
	_ = decodeBulk([]byte(`{"commits":[{}],"entries":[{}]}`), &delta.Snapshot{})
}

// Change is a Change as one commit of its ref has it.
type Change struct {
	*change.State
	Plan *workflow.Plan
	// Tip is that commit.
	Tip gitstate.ID
}

// Ref returns the ref of the Change with this key.
func Ref(key string) string { return ChangesDir + "/" + key }

func (c *Change) clone() *Change {
	if c == nil {
		return nil
	}
	return &Change{State: c.Clone(), Plan: c.Plan, Tip: c.Tip}
}

// CurrentStep returns the step that the Change is in.
func (c *Change) CurrentStep() *workflow.Step { return c.Plan.Step(c.Step) }

// Load reads the Change with this key. It returns nil if there is no such ref.
func (s *Store) Load(key string) (*Change, error) {
	if fetched, err := s.fetched(key); err != nil || fetched[key] != nil {
		return fetched[key].clone(), err
	}
	tip, err := s.repo.Resolve(Ref(key))
	if err != nil {
		return nil, err
	}
	if tip == "" {
		// git also calls a ref missing when it is broken; listing it tells the two apart.
		if refs, err := s.repo.Refs(Ref(key)); err != nil || len(refs) == 0 {
			return nil, err
		}
		return nil, damaged(key, "its ref names no commit")
	}
	return s.LoadAt(key, tip)
}

// LoadAt reads a Change as it was at one of its commits.
func (s *Store) LoadAt(key string, commit gitstate.ID) (*Change, error) {
	files, err := s.repo.Read(fileAt(commit, formatFile), fileAt(commit, stateFile), fileAt(commit, planFile))
	if err != nil {
		return nil, err
	}
	if err := checkFormat(key, files[0].Data); err != nil {
		return nil, err
	}
	state, stateErr := change.DecodeState(files[1].Data)
	plan, planErr := workflow.DecodePlan(files[2].Data)
	if err := cmp.Or(stateErr, planErr); err != nil {
		return nil, damaged(key, err.Error())
	}
	if state.Key != key || plan.Step(state.Step) == nil || plan.Step(state.Visit.Step) == nil {
		return nil, damaged(key, "its state does not fit its ref and Plan")
	}
	return &Change{State: state, Plan: plan, Tip: commit}, nil
}

func fileAt(commit gitstate.ID, path string) string { return string(commit) + ":" + path }

func checkFormat(key string, stored []byte) error {
	version, err := strconv.Atoi(strings.TrimSpace(string(stored)))
	switch {
	case err != nil || version < 1:
		return damaged(key, "it names no format version")
	case version > Format:
		return fault.New(CodeTooNew, "Change %s is stored in format %d, and this git-tenon reads up to %d", key, version, Format).
			WithHint("upgrade git-tenon")
	}
	return nil
}

func damaged(key, why string) error {
	return fault.New(CodeDamaged, "Change %s is damaged: %s", key, why).WithHint("find out more: git tenon fsck")
}

// Snapshot reads the snapshot that a mark names. The zero mark names an empty one.
func (s *Store) Snapshot(mark change.Mark) (*delta.Snapshot, error) {
	return memo.Get(s.Memo, mark.Snapshot, func() (*delta.Snapshot, error) { return readJSON[delta.Snapshot](s, mark.Snapshot) })
}

// decodeBulk takes half the time of encoding/json. Whatever checks such a blob must
// decode it this way too, or the two might see different things in it.
func decodeBulk[T any](data []byte, value *T) error { return jsonv2.Unmarshal(data, value) }

func readJSON[T any](s *Store, blob string) (*T, error) {
	var value T
	if blob == "" {
		return &value, nil
	}
	if !gitstate.ID(blob).Valid() {
		return nil, fault.New(CodeDamaged, "%q is no object id", blob).WithHint("find out more: git tenon fsck")
	}
	data, err := s.repo.Blob(gitstate.ID(blob))
	if err != nil {
		return nil, err
	}
	if err := decodeBulk(data, &value); err != nil {
		return nil, fault.New(CodeDamaged, "cannot read the state's blob %s: %w", blob, err).WithHint("find out more: git tenon fsck")
	}
	return &value, nil
}

// IDs converts the ids that state holds as text, dropping whatever is none.
func IDs(stored ...string) []gitstate.ID {
	var ids []gitstate.ID
	for _, s := range stored {
		if id := gitstate.ID(s); id.Valid() {
			ids = append(ids, id)
		}
	}
	return ids
}
