package engine

import (
	"fmt"
	"strings"

	"git-tenon/engine/lines"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// FrozenPlan is the Plan that a Change follows.
type FrozenPlan struct {
	Change      string         `json:"change"`
	CurrentStep string         `json:"current_step"`
	Fingerprint string         `json:"fingerprint"`
	Plan        *workflow.Plan `json:"plan"`
	// Drift is null while the Workflow's file still gives this Plan.
	Drift *Drift `json:"drift"`
}

// Drift is how a Workflow's file has moved away from a frozen Plan.
type Drift struct {
	Notice string `json:"notice"`
	Diff   string `json:"diff"`

	now *workflow.Plan
}

// Plan returns a Change's frozen Plan.
func (e *Engine) Plan(name string) (*FrozenPlan, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	frozen := &FrozenPlan{Change: c.Name, CurrentStep: c.Step, Fingerprint: c.Fingerprint, Plan: c.Plan}
	drift := e.drift(c)
	if drift.Notice != "" {
		frozen.Drift = &drift
	}
	if drift.now != nil {
		var diff strings.Builder
		mode := uint32(gitstate.ModeFile)
		err = lines.Unified(&diff, lines.Side{Name: "frozen", Mode: mode, Blob: "00", Data: c.Plan.Encode()},
			lines.Side{Name: "frozen", Mode: mode, Blob: "01", Data: drift.now.Encode()})
		_, hunks, _ := strings.Cut(diff.String(), "\n@@")
		drift.Diff = "@@" + hunks
	}
	return frozen, err
}

// drift compares a Change's Plan with what its Workflow would give now. It has no
// Notice if they are the same.
func (e *Engine) drift(c *store.Change) Drift {
	notice := func(what string) string {
		return fmt.Sprintf("Workflow %s has drifted: %s; this Change keeps the Plan that it started with", c.Workflow, what)
	}
	found, err := e.Library().Find(c.Workflow)
	if err != nil {
		return Drift{Notice: notice("its file is gone or no longer valid")}
	}
	track, err := found.Track(c.Track)
	if err != nil {
		return Drift{Notice: notice("it no longer has this Track")}
	}
	if track.Plan.Fingerprint() == c.Fingerprint {
		return Drift{}
	}
	return Drift{Notice: notice("it has changed (git tenon workflow plan shows how)"), now: track.Plan}
}
