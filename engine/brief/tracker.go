package brief

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

const mask = "********"

// Tracker says where the runner finds issues.
type Tracker struct {
	Kind           string `yaml:"kind" json:"kind"`
	Connection     `yaml:",inline"`
	ActiveStates   []string   `yaml:"active_states" json:"active_states"`
	TerminalStates []string   `yaml:"terminal_states" json:"terminal_states"`
	Provider       Connection `yaml:"provider" json:"provider,omitzero"`
	// Workflow and Track are those of the Changes that are started for issues.
	Workflow string `yaml:"workflow" json:"workflow"`
	Track    string `yaml:"track" json:"track"`
}

// Connection is the part of a [Tracker] that may also be written under provider.
type Connection struct {
	Endpoint    Endpoint `yaml:"endpoint" json:"endpoint"`
	APIKey      Secret   `yaml:"api_key" json:"api_key"`
	ProjectSlug string   `yaml:"project_slug" json:"project_slug"`
}

// Polled reports whether the runner polls this kind of tracker.
func (t Tracker) Polled() bool { return strings.EqualFold(t.Kind, "jira") }

// Project is the project's key.
func (t Tracker) Project() string { return cmp.Or(t.ProjectSlug, t.Provider.ProjectSlug) }

// Address is the endpoint with its variables expanded, or "". It comes from the
// repository: compare it with the user's site, and never connect to it.
func (t Tracker) Address(getenv func(string) string) (string, error) {
	return expand("tracker.endpoint", string(cmp.Or(t.Endpoint, t.Provider.Endpoint)), getenv)
}

// Endpoint is an address whose encoded form hides a user name, password or query.
type Endpoint string

var credentials = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+://)?.*(@)|(\?).*`) })

// MarshalText masks e.
func (e Endpoint) MarshalText() ([]byte, error) {
	return credentials().ReplaceAll([]byte(e), []byte("${1}${3}"+mask+"${2}")), nil
}

// Secret is a reference such as $TOKEN, or a mask where the file has anything
// else. Credentials come from the user alone, so the value is never kept.
type Secret string

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\$\w+|\$\{\w+\})?$`) })

// UnmarshalYAML masks the value as it is read.
func (s *Secret) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.ScalarNode {
		return errors.New("give text, such as $JIRA_TOKEN")
	}
	if *s = Secret(n.Value); !reference().MatchString(n.Value) {
		*s = mask
	}
	return nil
}
