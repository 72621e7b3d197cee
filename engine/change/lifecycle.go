package change

import (
	"cmp"
	"fmt"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Where a commit's tree holds the snapshots of the latest record and of the
// open visit's start.
const (
	SeenPath  = "delta/seen.json"
	EntryPath = "delta/entry.json"
)

// Init starts a Change.
type Init struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Branch      string `json:"branch"`
	Base        string `json:"base,omitempty"`
	Trunk       string `json:"trunk,omitempty"`
	Fingerprint string `json:"fingerprint"`
	// Work is all that is on the branch, and Inherited the part that stays foreign.
	Work      Mark `json:"work"`
	Inherited Mark `json:"inherited"`
}

// Type implements [Payload].
func (*Init) Type() string { return "init" }

// Summary implements [Payload].
func (p *Init) Summary() string { return fmt.Sprintf("Start %s on branch %s", p.Name, p.Branch) }

// Attachments implements [Attacher].
func (p *Init) Attachments() map[string]string {
	return map[string]string{SeenPath: p.Work.Snapshot, EntryPath: p.Inherited.Snapshot}
}

// Validate checks what the user chose.
func (p *Init) Validate() error {
	return cmp.Or(ValidateName(p.Name), validateValue("the title", p.Title))
}

func (p *Init) apply(f fold) error {
	*f.State = State{
		ID: p.ID, Key: p.Name + "-" + p.ID, Name: p.Name, Title: p.Title, Branch: p.Branch, Base: p.Base, Trunk: p.Trunk,
		Workflow: f.plan.Workflow, Track: f.plan.Track, Fingerprint: p.Fingerprint, Started: f.event.Stamp, Seen: p.Work,
	}
	f.Inherited, f.Visit.ID = p.Inherited, p.ID
	f.enter(f.plan.Steps[0].ID, p.Type(), p.Inherited)
	return p.Validate()
}

// Terminate ends a Change where it stands.
type Terminate struct {
	Closing
	Reason string `json:"reason,omitempty"`
}

// Type implements [Payload].
func (*Terminate) Type() string { return "terminate" }

// Summary implements [Payload].
func (p *Terminate) Summary() string { return "Terminate in " + p.From }

func (p *Terminate) apply(f fold) error {
	if err := cmp.Or(p.close(f), validateValue("the reason", p.Reason)); err != nil {
		return err
	}
	f.end(Terminated)
	return nil
}

// Reopen makes an ended Change active again.
type Reopen struct {
	To string `json:"to"`
}

// Type implements [Payload].
func (*Reopen) Type() string { return "reopen" }

// Summary implements [Payload].
func (p *Reopen) Summary() string { return "Reopen in " + p.To }

func (p *Reopen) apply(f fold) error {
	if f.IsActive() {
		return fault.New("change-active", "Change %s has not ended", f.Name).WithHint("see where it stands: git tenon status %s", text.Shell(f.Name))
	}
	if want := f.ReopenTarget(f.plan); p.To != want {
		return fault.New("invalid-event", "Change %s reopens in %s, not in %s", f.Name, want, p.To)
	}
	if f.Status != Terminated {
		f.Rounds = nil
		delete(f.Fields, FieldVerifyResult)
	} else if f.Rounds[p.To] > 0 {
		f.Rounds[p.To]-- // the same round goes on
	}
	// Starting from the final work makes anything added since this visit's own.
	f.enter(p.To, p.Type(), f.Final)
	return nil
}

// ReopenTarget is the step in which an ended Change goes on: for a finished one
// the last return target on its way, and otherwise its last working step.
func (s *State) ReopenTarget(plan *workflow.Plan) string {
	if s.Status != Finished {
		return s.Visit.Step
	}
	working := ""
	for _, step := range slices.Backward(plan.Steps[:plan.Index(s.Visit.Step)+1]) {
		if s.Records[step.ID] == "" {
			continue
		}
		if targets := returnTargets(plan, &step); len(targets) > 0 {
			return plan.Steps[slices.Max(targets)].ID
		}
		if working == "" && !isResting(&step) {
			working = step.ID
		}
	}
	return cmp.Or(working, s.Visit.Step)
}

// isResting reports whether a step only marks the end, with nothing to do in it.
func isResting(step *workflow.Step) bool {
	return step.Gate == workflow.GateAuto && step.Prompt == "" && step.Test == "" &&
		len(step.Transitions)+len(step.Guards)+len(step.Skills)+len(step.Tests) == 0
}

// Adopt makes commits that no visit had claimed the open visit's own.
type Adopt struct {
	Visit   string `json:"visit"`
	Commits int    `json:"commits"`
	// Work is the work with them; Entry and Inherited are those marks without.
	Work      Mark `json:"work"`
	Entry     Mark `json:"entry"`
	Inherited Mark `json:"inherited"`
}

// Type implements [Payload].
func (*Adopt) Type() string { return "adopt" }

// Summary implements [Payload].
func (p *Adopt) Summary() string { return fmt.Sprintf("Adopt commits (%d)", p.Commits) }

// Attachments implements [Attacher].
func (p *Adopt) Attachments() map[string]string {
	return map[string]string{SeenPath: p.Work.Snapshot, EntryPath: p.Entry.Snapshot, "delta/inherited.json": p.Inherited.Snapshot}
}

func (p *Adopt) apply(f fold) error {
	f.Seen, f.Visit.Entry, f.Inherited = p.Work, p.Entry, p.Inherited
	return f.RequireVisit(p.Visit)
}

// Bind moves a Change to another branch.
type Bind struct {
	Branch string `json:"branch"`
	// Renamed says that this is the same branch under a new name.
	Renamed bool `json:"renamed,omitempty"`
}

// Type implements [Payload].
func (*Bind) Type() string { return "bind" }

// Summary implements [Payload].
func (p *Bind) Summary() string { return "Bind to branch " + p.Branch }

func (p *Bind) apply(f fold) error {
	if p.Renamed && f.Base == f.Branch {
		f.Base = p.Branch // a Change that lives on its base follows when that is renamed
	}
	f.Branch = p.Branch
	return nil
}

// Rename gives a Change another name. Its key, and so its ref, stays.
type Rename struct {
	Name string `json:"name"`
}

// Type implements [Payload].
func (*Rename) Type() string { return "rename" }

// Summary implements [Payload].
func (p *Rename) Summary() string { return "Rename to " + p.Name }

func (p *Rename) apply(f fold) error {
	f.Name = p.Name
	return ValidateName(p.Name)
}

// Record notes where the work stands, so that other clones can tell its commits.
type Record struct {
	Work Mark `json:"work"`
}

// Type implements [Payload].
func (*Record) Type() string { return "record" }

// Summary implements [Payload].
func (p *Record) Summary() string { return fmt.Sprintf("Record the work at %.10s", p.Work.Tip) }

// Attachments implements [Attacher].
func (p *Record) Attachments() map[string]string { return map[string]string{SeenPath: p.Work.Snapshot} }

func (p *Record) apply(f fold) error {
	f.Seen = p.Work
	return f.RequireActive()
}
