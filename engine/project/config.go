// Package project owns .tenon/config.yaml: a project's policy and its
// automations. It never touches git; the caller says which copy to read.
// It may import pattern, workflow and yamlfile.
package project

import (
	"errors"
	"io/fs"

	"git-tenon/engine/yamlfile"
)

// File is where a project keeps its configuration.
const File = ".tenon/config.yaml"

// Config is the whole file. Its zero value is a project without one.
type Config struct {
	Policy      Policy       `yaml:"policy" doc:"What the hooks, verify and the server demand. It counts as the base branch has it."`
	Automations []Automation `yaml:"automations" doc:"Chains that run by themselves."`
}

// Load reads the configuration from a project's files.
func Load(project fs.FS) (*Config, error) {
	config := &Config{}
	data, err := yamlfile.ReadFS(project, File, File)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	} else if err != nil {
		return nil, err
	}
	doc := yamlfile.Decode(File, data, config)
	config.Policy.check(doc)
	checkAutomations(doc, config.Automations)
	return config, doc.Err()
}
