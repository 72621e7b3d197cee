package engine

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"git-tenon/engine/chain"
	"git-tenon/engine/project"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
	"git-tenon/templates"
)

// chainLibrary finds Chains and skills in a project's files, the user's and our own.
func chainLibrary(project fs.FS) chain.Library {
	library := chain.Library{Project: project, Shipped: templates.Skills()}
	if home, err := os.UserHomeDir(); err == nil {
		library.Home = os.DirFS(home)
	}
	return library
}

// Chains returns the working tree's library, which also opens Chains and searches skills.
func (e *Engine) Chains() (chain.Library, error) {
	files, err := e.workFiles()
	return chainLibrary(files), err
}

// SaveChain writes a Chain that was opened from [Engine.Chains], or a new one. It keeps
// the file's comments, and refuses if the file has changed since.
func (e *Engine) SaveChain(draft chain.Draft) (chain.Draft, error) {
	if err := e.requireWorkTree(); err != nil {
		return chain.Draft{}, err
	}
	// The lock keeps two editors from crossing.
	unlock, err := e.repo.Lock()
	if err != nil {
		return chain.Draft{}, err
	}
	defer unlock()
	library, err := e.Chains()
	if err != nil {
		return chain.Draft{}, err
	}
	return library.Save(draft, e.writeProjectFile)
}

// ChainInfo describes a Chain that can be named.
type ChainInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	File        string `json:"file"`
	Steps       int    `json:"steps"`
	Valid       bool   `json:"valid"`
	// Problems say why it is not valid.
	Problems []yamlfile.Problem `json:"problems"`
}

func describeChain(entry chain.Entry) ChainInfo {
	if c := entry.Chain; entry.Err == nil {
		return ChainInfo{Name: c.Name, Description: c.Description, File: c.File, Steps: len(c.Steps), Valid: true, Problems: []yamlfile.Problem{}}
	}
	return ChainInfo{Name: entry.Name, Problems: problemsIn(entry.Name, entry.Err)}
}

// problemsIn gives the problems that err holds, or else makes it one of file.
func problemsIn(file string, err error) []yamlfile.Problem {
	if invalid, ok := errors.AsType[*yamlfile.Error](err); ok {
		return invalid.Problems
	} else if err == nil {
		return nil
	}
	return []yamlfile.Problem{{File: file, Line: 1, Column: 1, Message: err.Error()}}
}

// ListChains lists the Chains by name, invalid ones included.
func (e *Engine) ListChains() ([]ChainInfo, error) {
	library, err := e.Chains()
	if err != nil {
		return nil, err
	}
	entries, err := library.List()
	infos := make([]ChainInfo, len(entries))
	for i, entry := range entries {
		infos[i] = describeChain(entry)
	}
	return infos, err
}

// ValidChains lists Chains that were all found valid.
type ValidChains struct {
	OK     bool        `json:"ok"`
	Chains []ChainInfo `json:"chains"`
}

// ValidateChains checks one Chain or, without a name, all of them with the rules and
// the automations. Its error holds every problem of every file.
func (e *Engine) ValidateChains(name string) (ValidChains, error) {
	library, err := e.Chains()
	if err != nil {
		return ValidChains{}, err
	}
	if name != "" {
		c, err := library.Load(name)
		return ValidChains{OK: err == nil, Chains: []ChainInfo{describeChain(chain.Entry{Chain: c, Err: err})}}, err
	}
	infos, err := e.ListChains()
	if err != nil {
		return ValidChains{}, err
	}
	_, err = e.commandGate()
	problems := slices.Concat(problemsIn("rules.yaml", err), e.automationProblems(library.Project, infos))
	for _, info := range infos {
		for _, problem := range info.Problems {
			if !slices.Contains(problems, problem) { // a sub-Chain's come with each Chain that uses it
				problems = append(problems, problem)
			}
		}
	}
	if len(problems) > 0 {
		return ValidChains{}, &yamlfile.Error{Problems: problems}
	}
	return ValidChains{OK: true, Chains: infos}, nil
}

// automationProblems finds the automations that name a Chain or a step that is not there.
func (e *Engine) automationProblems(files fs.FS, chains []ChainInfo) []yamlfile.Problem {
	if files == nil {
		return nil
	}
	config, err := project.Load(files)
	if err != nil || len(config.Automations) == 0 {
		return problemsIn(project.File, err)
	}
	tracks, _, err := ListTracks(e.Library())
	var names, steps []string
	for _, info := range chains {
		names = append(names, info.Name)
	}
	for _, track := range tracks {
		steps = append(steps, track.Steps...)
	}
	problems := problemsIn(project.File, err)
	for _, automation := range config.Automations {
		require := func(noun, name string, known []string) {
			if name != "" && !slices.Contains(known, name) {
				message := "there is no " + noun + " " + yamlfile.Quote(name) + "; " + text.Choices(name, slices.Compact(slices.Sorted(slices.Values(known))))
				problems = append(problems, yamlfile.Problem{File: project.File, Line: automation.Line, Column: 1, Message: message})
			}
		}
		require("Chain", automation.Chain, names)
		require("step", automation.Step, steps)
	}
	return problems
}
