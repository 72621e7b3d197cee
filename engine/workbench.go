package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/engine/yamledit"
	"git-tenon/engine/yamlfile"
	"git-tenon/gitstate"
)

// WorkflowDraft is a Workflow's file as an editor holds it.
type WorkflowDraft struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Base identifies the project's file that the draft began from. It is empty if there was none.
	Base string `json:"base"`
}

// DraftReport is a draft with all that an editor shows of it.
type DraftReport struct {
	WorkflowDraft
	// Path is where it would be saved, and Origin where the name leads today.
	Path   string `json:"path"`
	Origin string `json:"origin"`
	// Tree has the file's values, or is null where it is not YAML. Lines says where they are.
	Tree     json.RawMessage    `json:"tree"`
	Lines    map[string][2]int  `json:"lines"`
	Problems []yamlfile.Problem `json:"problems"`
	// Edited says that the text is not the stored one, and Diff what saving would change.
	Edited bool   `json:"edited"`
	Diff   string `json:"diff"`
	// Outdated says that the file has changed on disk since Base.
	Outdated bool `json:"outdated"`
}

// storedWorkflow is what a name leads to. Without a file, text is empty.
type storedWorkflow struct{ path, origin, text, version string }

func (e *Engine) storedWorkflow(name string) (storedWorkflow, error) {
	if err := e.requireWorkTree(); err != nil {
		return storedWorkflow{}, err
	}
	source, err := e.Library().Locate(name)
	if err != nil {
		return storedWorkflow{}, err
	}
	stored := storedWorkflow{path: workflow.ProjectPath(name), origin: source.Origin}
	var data []byte
	switch source.Origin {
	case workflow.OriginShipped:
		data, err = workflow.ShippedText(name)
	case workflow.OriginUser:
		err = fault.New("outside-repository", "the Workflow %s is your own, in %s, and only the repository's files are edited here", name, text.Path(source.Path)).
			WithHint("edit that file, or copy it into %s/", workflow.ProjectDir)
	case workflow.OriginProject:
		data, err = e.readProjectFile(source.Path)
		stored.path, stored.version = source.Path, fmt.Sprintf("%x", sha256.Sum256(data))
	}
	stored.text = string(data)
	return stored, err
}

// OpenWorkflow starts a draft of the project's Workflow, or of a shipped one that
// the project would replace.
func (e *Engine) OpenWorkflow(name string) (*DraftReport, error) {
	stored, err := e.storedWorkflow(name)
	if err != nil {
		return nil, err
	}
	if stored.origin == "" {
		_, err := e.Library().Find(name)
		return nil, err
	}
	return e.reportDraft(WorkflowDraft{Name: name, Text: stored.text, Base: stored.version}, stored)
}

// NewWorkflow starts a draft of a Workflow with one step. Nothing is written.
func (e *Engine) NewWorkflow(name string) (*DraftReport, error) {
	stored, err := e.storedWorkflow(name)
	if err != nil {
		return nil, err
	}
	if stored.origin != "" {
		return nil, fault.New("workflow-exists", "there is a Workflow %s already", name).WithHint("open that one, or choose another name")
	}
	quoted, err := json.Marshal(name)
	if err != nil {
		return nil, err
	}
	return e.ReviseWorkflow(WorkflowDraft{Name: name, Text: "name: new\nsteps:\n  - id: build\n"}, yamledit.Edit{Op: "set", Path: yamledit.Path{"name"}, Value: quoted})
}

// ReviseWorkflow makes edits to a draft, and judges the result. Nothing is written.
func (e *Engine) ReviseWorkflow(draft WorkflowDraft, edits ...yamledit.Edit) (*DraftReport, error) {
	stored, err := e.storedWorkflow(draft.Name)
	if err != nil {
		return nil, err
	}
	if len(edits) > 0 {
		if draft.Text, err = editWorkflow(stored.path, draft.Text, edits); err != nil {
			return nil, err
		}
	}
	return e.reportDraft(draft, stored)
}

func editWorkflow(path, text string, edits []yamledit.Edit) (string, error) {
	file, err := yamledit.Parse(path, text)
	if err != nil {
		return "", err
	}
	for _, edit := range edits {
		if err := file.Apply(edit); err != nil {
			return "", err
		}
	}
	file.DropEmpty(workflow.EmptyOnlyKeys()...)
	return file.Text()
}

// outlineDepth reaches an edge: tracks/<id>/steps/<n>/transitions/<n>.
const outlineDepth = 6

func (e *Engine) reportDraft(draft WorkflowDraft, stored storedWorkflow) (*DraftReport, error) {
	report := &DraftReport{
		WorkflowDraft: draft, Path: stored.path, Origin: stored.origin, Lines: map[string][2]int{},
		Edited: draft.Text != stored.text, Outdated: draft.Base != stored.version,
	}
	saved := draft.Text
	if file, err := yamledit.Parse(stored.path, draft.Text); err == nil {
		report.Tree, report.Lines = file.JSON(), file.Lines(outlineDepth)
		file.DropEmpty(workflow.EmptyOnlyKeys()...)
		if saved, err = file.Text(); err != nil {
			return nil, err
		}
	}
	report.Problems = orEmpty(problemsIn(stored.path, e.checkDraft(draft, stored)))

	var diff strings.Builder
	side := func(blob, text string) lines.Side {
		return lines.Side{Name: stored.path, Mode: uint32(gitstate.ModeFile), Blob: blob, Data: []byte(text)}
	}
	var err error
	if saved != stored.text {
		err = lines.Unified(&diff, side("00", stored.text), side("01", cmp.Or(saved, "\n")))
	}
	report.Diff = diff.String()
	return report, err
}
