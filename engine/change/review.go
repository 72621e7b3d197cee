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

// Claim is what a request or an approval is about: one way out of one visit,
// with this work and these field values.
type Claim struct {
	Visit string `json:"visit"`
	Event string `json:"event"`
	Work  Mark   `json:"work"`
	// Fields maps each field to a hash of its value.
	Fields  map[string]string `json:"fields,omitempty"`
	Comment string            `json:"comment,omitempty"`
}

// Review is a request or an approval, as the state keeps it.
type Review struct {
	// ID is the event's.
	ID       string `json:"id"`
	Approved bool   `json:"approved,omitempty"`
	Stamp
	Claim
}

// FieldHashes returns the field values as a [Claim] names them. The limit on
// rounds is no part of what is reviewed.
func (s *State) FieldHashes() map[string]string {
	var hashes map[string]string
	for field, value := range s.Fields {
		if field != FieldMaxRounds {
			sum := sha256.Sum256([]byte(value))
			put(&hashes, field, hex.EncodeToString(sum[:16]))
		}
	}
	return hashes
}

// RequireReviewGate refuses a step that nobody has to approve.
func (s *State) RequireReviewGate(plan *workflow.Plan) error {
	if err := s.RequireActive(); err != nil || plan.Step(s.Step).Gate == workflow.GateReview {
		return err
	}
	return fault.New("no-review-gate", "step %s has no review gate", s.Step).
		WithHint("see what it does need: git tenon status %s", text.Shell(s.Name))
}

// Attachments implements [Attacher].
func (c *Claim) Attachments() map[string]string { return map[string]string{SeenPath: c.Work.Snapshot} }

// file adds the claim to list, in place of the same person's earlier one.
func (c *Claim) file(f fold, list *[]Review, approved bool) error {
	if err := f.RequireVisit(c.Visit); err != nil {
		return err
	}
	if err := f.RequireReviewGate(f.plan); err != nil {
		return err
	}
	if _, err := f.Edge(f.plan, c.Event); err != nil {
		return err
	}
	review := Review{ID: f.event.ID, Approved: approved, Stamp: f.event.Stamp, Claim: *c}
	*list = append(slices.DeleteFunc(*list, func(old Review) bool { return old.Event == c.Event && old.Actor == review.Actor }), review)
	f.Seen, f.Reviewed = c.Work, review
	return validateValue("the comment", c.Comment)
}

// Request asks for a review.
type Request struct{ Claim }

// Type implements [Payload].
func (*Request) Type() string { return "review-request" }

// Summary implements [Payload].
func (p *Request) Summary() string { return fmt.Sprintf("Request a review (%s)", p.Event) }

func (p *Request) apply(f fold) error { return p.file(f, &f.Visit.Requests, false) }

// Approve opens a review gate for one way out.
type Approve struct{ Claim }

// Type implements [Payload].
func (*Approve) Type() string { return "review-acknowledge" }

// Summary implements [Payload].
func (p *Approve) Summary() string { return "Approve " + p.Event }

func (p *Approve) apply(f fold) error { return p.file(f, &f.Visit.Approvals, true) }

// Revoke withdraws approvals and requests of the open visit.
type Revoke struct {
	Visit string `json:"visit"`
	// Reviews has their ids.
	Reviews []string `json:"reviews"`
}

// Type implements [Payload].
func (*Revoke) Type() string { return "review-revoke" }

// Summary implements [Payload].
func (*Revoke) Summary() string { return "Revoke the review" }

func (p *Revoke) apply(f fold) error {
	revoked := func(review Review) bool { return slices.Contains(p.Reviews, review.ID) }
	f.Visit.Requests = slices.DeleteFunc(f.Visit.Requests, revoked)
	f.Visit.Approvals = slices.DeleteFunc(f.Visit.Approvals, revoked)
	if revoked(f.Reviewed) {
		f.Reviewed = Review{}
	}
	return f.RequireVisit(p.Visit)
}
