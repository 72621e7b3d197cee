package chain

import (
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// Draft is one Chain's file as an editor holds it.
type Draft struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Steps       []DraftStep `json:"steps"`
	// File and Version say what was opened. Both are empty for a new Chain.
	File    string `json:"file"`
	Version string `json:"version"`
}

// DraftStep is a [Step] with its defaults filled in.
type DraftStep struct {
	Name       string `json:"name"`
	Kind       Kind   `json:"kind"`
	Ref        string `json:"ref"`
	Required   bool   `json:"required"`
	PassOutput bool   `json:"pass_output"`
	Output     Output `json:"output"`
	TimeoutS   int    `json:"timeout_s"`
	// Origin counts, from 1, the step's place in the opened file, whose comments it
	// takes along. It is 0 for a new step.
	Origin int `json:"origin"`
}

// Open reads a Chain for editing. What it refers to need not exist.
func (l Library) Open(name string) (Draft, error) {
	file, data, err := l.findChain(name)
	if err != nil {
		return Draft{}, err
	} else if file == "" {
		return Draft{}, unknownChain(name, l.Names)
	}
	return source{name, file, data}.draft()
}

func (s source) draft() (Draft, error) {
	var c Chain
	if err := yamlfile.Decode(s.file, s.data, &c).Err(); err != nil {
		return Draft{}, err
	}
	draft := Draft{Name: s.name, Description: c.Description, Steps: []DraftStep{}, File: s.file, Version: digest(string(s.data))}
	for i, step := range c.Steps {
		draft.Steps = append(draft.Steps, DraftStep{step.Name, step.Kind, step.Ref, step.required(), step.PassOutput, step.mode(Inherit), step.TimeoutS, i + 1})
	}
	return draft, nil
}

// Save writes a valid draft into the project, by write, and returns it as it
// would now be opened. A personal Chain becomes the project's copy.
func (l Library) Save(draft Draft, write func(file, content string) error) (Draft, error) {
	if !validName(draft.Name) {
		return Draft{}, fault.New("invalid-name", "%s cannot name a Chain", yamlfile.Quote(draft.Name)).WithHint(nameRule)
	}
	file, data, err := l.findChain(draft.Name)
	switch {
	case err != nil:
		return Draft{}, err
	case file != "" && draft.Version == "":
		return Draft{}, fault.New("chain-exists", "the Chain %s exists, in %s", draft.Name, text.Path(file)).WithHint("open that one, or choose another name")
	case draft.Version != "" && (file == "" || draft.Version != digest(string(data))):
		return Draft{}, fault.New("changed-on-disk", "the Chain %s has changed on disk since it was opened", draft.Name).
			WithHint("open it again, and repeat your edits").WithExit(fault.Refused)
	case file == "" || Personal(file):
		file = ".warden/workflows/" + draft.Name + ".yaml"
	}
	if data, err = draft.over(source{draft.Name, file, data}); err != nil {
		return Draft{}, err
	}
	l.unsaved = &source{draft.Name, file, data}
	if _, err := l.Load(draft.Name); err != nil {
		return Draft{}, err
	}
	if err := write(file, string(data)); err != nil {
		return Draft{}, err
	}
	return l.unsaved.draft()
}
