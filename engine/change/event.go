package change

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Event is one thing that happened to a Change.
type Event struct {
	ID string
	Stamp
	Payload Payload
}

// Payload is what an event of one type says.
type Payload interface {
	// Type names the event in storage and in the log.
	Type() string
	// Summary is the subject of the event's commit.
	Summary() string
	// apply changes the state, or says why the event cannot follow it.
	apply(f fold) error
}

// Attacher is a payload that comes with blobs, which its commit's tree must hold.
type Attacher interface {
	// Attachments maps paths in that tree to blob ids. A path that ends in /
	// holds a tree, and an empty id removes the path.
	Attachments() map[string]string
}

// payloads has an empty value of every type of event.
func payloads() []Payload {
	return slices.Concat([]Payload{
		&Init{}, &Transition{}, &Terminate{}, &Reopen{}, &Adopt{}, &Bind{}, &Rename{},
		&Record{}, &Merge{}, &Undo{},
		&Set{}, &AddDependency{}, &RemoveDependency{}, &Read{},
		&Request{}, &Approve{}, &Revoke{},
	}, runPayloads(), skillPayloads(), testPayloads(), journalPayloads(), queuePayloads())
}

// fold is an event on its way into the state.
type fold struct {
	*State
	plan  *workflow.Plan
	event Event
}

// Apply folds one event into s, which starts as the zero State. After an error
// s must not be used.
func (s *State) Apply(plan *workflow.Plan, event Event) error {
	if _, starts := event.Payload.(*Init); starts != (s.ID == "") {
		return fault.New("invalid-event", "a Change starts with one init event, and has no other")
	}
	return event.Payload.apply(fold{State: s, plan: plan, event: event})
}

// RequireActive refuses a Change that has ended.
func (s *State) RequireActive() error {
	if s.IsActive() {
		return nil
	}
	return fault.New("change-ended", "Change %s has ended (%s)", s.Name, s.Status).
		WithHint("to work on it again: git tenon task reopen %s", text.Shell(s.Name))
}

// RequireVisit refuses what was meant for another visit than the open one.
func (s *State) RequireVisit(id string) error {
	if err := s.RequireActive(); err != nil {
		return err
	}
	if s.Visit.ID != id {
		return fault.New("step-moved", "Change %s has meanwhile moved on to step %s", s.Name, s.Step).
			WithHint("see where it stands: git tenon status %s", text.Shell(s.Name))
	}
	return nil
}

// NewID returns a random id for a Change or an event.
func NewID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// IsID reports whether [NewID] could have returned id.
func IsID(id string) bool { return len(id) == 16 && strings.Trim(id, "0123456789abcdef") == "" }

type storedEvent[T any] struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Stamp
	Data T `json:"data"`
}

// Encode returns the event as it is stored.
func (e Event) Encode() []byte {
	return Encode(storedEvent[Payload]{ID: e.ID, Type: e.Payload.Type(), Stamp: e.Stamp, Data: e.Payload})
}

// ErrUnknownType means that a newer release wrote an event.
var ErrUnknownType = errors.New("unknown event type")

// DecodeEvent reads what [Event.Encode] wrote.
func DecodeEvent(data []byte) (Event, error) {
	var stored storedEvent[json.RawMessage]
	if err := json.Unmarshal(data, &stored); err != nil {
		return Event{}, err
	}
	if stored.Type == "" {
		return Event{}, errors.New("it has no type")
	}
	for _, payload := range payloads() {
		if payload.Type() == stored.Type {
			return Event{ID: stored.ID, Stamp: stored.Stamp, Payload: payload}, json.Unmarshal(stored.Data, payload)
		}
	}
	return Event{}, fmt.Errorf("%w %q", ErrUnknownType, text.Cut(stored.Type, 80))
}

// Encode writes one of our own types as JSON that reads well in `git show`.
func Encode[T any](value T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // our types hold nothing that JSON refuses
	}
	return out.Bytes()
}
