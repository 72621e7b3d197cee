package change

import (
	"cmp"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Queue is the Change's place in the unattended queue.
type Queue struct {
	Queued bool `json:"queued,omitempty"`
	// Since is when it was last queued, which decides the order of work.
	Since Stamp `json:"since,omitzero" merge:"either"`
	// Visit is the id of the visit in which that was.
	Visit string `json:"visit,omitempty" merge:"either"`
	// Failure is the code of what made a runner give up, until the Change is queued again.
	Failure string `json:"failure,omitempty" merge:"either"`
	// Issue is the key of the tracker's issue that the Change was started for.
	Issue string `json:"issue,omitempty" merge:"either"`
}

func queuePayloads() []Payload { return []Payload{&Enqueue{}, &Dequeue{}, &GiveUp{}} }

// CodeNotEligible is the code of the refusal to queue a Change whose Track does not allow it.
const CodeNotEligible = "track-not-afk-eligible"

// Enqueue hands a Change to the runners.
type Enqueue struct {
	Issue string `json:"issue,omitempty"`
}

// Type implements [Payload].
func (*Enqueue) Type() string { return "afk-enqueue" }

// Summary implements [Payload].
func (*Enqueue) Summary() string { return "Queue for unattended work" }

func (p *Enqueue) apply(f fold) error {
	if !f.plan.Automation.Eligible {
		return fault.New(CodeNotEligible, "the Track of %s does not allow unattended work", f.Name).
			WithHint("start the Change on a Track with automation.eligible; git tenon tracks list shows them").WithExit(fault.Refused)
	}
	f.Queue = Queue{Queued: true, Since: f.event.Stamp, Visit: f.Visit.ID, Issue: cmp.Or(p.Issue, f.Queue.Issue)}
	return cmp.Or(f.RequireActive(), validateWord("the issue", p.Issue))
}

// Dequeue takes a Change back from the runners.
type Dequeue struct {
	Reason string `json:"reason,omitempty"`
}

// Type implements [Payload].
func (*Dequeue) Type() string { return "afk-cancel" }

// Summary implements [Payload].
func (p *Dequeue) Summary() string {
	if p.Reason == "" {
		return "Take out of the queue"
	}
	return "Take out of the queue: " + text.Cut(p.Reason, 60)
}

func (p *Dequeue) apply(f fold) error {
	f.Queue.Queued, f.Queue.Failure = false, ""
	return cmp.Or(f.RequireActive(), validateValue("the reason", p.Reason))
}

// GiveUp is a runner handing a Change back. It has only a code, because the
// message may quote an agent's output and state is published.
type GiveUp struct {
	Code string `json:"code"`
}

// Type implements [Payload].
func (*GiveUp) Type() string { return "afk-give-up" }

// Summary implements [Payload].
func (p *GiveUp) Summary() string { return "Give up unattended work (" + p.Code + ")" }

func (p *GiveUp) apply(f fold) error {
	f.Queue.Queued, f.Queue.Failure = false, cmp.Or(p.Code, "failed")
	return cmp.Or(f.RequireActive(), validateWord("the code", p.Code))
}

func validateWord(what, word string) error {
	if len(word) > MaxName || text.Line(word) != word {
		return fault.New("invalid-event", "%s is longer than 200 bytes, or has a control character", what)
	}
	return nil
}
