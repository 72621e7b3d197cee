package engine

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/pattern"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Documents reports a Change's inputs and outputs.
type Documents struct {
	Change   string     `json:"change"`
	Inputs   []Input    `json:"inputs"`
	Outputs  []Output   `json:"outputs"`
	Required []Required `json:"required"`
	// Lost lists earlier work that a reset has dropped during the open visit.
	Lost []string `json:"lost"`
	// Unknown is set when the open visit's files cannot be told, and says why.
	Unknown *Blocker `json:"unknown,omitempty"`
}

// Input is a document that the previous visit handed over.
type Input struct {
	Path string `json:"path"`
	Read bool   `json:"read"`

	blob gitstate.ID
}

// Required is a required output of the current step.
type Required struct {
	Path      string `json:"path"`
	Satisfied bool   `json:"satisfied"`
}

// Document is an input with its text.
type Document struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// documents picks the files that are handed to the next step.
func documents(files []delta.File) (found []delta.File) {
	for _, file := range files {
		extension := strings.ToLower(path.Ext(string(file.Path)))
		if file.Status != delta.Deleted && (extension == ".md" || extension == ".mdx" || extension == ".markdown") {
			found = append(found, file)
		}
	}
	return found
}

// inputs lists the previous visit's documents that still exist.
func (s *subject) inputs() ([]Input, error) {
	inputs := []Input{}
	if !s.IsActive() {
		return inputs, nil
	}
	previous, err := s.previous()
	if err != nil {
		return nil, err
	}
	content, err := s.files()
	if err != nil {
		return nil, err
	}
	for _, file := range documents(previous.Files) {
		now, err := content.Stat(string(file.Path))
		if err != nil {
			return nil, err
		}
		if now.ID != "" && now.Mode != gitstate.ModeSubmodule {
			inputs = append(inputs, Input{Path: string(file.Path), Read: s.Visit.HasRead(file.Path), blob: now.ID})
		}
	}
	return inputs, nil
}

func (s *subject) unreadBlocker() (*Blocker, error) {
	inputs, err := s.inputs()
	unread := inputPaths(slices.DeleteFunc(inputs, func(input Input) bool { return input.Read }))
	if len(unread) == 0 {
		return nil, err
	}
	return guard.Block("unread-input", "the previous step handed over %s, still unread: %s", text.Count(len(unread), "document"), text.Paths(unread)).
		WithCommand(s.Command("document read", "all")), err
}

func inputPaths(inputs []Input) []string {
	return pluck(inputs, func(input Input) string { return input.Path })
}

// DocumentStatus lists the inputs, every visit's files and the required outputs.
func (e *Engine) DocumentStatus(name string) (*Documents, error) {
	s, err := e.examineNamed(name)
	if err != nil {
		return nil, err
	}
	report := &Documents{Change: s.Name, Outputs: []Output{}, Required: []Required{}, Lost: []string{}}
	if report.Inputs, err = s.inputs(); err != nil {
		return nil, err
	}
	var f findings
	records, err := s.records()
	f.add(nil, err)
	for _, record := range records {
		report.Outputs = append(report.Outputs, outputsOf(record)...)
	}
	if s.IsActive() && f.err == nil {
		report.Lost = rawPaths(records[len(records)-1].Lost)
		for _, wanted := range pattern.NewSet(requiredOutputs(s.CurrentStep()), s.Name) {
			wrote, err := s.Wrote(wanted)
			f.add(nil, err)
			report.Required = append(report.Required, Required{Path: wanted.String(), Satisfied: wrote})
		}
	}
	if len(f.blockers) > 0 {
		report.Unknown = &f.blockers[0]
	}
	return report, f.err
}

func rawPaths(raw []text.RawPath) []string {
	return pluck(raw, func(path text.RawPath) string { return string(path) })
}

// ReadDocuments returns one input, or "all", and records the receipts.
func (e *Engine) ReadDocuments(name, which string) ([]Document, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return nil, err
	}
	inputs, err := s.inputs()
	if err != nil {
		return nil, err
	}
	if which != "all" {
		if inputs, err = s.pickInput(inputs, which); err != nil {
			return nil, err
		}
	}
	read := []Document{}
	receipt := &change.Read{Visit: s.Visit.ID}
	for _, input := range inputs {
		data, err := e.repo.Blob(input.blob)
		if err != nil {
			return nil, err
		}
		read = append(read, Document{Path: input.Path, Content: text.Decode(data)})
		if !input.Read {
			receipt.Paths = append(receipt.Paths, text.RawPath(input.Path))
		}
	}
	if len(receipt.Paths) > 0 {
		_, err = e.append(s.Change, receipt)
	}
	return read, err
}

// pickInput takes a path from the repository's root or, as a shell completes it,
// from the current folder.
func (s *subject) pickInput(inputs []Input, which string) ([]Input, error) {
	which = filepath.ToSlash(which)
	inside := strings.TrimPrefix(which, filepath.ToSlash(s.e.repo.WorkTree)+"/")
	for _, wanted := range []string{path.Clean(inside), path.Join(s.e.repo.Prefix, which)} {
		if i := slices.IndexFunc(inputs, func(input Input) bool { return input.Path == wanted }); i >= 0 {
			return inputs[i : i+1], nil
		}
	}
	err := fault.New("unknown-document", "%s is not an input of step %s", text.Path(which), s.Step)
	if len(inputs) == 0 {
		return nil, err.WithHint("this step has no inputs, so there is nothing to read")
	}
	return nil, err.WithHint("%s", text.Choices(which, append(inputPaths(inputs), "all")))
}
