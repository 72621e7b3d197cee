package workflow

import (
	"errors"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/guard"
	"git-tenon/engine/yamlfile"
)

// The types of this file are a Workflow as it is written, before any default.

type workflowYAML struct {
	Name        string                  `yaml:"name" required:"true" doc:"The Workflow's name, which is also its file's name."`
	Description string                  `yaml:"description" doc:"One line on what the Workflow is for."`
	OpenSpec    bool                    `yaml:"openspec" doc:"Keep each Change's documents in openspec/changes/, unless its Track sets spec."`
	Journal     journalYAML             `yaml:"journal" doc:"Open a Journal for each Change: true, or the name of a set of templates."`
	Route       *Route                  `yaml:"route" doc:"When routing offers this flat Workflow."`
	Steps       []stepYAML              `yaml:"steps" doc:"The steps of a flat Workflow. The first is the entry."`
	Tracks      yamlfile.Map[trackYAML] `yaml:"tracks" doc:"The Workflow's branches by id, each with its own steps."`
}

type trackYAML struct {
	Label      string `yaml:"label" doc:"The name that people see. Default: the id."`
	Spec       string `yaml:"spec" enum:"openspec,none" doc:"Where a Change's documents live. Default: as the top-level openspec says."`
	Route      *Route `yaml:"route" doc:"When routing picks this Track. Without it, the Track can only be named."`
	Automation struct {
		Eligible         bool `yaml:"eligible" doc:"Its Changes may be queued for the AFK runner."`
		EnqueueAfterSpec bool `yaml:"enqueue_after_spec" doc:"Queue a Change once its spec is done."`
	} `yaml:"automation" doc:"Unattended work. Default: off."`
	Steps []stepYAML `yaml:"steps" required:"true" doc:"The Track's steps. The first is the entry."`
}

type stepYAML struct {
	ID        string      `yaml:"id" required:"true" doc:"The step's name, unique in its Track."`
	Label     string      `yaml:"label" doc:"The name that people see. Default: the id."`
	Gate      Gate        `yaml:"gate" enum:"auto,review" doc:"With review, a person approves each exit. Default: auto."`
	Prompt    string      `yaml:"prompt" doc:"What to do in this step."`
	Role      string      `yaml:"role" doc:"Who works in this step."`
	GateID    string      `yaml:"gate_id" doc:"What a Journal calls leaving this step."`
	MaxRounds int         `yaml:"max_rounds" min:"1" max:"20" doc:"How often a review step with a return edge may be entered. Default: 2."`
	Skills    []skillYAML `yaml:"skills" doc:"The skills that do the step's work."`
	Agents    struct {
		Executors []executorYAML `yaml:"executors" doc:"Agents that do the step's work."`
		Reviewers []reviewerYAML `yaml:"reviewers" doc:"Agents whose findings can block a forward exit."`
	} `yaml:"agents" doc:"The step's agents."`
	Test        string           `yaml:"test" enum:"none,plan,changed,full" doc:"The level of the test catalog that a forward exit needs. Default: none."`
	Tests       []testYAML       `yaml:"tests" doc:"The step's own checks."`
	Guards      []guardYAML      `yaml:"guards" doc:"Conditions on every exit."`
	Transitions []transitionYAML `yaml:"transitions" doc:"The ways out. A step with none to a later step is final."`

	Inputs     yaml.Node `yaml:"inputs" hidden:"true"`
	Outputs    yaml.Node `yaml:"outputs" hidden:"true"`
	Artifacts  yaml.Node `yaml:"artifacts" hidden:"true"`
	TestPolicy yaml.Node `yaml:"test_policy" hidden:"true"`
}

type skillYAML struct {
	ID        string   `yaml:"id" required:"true" doc:"The skill's name, or plugin:name."`
	DependsOn []string `yaml:"depends_on" doc:"Skills that must run first. Default: all earlier ones; [] for none."`
}

type executorYAML struct {
	Agent     string   `yaml:"agent" required:"true" doc:"The agent's name."`
	DependsOn []string `yaml:"depends_on" doc:"Agents of the same list that must run first. Default: none."`
}

type reviewerYAML struct {
	Executor   executorYAML `yaml:",inline"`
	Required   *bool        `yaml:"required" doc:"Whether its report is needed to go forward. Default: true."`
	BlockAt    string       `yaml:"block_at" enum:"critical,high,medium,low" doc:"The least severe finding that blocks. Default: high."`
	ReadsTests []string     `yaml:"reads_tests" doc:"The ids of this step's tests that it reads."`
	Host       string       `yaml:"host" doc:"The agent host that should run it."`
}

type testYAML struct {
	ID          string `yaml:"id" required:"true" doc:"The test's name, unique in its step."`
	Direction   string `yaml:"direction" doc:"What it checks. code-size and diff-risk are built in and start no command."`
	Command     string `yaml:"command" doc:"The shell command."`
	Label       string `yaml:"label" doc:"The name that people see."`
	Cwd         string `yaml:"cwd" doc:"The folder to run in, from the repository root."`
	TimeoutS    int    `yaml:"timeout_s" min:"1" max:"604800" doc:"The time limit in seconds. Default: 900."`
	Required    *bool  `yaml:"required" doc:"Whether it must pass to go forward. Default: true."`
	MetricsPath string `yaml:"metrics_path" doc:"The JSON file of its metrics. Default: the last line of its output."`
	Pass        struct {
		ExitCode int          `yaml:"exit_code" min:"0" max:"255" doc:"The exit status that passes. Default: 0."`
		Metrics  []metricYAML `yaml:"metrics" doc:"The ranges in which its metrics pass."`
	} `yaml:"pass" doc:"What counts as a pass."`
}

type metricYAML struct {
	Name string   `yaml:"name" required:"true" doc:"The metric's name."`
	Min  *float64 `yaml:"min" doc:"The lowest value that passes."`
	Max  *float64 `yaml:"max" doc:"The highest value that passes."`
}

type transitionYAML struct {
	Event   string       `yaml:"event" required:"true" doc:"The edge's name, unique in its step."`
	To      string       `yaml:"to" required:"true" doc:"The id of the step that it leads to."`
	Guards  []guardYAML  `yaml:"guards" doc:"Conditions on this exit alone."`
	Actions []actionYAML `yaml:"actions" doc:"What taking the edge does."`
}

type actionYAML struct {
	Type Action `yaml:"type" required:"true" doc:"The action."`
}

type guardYAML struct {
	Type     string       `yaml:"type" required:"true" doc:"The kind of guard."`
	Enforce  guard.Moment `yaml:"enforce" enum:"commit,push,exit" doc:"When a step's guard starts to hold. Not for an edge's guard."`
	When     *whenYAML    `yaml:"when" doc:"The Tracks that the guard applies to."`
	Path     string       `yaml:"path" doc:"A path pattern, with *, **, ? and {change}."`
	Paths    []string     `yaml:"paths" doc:"Path patterns, with *, **, ? and {change}."`
	Field    string       `yaml:"field" doc:"The name of a field of the Change."`
	Value    string       `yaml:"value" doc:"The value that the field must have."`
	Values   []string     `yaml:"values" doc:"The values that the field may have."`
	N        int          `yaml:"n" min:"1" doc:"The least number of tasks."`
	Run      string       `yaml:"run" doc:"The shell command."`
	TimeoutS int          `yaml:"timeout_s" min:"1" max:"604800" doc:"The time limit in seconds. Default: 900."`
	Ref      string       `yaml:"ref" doc:"The name of a Chain."`
}

type whenYAML struct {
	TrackIn    []string `yaml:"track_in" doc:"Only these Tracks."`
	TrackNotIn []string `yaml:"track_not_in" doc:"All Tracks but these."`
}

// journalYAML is a switch or a name.
type journalYAML struct {
	on   bool
	name string
}

func (j *journalYAML) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		return errors.New("write true, false or the name of a set of Journal templates")
	}
	if node.Decode(&j.on) != nil {
		j.on, j.name = true, node.Value
	}
	return nil
}
