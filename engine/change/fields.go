package change

import (
	"fmt"
	"slices"
	"strconv"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// MaxRounds is the highest value of the field max_rounds.
const MaxRounds = 20

// Set gives a field a value. The empty value removes it.
type Set struct {
	Field string `json:"field"`
	Value string `json:"value"`
}

// Type implements [Payload].
func (*Set) Type() string { return "set" }

// Summary implements [Payload].
func (p *Set) Summary() string {
	if p.Value == "" {
		return "Clear " + p.Field
	}
	return fmt.Sprintf("Set %s to %s", p.Field, text.Cut(p.Value, 60))
}

func (p *Set) apply(f fold) error {
	if err := f.RequireActive(); err != nil {
		return err
	}
	if err := p.validate(); err != nil {
		return err
	}
	if put(&f.Fields, p.Field, p.Value); p.Value == "" {
		delete(f.Fields, p.Field)
	}
	return nil
}

func (p *Set) validate() error {
	rounds, _ := strconv.Atoi(p.Value)
	switch {
	case p.Field == "" || len(p.Field) > MaxName || text.Line(p.Field) != p.Field:
		return fault.New("invalid-field", "%q is not a field name", text.Cut(p.Field, 80)).
			WithHint("a name has 1 to 200 bytes and no control characters")
	case p.Field == FieldBuildSHA:
		return fault.New("protected-field", "%s cannot be set by hand", p.Field).
			WithHint("an edge with the action freeze-build-sha sets it")
	case p.Field == FieldMaxRounds && p.Value != "" && (rounds < 1 || rounds > MaxRounds):
		return fault.New("invalid-value", "%s must be a whole number from 1 to %d, not %q", p.Field, MaxRounds, text.Cut(p.Value, 40)).
			WithHint("git tenon get %s prints the present limit", p.Field)
	}
	return validateValue("the value of "+p.Field, p.Value)
}

// Dependency is another Change.
type Dependency struct {
	Key  string `json:"key"`
	Name string `json:"name"`
}

// AddDependency makes the Change wait for another.
type AddDependency struct{ Dependency }

// Type implements [Payload].
func (*AddDependency) Type() string { return "add-dep" }

// Summary implements [Payload].
func (p *AddDependency) Summary() string { return "Depend on " + p.Name }

func (p *AddDependency) apply(f fold) error {
	put(&f.Dependencies, p.Key, p.Name)
	return f.RequireActive()
}

// RemoveDependency takes an [AddDependency] back.
type RemoveDependency struct{ Dependency }

// Type implements [Payload].
func (*RemoveDependency) Type() string { return "remove-dep" }

// Summary implements [Payload].
func (p *RemoveDependency) Summary() string { return "Stop depending on " + p.Name }

func (p *RemoveDependency) apply(f fold) error {
	delete(f.Dependencies, p.Key)
	return f.RequireActive()
}

// Read is the receipt for inputs of the open visit.
type Read struct {
	Visit string         `json:"visit"`
	Paths []text.RawPath `json:"paths"`
}

// Type implements [Payload].
func (*Read) Type() string { return "read" }

// Summary implements [Payload].
func (p *Read) Summary() string {
	if len(p.Paths) == 1 {
		return "Read " + p.Paths[0].String()
	}
	return "Read " + text.Count(len(p.Paths), "document")
}

func (p *Read) apply(f fold) error {
	f.Visit.Read = slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Visit.Read, p.Paths))))
	return f.RequireVisit(p.Visit)
}

// HasRead reports whether an input has its receipt.
func (v *Visit) HasRead(path text.RawPath) bool {
	_, found := slices.BinarySearch(v.Read, path)
	return found
}
