// Package change owns a Change's events and their fold into state. It is pure:
// it imports workflow, never git, and knows objects only by their ids.
package change

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Status says whether a Change is under way, or how it ended.
type Status string

// The statuses.
const (
	Active     Status = "active"
	Finished   Status = "finished"
	Escalated  Status = "escalated"
	Terminated Status = "terminated"
)

// Fields that the engine itself reads or writes.
const (
	FieldBuildSHA     = "build_sha"
	FieldMaxRounds    = "max_rounds"
	FieldPreVerify    = "pre_verify_review_result"
	FieldVerifyResult = "verify_result"
)

// State is the fold of a Change's events. It does not grow with their number:
// closed visits and snapshots are blobs that it names.
type State struct {
	ID string `json:"id"`
	// Key is the last part of the Change's ref: its first name and its id.
	Key   string `json:"key"`
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	// Branch is where the work happens, and Base the branch that it is meant for.
	// Trunk is the repository's default branch, where that is not Base.
	Branch string `json:"branch"`
	Base   string `json:"base,omitempty"`
	Trunk  string `json:"trunk,omitempty"`

	Workflow    string `json:"workflow"`
	Track       string `json:"track,omitempty"`
	Fingerprint string `json:"fingerprint"`
	Started     Stamp  `json:"started"`

	Progress
	Fields map[string]string `json:"fields,omitempty"`
	// Dependencies maps the keys of the Changes that this one waits for to their names.
	Dependencies map[string]string `json:"dependencies,omitempty"`
	// Seen is the latest record of the work.
	Seen Mark `json:"seen" merge:"either"`

	Tests   Tests   `json:"tests,omitzero"`
	Queue   Queue   `json:"queue,omitzero"`
	Journal Journal `json:"journal,omitzero"`
}

// Progress is the part of the state that leaving a step rewrites.
type Progress struct {
	Status Status `json:"status"`
	Ended  Stamp  `json:"ended,omitzero" merge:"either"`
	// Step is where the Change is, or where it ended.
	Step string `json:"step"`
	// Visit is the open visit or, once the Change has ended, the last one.
	Visit Visit `json:"visit"`
	// Inherited is the work that was on the branch before the Change and that it
	// has not adopted. Final is the work as the last closed visit left it.
	Inherited Mark `json:"inherited"`
	Final     Mark `json:"final,omitzero" merge:"either"`
	// LastRecord is the last closed visit's record, and Records each step's latest.
	LastRecord string            `json:"last_record,omitempty" merge:"either"`
	Records    map[string]string `json:"records,omitempty" merge:"either"`
	// Rounds counts the entries into each step that limits them.
	Rounds map[string]int `json:"rounds,omitempty"`
	// Frozen is the work as freeze-build-sha found it, on leaving FrozenAt.
	Frozen   Mark   `json:"frozen,omitzero" merge:"either"`
	FrozenAt string `json:"frozen_at,omitempty"`
	// Reviewed is the latest request or approval, from whichever visit.
	Reviewed Review `json:"reviewed,omitzero" merge:"either"`
}

// Visit is one stay in a step, with the evidence gathered during it.
type Visit struct {
	// ID is the same in two clones that came here the same way.
	ID      string    `json:"id"`
	Number  int       `json:"number"`
	Step    string    `json:"step"`
	Entered time.Time `json:"entered" merge:"either"`
	// Entry is the work as the visit found it.
	Entry Mark `json:"entry"`
	// Abandoned says that scope-expanded led here, so that ending is escalating.
	Abandoned bool `json:"abandoned,omitempty"`

	// Read lists the inputs that have been read, sorted.
	Read      []text.RawPath `json:"read,omitempty" merge:"union"`
	Requests  []Review       `json:"requests,omitempty" merge:"union"`
	Approvals []Review       `json:"approvals,omitempty" merge:"union"`
	Skills    Skills         `json:"skills,omitzero"`
}

// Mark names a snapshot of the work, and repeats what a hook needs of it.
type Mark struct {
	Snapshot string   `json:"snapshot"`
	Tip      string   `json:"tip,omitempty"`
	Floor    []string `json:"floor,omitempty"`
}

// Stamp is who did something, and when.
type Stamp struct {
	Actor string    `json:"actor"`
	Time  time.Time `json:"time"`
}

// IsActive reports whether the Change has not ended.
func (s *State) IsActive() bool { return s.Status == Active }

// RoundLimit is how often step may be entered before its return edges close, or
// zero if there is no limit.
func (s *State) RoundLimit(step *workflow.Step) int {
	if raised, err := strconv.Atoi(s.Fields[FieldMaxRounds]); err == nil && step.MaxRounds > 0 {
		return raised
	}
	return step.MaxRounds
}

// OutOfRounds reports whether step's return edges are closed.
func (s *State) OutOfRounds(step *workflow.Step) bool {
	limit := s.RoundLimit(step)
	return limit > 0 && s.Rounds[step.ID] >= limit
}

// Encode returns the state as it is stored.
func (s *State) Encode() []byte { return Encode(s) }

// DecodeState reads what [State.Encode] wrote.
func DecodeState(data []byte) (*State, error) {
	var state State
	return &state, jsonv2.Unmarshal(data, &state)
}

// Clone returns a copy that shares nothing with s.
func (s *State) Clone() *State {
	data, encodeErr := json.Marshal(s)
	clone, decodeErr := DecodeState(data)
	if err := cmp.Or(encodeErr, decodeErr); err != nil {
		panic(err) // our types hold nothing that JSON refuses
	}
	return clone
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
