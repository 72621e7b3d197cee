package workflow

import (
	"slices"

	"git-tenon/engine/guard"
)

// Plan is one Track of a Workflow, compiled: defaults are filled in, `when` is
// settled, and each skill's dependencies are spelled out. A Change freezes its
// Plan as JSON, so these keys are part of the storage format.
type Plan struct {
	Workflow string `json:"workflow"`
	// Track is empty for a flat Workflow.
	Track      string     `json:"track,omitempty"`
	Label      string     `json:"label,omitempty"`
	Spec       string     `json:"spec"`
	Automation Automation `json:"automation,omitzero"`
	// Journal names the Journal templates; a Plan without it opens no Journal.
	Journal string `json:"journal,omitempty"`
	Steps   []Step `json:"steps"`
}

// The values of [Plan.Spec].
const (
	SpecNone     = "none"
	SpecOpenSpec = "openspec"
)

// Automation says whether a Track's Changes may be worked on unattended.
type Automation struct {
	Eligible         bool `json:"eligible"`
	EnqueueAfterSpec bool `json:"enqueue_after_spec"`
}

// Gate says who lets a Change leave a step.
type Gate string

// The gates.
const (
	GateAuto   Gate = "auto"
	GateReview Gate = "review"
)

// Step is a node of the graph.
type Step struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Gate   Gate   `json:"gate"`
	Prompt string `json:"prompt,omitempty"`
	// Role is who works in this step, and GateID what a Journal calls leaving it.
	Role   string `json:"role,omitempty"`
	GateID string `json:"gate_id,omitempty"`
	// MaxRounds is set on a review step with a return edge, and zero elsewhere.
	MaxRounds int        `json:"max_rounds,omitempty"`
	Skills    []Skill    `json:"skills,omitempty"`
	Executors []Skill    `json:"executors,omitempty"`
	Reviewers []Reviewer `json:"reviewers,omitempty"`
	// Test is plan, changed or full, and empty for none.
	Test        string       `json:"test,omitempty"`
	Tests       []StepTest   `json:"tests,omitempty"`
	Guards      []guard.Spec `json:"guards,omitempty"`
	Transitions []Transition `json:"transitions,omitempty"`
}

// Skill is a skill or an executor, with those of its list that must run before it.
type Skill struct {
	ID        string   `json:"id"`
	DependsOn []string `json:"depends_on,omitempty"`
}

// Reviewer is an agent whose findings can block a forward exit.
type Reviewer struct {
	Agent      string   `json:"agent"`
	DependsOn  []string `json:"depends_on,omitempty"`
	Required   bool     `json:"required"`
	BlockAt    string   `json:"block_at"`
	ReadsTests []string `json:"reads_tests,omitempty"`
	Host       string   `json:"host,omitempty"`
}

// StepTest is a check that one step declares for itself.
type StepTest struct {
	ID          string        `json:"id"`
	Direction   string        `json:"direction,omitempty"`
	Command     string        `json:"command,omitempty"`
	Label       string        `json:"label,omitempty"`
	Cwd         string        `json:"cwd,omitempty"`
	TimeoutS    int           `json:"timeout_s"`
	Required    bool          `json:"required"`
	MetricsPath string        `json:"metrics_path,omitempty"`
	ExitCode    int           `json:"exit_code,omitempty"`
	Metrics     []MetricBound `json:"metrics,omitempty"`
}

// MetricBound is the range in which a step test's metric passes.
type MetricBound struct {
	Name string   `json:"name"`
	Min  *float64 `json:"min,omitempty"`
	Max  *float64 `json:"max,omitempty"`
}

// Transition is an edge of the graph.
type Transition struct {
	Event   string       `json:"event"`
	To      string       `json:"to"`
	Guards  []guard.Spec `json:"guards,omitempty"`
	Actions []Action     `json:"actions,omitempty"`
}

// Events with a meaning of their own.
const (
	// EventAbandon gives a Change up for a heavier Track.
	EventAbandon = "scope-expanded"
	// EventFinish leaves a final step.
	EventFinish = "archived"
)

// Action is something that taking an edge does to the Change.
type Action string

// The actions.
const (
	FreezeBuildSHA         Action = "freeze-build-sha"
	ResetPreVerifyReview   Action = "reset-pre-verify-review"
	MarkVerificationPassed Action = "mark-verification-passed"
	MarkVerificationFailed Action = "mark-verification-failed"
	ArchiveRun             Action = "archive-run"
)

// Has reports whether taking the edge performs the action.
func (t Transition) Has(action Action) bool { return slices.Contains(t.Actions, action) }

// Index returns the position of a step, or -1.
func (p *Plan) Index(id string) int {
	return slices.IndexFunc(p.Steps, func(s Step) bool { return s.ID == id })
}

// Step returns the step with this id, or nil.
func (p *Plan) Step(id string) *Step {
	if i := p.Index(id); i >= 0 {
		return &p.Steps[i]
	}
	return nil
}

// IsForward reports whether an edge of step carries the work on: it leads to a
// later step, or finishes, and does not abandon the Change.
func (p *Plan) IsForward(step *Step, edge Transition) bool {
	return edge.Event != EventAbandon && (edge.To == "" || p.Index(edge.To) > p.Index(step.ID))
}

// IsReturn reports whether an edge of step sends the work back.
func (p *Plan) IsReturn(step *Step, edge Transition) bool {
	return edge.Event != EventAbandon && !p.IsForward(step, edge)
}

// IsFinal reports whether step has no forward edge, so that finishing leaves it.
func (p *Plan) IsFinal(step *Step) bool {
	return !slices.ContainsFunc(step.Transitions, func(t Transition) bool { return p.IsForward(step, t) })
}

// Exits lists every way out of step. Finishing is an edge with no target.
func (p *Plan) Exits(step *Step) []Transition {
	if p.IsFinal(step) {
		return append([]Transition{{Event: EventFinish}}, step.Transitions...)
	}
	return step.Transitions
}

// Forward lists the ways out of step that carry the work on. There is at least one.
func (p *Plan) Forward(step *Step) []Transition {
	return slices.DeleteFunc(slices.Clone(p.Exits(step)), func(t Transition) bool { return !p.IsForward(step, t) })
}
