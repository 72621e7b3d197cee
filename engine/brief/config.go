package brief

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/yamlfile"
)

// Config is the front matter, with defaults filled in.
type Config struct {
	Polling struct {
		Interval Millis `yaml:"interval_ms" json:"interval_ms" min:"1" max:"31536000000"`
		// Lease is how long others wait for a runner that has gone silent.
		Lease Millis `yaml:"lease_ms" json:"lease_ms" min:"1000" max:"3600000"`
	} `yaml:"polling" json:"polling"`
	Workspace struct {
		// Root is as written; see [Config.WorkspaceRoot].
		Root string `yaml:"root" json:"root"`
	} `yaml:"workspace" json:"workspace"`
	Hooks   Hooks   `yaml:"hooks" json:"hooks"`
	Agent   Agent   `yaml:"agent" json:"agent"`
	Codex   Codex   `yaml:"codex" json:"codex"`
	Tracker Tracker `yaml:"tracker" json:"tracker"`
	Server  struct {
		// Port is nil when the runner serves no dashboard.
		Port *int `yaml:"port" json:"port" min:"0" max:"65535"`
	} `yaml:"server" json:"server"`
}

// Hooks are the shell commands that run in a workspace.
type Hooks struct {
	AfterCreate  string `yaml:"after_create" json:"after_create"`
	BeforeRun    string `yaml:"before_run" json:"before_run"`
	AfterRun     string `yaml:"after_run" json:"after_run"`
	BeforeRemove string `yaml:"before_remove" json:"before_remove"`
	Timeout      Millis `yaml:"timeout_ms" json:"timeout_ms" min:"1" max:"31536000000"`
}

// Agent limits the runner, and may name a one-shot agent, which wins over [Codex].
type Agent struct {
	Command           string         `yaml:"command" json:"command"`
	MaxConcurrent     int            `yaml:"max_concurrent_agents" json:"max_concurrent_agents" min:"1"`
	MaxByState        map[string]int `yaml:"max_concurrent_agents_by_state" json:"max_concurrent_agents_by_state" min:"1"`
	MaxTurns          int            `yaml:"max_turns" json:"max_turns" min:"1"`
	MaxRetryAttempts  int            `yaml:"max_retry_attempts" json:"max_retry_attempts" min:"0"`
	MaxRetryBackoff   Millis         `yaml:"max_retry_backoff_ms" json:"max_retry_backoff_ms" min:"1" max:"31536000000"`
	ContinuationTurns bool           `yaml:"continuation_turns_enabled" json:"continuation_turns_enabled"`
	// StallTimeout is codex.stall_timeout_ms where the file sets that. The default
	// is not for a one-shot agent, since many print nothing until they end.
	StallTimeout Millis `yaml:"-" json:"-"`
}

// Codex configures the app server. Its turn timeout holds for any agent.
type Codex struct {
	Command           string `yaml:"command" json:"command"`
	ApprovalPolicy    Policy `yaml:"approval_policy" json:"approval_policy"`
	ThreadSandbox     string `yaml:"thread_sandbox" json:"thread_sandbox"`
	TurnSandboxPolicy Policy `yaml:"turn_sandbox_policy" json:"turn_sandbox_policy"`
	ReadTimeout       Millis `yaml:"read_timeout_ms" json:"read_timeout_ms" min:"1" max:"31536000000"`
	TurnTimeout       Millis `yaml:"turn_timeout_ms" json:"turn_timeout_ms" min:"1" max:"31536000000"`
	StallTimeout      Millis `yaml:"stall_timeout_ms" json:"stall_timeout_ms" min:"0" max:"31536000000"`
}

func defaults() Config {
	c := Config{
		Hooks: Hooks{Timeout: 60_000},
		Agent: Agent{
			MaxConcurrent: 10, MaxByState: map[string]int{}, MaxTurns: 20,
			MaxRetryAttempts: 3, MaxRetryBackoff: 300_000, ContinuationTurns: true,
		},
		Codex:   Codex{Command: "codex app-server", ReadTimeout: 5000, TurnTimeout: 3_600_000, StallTimeout: 300_000},
		Tracker: Tracker{ActiveStates: []string{}, TerminalStates: []string{}},
	}
	c.Polling.Interval, c.Polling.Lease = 30_000, 60_000
	return c
}

func (c *Config) check(doc *yamlfile.Doc) {
	if doc.Has(&c.Codex.StallTimeout) {
		c.Agent.StallTimeout = c.Codex.StallTimeout
	}
	for _, command := range []*string{&c.Agent.Command, &c.Codex.Command} {
		if doc.Has(command) && strings.TrimSpace(*command) == "" {
			doc.Errorf(command, "command is empty; give the agent's command, or remove the key")
		}
	}
}

// Millis is a duration in milliseconds, of at most a year.
type Millis int64

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Policy is a value that Codex defines, kept as JSON, which is nil when absent.
type Policy struct{ json.RawMessage }

// UnmarshalYAML takes a name or a mapping.
func (p *Policy) UnmarshalYAML(n *yaml.Node) error {
	var value any
	err := n.Decode(&value)
	if err == nil {
		p.RawMessage, err = json.Marshal(value)
	}
	if err != nil || n.ShortTag() != "!!str" && n.Kind != yaml.MappingNode {
		return errors.New("give the policy's name, or a mapping whose keys are distinct names")
	}
	return nil
}

// Limit is how many agents may work on Changes at this step at once.
func (a Agent) Limit(step string) int {
	limit := a.MaxConcurrent
	for state, n := range a.MaxByState {
		if strings.EqualFold(state, step) {
			limit = min(limit, n)
		}
	}
	return limit
}

// Backoff is the pause before a retry, the first of which is 1.
func (a Agent) Backoff(retry int) time.Duration {
	const longestShift = 22 // past a year, and far from overflowing
	return min(10*time.Second<<min(max(retry-1, 0), longestShift), a.MaxRetryBackoff.Duration())
}
