package catalog

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/suite/coverage"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// Kind is a class of test, or an alias of one.
type Kind string

// The classes.
const (
	Unit        Kind = "unit"
	Integration Kind = "integration"
	E2E         Kind = "e2e"
	Static      Kind = "static"
	Benchmarks  Kind = "benchmark"
	Custom      Kind = "custom"
)

// kinds lists each class, followed by its aliases.
func kinds() [][]string {
	return [][]string{
		{"unit", "coverage"},
		{"integration", "regression", "contract", "smoke"},
		{"e2e", "playwright", "browser", "a11y", "visual"},
		{"static", "typecheck", "lint", "code-size", "design-system"},
		{"benchmark"},
		{"custom"},
	}
}

// Class returns the class that k names, or "".
func (k Kind) Class() Kind {
	for _, names := range kinds() {
		if slices.Contains(names, string(k)) {
			return Kind(names[0])
		}
	}
	return ""
}

// In reports whether any of the kinds is of the same class as k.
func (k Kind) In(list []Kind) bool {
	return slices.ContainsFunc(list, func(other Kind) bool { return other.Class() == k.Class() })
}

// UnmarshalYAML refuses an unknown kind.
func (k *Kind) UnmarshalYAML(n *yaml.Node) error {
	if *k = Kind(n.Value); k.Class() == "" {
		return fmt.Errorf("%s is no kind of test; %s", yamlfile.Quote(n.Value), text.Choices(n.Value, slices.Concat(kinds()...)))
	}
	return nil
}

// RefineSchema lists the kinds.
func (Kind) RefineSchema(s *yamlfile.Schema) { s.Enum = yamlfile.Enum(slices.Concat(kinds()...)...) }

// Exemption says that a project has no tests of a kind.
type Exemption struct {
	Kind   Kind   `yaml:"kind" required:"true"`
	Reason string `yaml:"reason"`
}

// UnmarshalYAML takes a bare kind too.
func (e *Exemption) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return e.Kind.UnmarshalYAML(n)
	}
	for i := 0; i < len(n.Content); i += 2 {
		if key := n.Content[i].Value; key != "kind" && key != "reason" {
			return fmt.Errorf("unknown key %s; %s", yamlfile.Quote(key), text.Choices(key, []string{"kind", "reason"}))
		}
	}
	type fields Exemption
	if err := n.Decode((*fields)(e)); err != nil || e.Kind != "" {
		return err
	}
	return fmt.Errorf("the key %q is missing; add it", "kind")
}

// Exempts reports whether not_applicable names the kind or its class.
func (c *Catalog) Exempts(k Kind) bool {
	return slices.ContainsFunc(c.NotApplicable, func(e Exemption) bool { return e.Kind == k || e.Kind == k.Class() })
}

// The test levels that ask for something.
const (
	Plan    = "plan"
	Changed = "changed"
	Full    = "full"
)

// Levels holds a catalog's overrides.
type Levels struct {
	Plan    Level `yaml:"plan"`
	Changed Level `yaml:"changed"`
	Full    Level `yaml:"full"`
}

// Level is what a test level requires.
type Level struct {
	Required        []Kind `yaml:"required" doc:"Classes that must exist."`
	Touched         []Kind `yaml:"touched" doc:"Classes that run when the Change touches them."`
	Scenarios       string `yaml:"scenarios" enum:"off,required,passing"`
	Coverage        Floors `yaml:"coverage"`
	Flaky           Flaky  `yaml:"flaky"`
	RequireBaseline bool   `yaml:"require_baseline"`
}

// Floors are the lowest passing percentages.
type Floors struct {
	Lines        float64 `yaml:"lines" min:"0" max:"100"`
	Branches     float64 `yaml:"branches" min:"0" max:"100"`
	Functions    float64 `yaml:"functions" min:"0" max:"100"`
	Statements   float64 `yaml:"statements" min:"0" max:"100"`
	ChangedLines float64 `yaml:"changed_lines" min:"0" max:"100"`
}

// Of returns the floor of one of [coverage.Figures]; zero is none.
func (f Floors) Of(figure string) float64 {
	return map[string]float64{
		coverage.Lines: f.Lines, coverage.Branches: f.Branches, coverage.Functions: f.Functions,
		coverage.Statements: f.Statements, coverage.ChangedLines: f.ChangedLines,
	}[figure]
}

// Flaky limits the cases that passed only on a retry.
type Flaky struct {
	Max       *int `yaml:"max" min:"0"`
	FailOnNew bool `yaml:"fail_on_new" doc:"No flaky case may be in a test file that the Change touches."`
}

// Level returns a level with its defaults filled in. Any other name asks for nothing.
func (c *Catalog) Level(name string) Level {
	var level Level
	var touched []Kind
	switch name {
	case Plan:
		level = c.Levels.Plan
	case Changed:
		level, touched = c.Levels.Changed, []Kind{Unit, Static}
	case Full:
		level, touched = c.Levels.Full, []Kind{Integration, E2E, Static, Benchmarks}
	default:
		return level
	}
	if level.Required == nil {
		level.Required = []Kind{Unit}
	}
	if level.Touched == nil {
		level.Touched = touched
	}
	return level
}
