package guard

import "slices"

// Moment is when a guard starts to hold. Each moment includes those before it.
type Moment string

// The moments, earliest first.
const (
	Commit Moment = "commit"
	Push   Moment = "push"
	Exit   Moment = "exit"
)

// Spec is one guard of a Plan. Its Type says which other fields are in use.
type Spec struct {
	Type     string   `json:"type"`
	Enforce  Moment   `json:"enforce"`
	Path     string   `json:"path,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	Field    string   `json:"field,omitempty"`
	Value    string   `json:"value,omitempty"`
	Values   []string `json:"values,omitempty"`
	N        int      `json:"n,omitempty"`
	Run      string   `json:"run,omitempty"`
	TimeoutS int      `json:"timeout_s,omitempty"`
	Ref      string   `json:"ref,omitempty"`
}

// HoldsAt reports whether the guard must pass at that moment.
func (s Spec) HoldsAt(moment Moment) bool {
	order := []Moment{Commit, Push, Exit}
	return slices.Index(order, s.Enforce) <= slices.Index(order, moment)
}

// Type describes one kind of guard: how it is written and how it is checked.
type Type struct {
	Name string
	// Doc completes the sentence "Passes when ...".
	Doc string
	// Required and Optional are its YAML keys, besides type, when and enforce.
	// Of the keys in OneOf, exactly one must be given.
	Required, Optional, OneOf []string
	// Late marks a guard that only further commits or a push can make true.
	Late bool

	// check returns nil when the guard passes. It leaves the Code to [Check].
	check func(Spec, Situation) (*Blocker, error)
}

// Types lists every kind of guard.
func Types() []Type {
	return []Type{
		requiredOutput(),
		fieldNonempty(),
		fieldEquals(),
		fieldIn(),
		fileExists(),
		buildHeadUnchanged(),
		tasksAtLeast(),
		tasksThroughStep(),
		dependenciesEnded(),
		notAFKQueued(),
		specMigrationApplied(),
		allowedPaths(),
		protectedPaths(),
		command(),
		chain(),
		skillsRan(),
	}
}

// Lookup finds a kind of guard by name.
func Lookup(name string) (Type, bool) {
	for _, t := range Types() {
		if t.Name == name {
			return t, true
		}
	}
	return Type{}, false
}

// DefaultMoment is when a step's guard holds if it names no moment itself.
func DefaultMoment(spec Spec) Moment {
	if t, _ := Lookup(spec.Type); t.Late || spec.Field == "pr_url" {
		return Exit
	}
	return Commit
}
