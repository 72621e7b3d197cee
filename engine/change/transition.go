package change

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Closing is how any event that closes a visit describes it.
type Closing struct {
	Visit string `json:"visit"`
	From  string `json:"from"`
	// Work is the work as the visit left it, and Record the visit's record.
	Work   Mark   `json:"work"`
	Record string `json:"record"`
	Number int    `json:"number"`
}

// Attachments implements [Attacher].
func (c *Closing) Attachments() map[string]string {
	return map[string]string{SeenPath: c.Work.Snapshot, EntryPath: c.Work.Snapshot, RecordPath(c.Number): c.Record}
}

// RecordPath is where a commit's tree holds a closed visit's record.
func RecordPath(number int) string { return fmt.Sprintf("visits/%04d.json", number) }

func (c *Closing) close(f fold) error {
	if err := f.RequireVisit(c.Visit); err != nil {
		return err
	}
	if c.From != f.Step || c.Number != f.Visit.Number {
		return fault.New("invalid-event", "visit %d of %s is not the open one", c.Number, c.From)
	}
	f.Seen, f.Final, f.LastRecord = c.Work, c.Work, c.Record
	put(&f.Records, c.From, c.Record)
	return nil
}

// Transition leaves a step by one of its edges, or finishes in a final step.
type Transition struct {
	Closing
	Event string `json:"event"`
	To    string `json:"to,omitempty"`
	// Approvals has the ids of the approvals that opened the gate.
	Approvals []string `json:"approvals,omitempty"`
	// Passed has the command and chain guards that passed on the author's machine.
	Passed []PassedGuard `json:"passed,omitempty"`
}

// Type implements [Payload].
func (*Transition) Type() string { return "transition" }

// Summary implements [Payload].
func (p *Transition) Summary() string {
	if p.To == "" {
		return "Finish in " + p.From
	}
	return fmt.Sprintf("Leave %s for %s (%s)", p.From, p.To, p.Event)
}

// Edge returns the way out of the current step that event names.
func (s *State) Edge(plan *workflow.Plan, event string) (workflow.Transition, error) {
	var events []string
	for _, edge := range plan.Exits(plan.Step(s.Step)) {
		if edge.Event == event {
			return edge, nil
		}
		events = append(events, edge.Event)
	}
	return workflow.Transition{}, fault.New("unknown-event", "step %s has no event %q", s.Step, event).
		WithHint("%s", text.Choices(event, events))
}

// apply holds the event to the graph. Guards and gates need the repository, so
// the engine checks those, when writing and again when verifying.
func (p *Transition) apply(f fold) error {
	if err := p.close(f); err != nil {
		return err
	}
	edge, err := f.Edge(f.plan, p.Event)
	if err != nil {
		return err
	}
	if edge.To != p.To {
		return fault.New("invalid-event", "event %s does not lead to %q", p.Event, p.To)
	}
	for _, action := range edge.Actions {
		f.perform(action, p)
	}
	switch ends := edge.To == "" || edge.Has(workflow.ArchiveRun); {
	case !ends:
		f.enter(edge.To, p.Event, p.Work)
		f.Visit.Abandoned = p.Event == workflow.EventAbandon
	case p.Event == workflow.EventAbandon || f.Visit.Abandoned:
		f.end(Escalated)
	default:
		f.end(Finished)
	}
	if edge.To != "" {
		f.Step = edge.To
	}
	return nil
}

func (f fold) perform(action workflow.Action, p *Transition) {
	switch action {
	case workflow.FreezeBuildSHA:
		f.Frozen, f.FrozenAt = p.Work, p.From
		put(&f.Fields, FieldBuildSHA, p.Work.Tip)
	case workflow.ResetPreVerifyReview:
		put(&f.Fields, FieldPreVerify, "pending")
	case workflow.MarkVerificationPassed:
		put(&f.Fields, FieldVerifyResult, "pass")
	case workflow.MarkVerificationFailed:
		put(&f.Fields, FieldVerifyResult, "fail")
		delete(f.Fields, FieldBuildSHA)
		f.Frozen, f.FrozenAt = Mark{}, ""
	case workflow.ArchiveRun: // decides, in apply, whether a visit opens at all
	}
}

func (f fold) enter(step, by string, entry Mark) {
	id := sha256.Sum256([]byte(f.Visit.ID + "\x00" + by + "\x00" + entry.Tip))
	f.Status, f.Ended, f.Step = Active, Stamp{}, step
	f.Visit = Visit{ID: hex.EncodeToString(id[:8]), Number: f.Visit.Number + 1, Step: step, Entered: f.event.Time, Entry: entry}

	for counted := range f.Rounds {
		if targets := returnTargets(f.plan, f.plan.Step(counted)); len(targets) == 0 || f.plan.Index(step) < slices.Min(targets) {
			delete(f.Rounds, counted)
		}
	}
	if f.plan.Step(step).MaxRounds > 0 {
		put(&f.Rounds, step, f.Rounds[step]+1)
	}
}

// end also leaves the queue, so that reopening starts no agent unasked.
func (f fold) end(status Status) { f.Status, f.Ended, f.Queue.Queued = status, f.event.Stamp, false }

// returnTargets lists the positions of the steps to which step can send work back.
func returnTargets(plan *workflow.Plan, step *workflow.Step) []int {
	var targets []int
	for _, edge := range step.Transitions {
		if plan.IsReturn(step, edge) {
			targets = append(targets, plan.Index(edge.To))
		}
	}
	return targets
}
