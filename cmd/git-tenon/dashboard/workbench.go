package dashboard

import (
	"slices"

	"git-tenon/engine"
	"git-tenon/engine/guard"
	"git-tenon/engine/workflow"
	"git-tenon/engine/yamledit"
)

// bench lists the Workflows, and what the editor can offer in them.
type bench struct {
	Workflows []engine.WorkflowInfo `json:"workflows"`
	Guards    []guardType           `json:"guards"`
	Actions   []string              `json:"actions"`
}

type guardType struct {
	Name string   `json:"name"`
	Doc  string   `json:"doc"`
	Keys []string `json:"keys"`
}

func workbench(e *engine.Engine, _ query) (b bench, err error) {
	for _, kind := range guard.Types() {
		b.Guards = append(b.Guards, guardType{kind.Name, kind.Doc, append([]string{}, slices.Concat(kind.Required, kind.OneOf, kind.Optional)...)})
	}
	b.Actions = workflow.Actions()
	b.Workflows, err = engine.ListWorkflows(e.Library())
	return b, err
}

type named struct {
	Name string `json:"name"`
}

func openWorkflow(e *engine.Engine, q query) (*engine.DraftReport, error) {
	return e.OpenWorkflow(q.Get("name"))
}

func newWorkflow(e *engine.Engine, in named) (*engine.DraftReport, error) {
	return e.NewWorkflow(in.Name)
}

type revision struct {
	engine.WorkflowDraft
	// Typed, unless null, replaces the text. It comes from a text area, which knows only \n.
	Typed *string         `json:"typed"`
	Edits []yamledit.Edit `json:"edits"`
}

func reviseWorkflow(e *engine.Engine, in revision) (*engine.DraftReport, error) {
	if in.Typed != nil {
		in.Text = yamledit.KeepEndings(in.Text, *in.Typed)
	}
	return e.ReviseWorkflow(in.WorkflowDraft, in.Edits...)
}
