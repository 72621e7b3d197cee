package engine

import (
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// ReviewOptions say which review is meant.
type ReviewOptions struct {
	Change string
	// Event defaults to the single way forward.
	Event   string
	Comment string
	// Content, if set, is the [ReviewReport.Content] that the reviewer saw. The
	// review is refused if it has changed since.
	Content string
}

// Reviewed reports a request, an approval or their withdrawal.
type Reviewed struct {
	Summary
	Event string `json:"event"`
	// Tip is the commit whose work was meant.
	Tip    gitstate.ID `json:"tip"`
	Signed bool        `json:"signed"`
	Next   []string    `json:"next"`
}

// RequestReview asks for a review of work that meets every other condition.
func (e *Engine) RequestReview(opts ReviewOptions) (*Reviewed, error) {
	return e.review(opts, "request", func(tx *store.Tx, s *subject, claim change.Claim, done *Reviewed) error {
		done.Next = []string{s.Command("review show"), s.reviewCommand("acknowledge", claim.Event)}
		return tx.Append(s.Change, &change.Request{Claim: claim})
	})
}

// Acknowledge approves work that meets every other condition. Where git is set
// up to sign, the approval is signed.
func (e *Engine) Acknowledge(opts ReviewOptions) (*Reviewed, error) {
	if err := RequirePerson("approve"); err != nil {
		return nil, err
	}
	config, err := e.repo.Config()
	if err != nil {
		return nil, err
	}
	if err := e.requireApprover(opts, config.Signs()); err != nil {
		return nil, err
	}
	return e.review(opts, "acknowledge", func(tx *store.Tx, s *subject, claim change.Claim, done *Reviewed) error {
		edge, err := s.Edge(s.Plan, claim.Event)
		if err != nil {
			return err
		}
		done.Next = []string{s.exitCommand(edge)}
		if done.Signed = config.Signs(); done.Signed {
			return tx.AppendSigned(s.Change, &change.Approve{Claim: claim})
		}
		return tx.Append(s.Change, &change.Approve{Claim: claim})
	})
}

func (e *Engine) review(opts ReviewOptions, verb string, write func(*store.Tx, *subject, change.Claim, *Reviewed) error) (*Reviewed, error) {
	s, edge, err := e.reviewedEdge(opts, verb)
	if err != nil {
		return nil, err
	}
	if err := s.warnIfStale(); err != nil {
		return nil, err
	}
	done := &Reviewed{Event: edge.Event}
	c, err := e.decide(s, func(s *subject) error {
		if err := s.requireContent(opts.Content); err != nil {
			return err
		}
		verdict, err := s.verdict(s.conditions(edge))
		if err != nil {
			return err
		}
		return verdict.Err("the review")
	}, func(tx *store.Tx, s *subject) error {
		snapshot, err := s.ownSnapshot()
		if err != nil {
			return err
		}
		claim := change.Claim{Visit: s.Visit.ID, Event: edge.Event, Fields: s.FieldHashes(), Comment: opts.Comment}
		if claim.Work, err = tx.Mark(snapshot); err != nil {
			return err
		}
		done.Tip = snapshot.Tip
		return write(tx, s, claim, done)
	})
	if err != nil {
		return nil, err
	}
	done.Summary = summarize(c, s.branch)
	return done, nil
}

func (e *Engine) reviewedEdge(opts ReviewOptions, verb string) (*subject, workflow.Transition, error) {
	s, err := e.examineActive(opts.Change)
	if err != nil {
		return nil, workflow.Transition{}, err
	}
	if err := s.RequireReviewGate(s.Plan); err != nil {
		return nil, workflow.Transition{}, err
	}
	edge, err := s.edge(opts.Event, func(event string) string { return s.reviewCommand(verb, event) })
	return s, edge, err
}

// Revoke withdraws the open visit's approvals and requests: those for one event,
// or all.
func (e *Engine) Revoke(opts ReviewOptions) (*Reviewed, error) {
	s, err := e.examineActive(opts.Change)
	if err != nil {
		return nil, err
	}
	if opts.Event != "" {
		if _, err := s.Edge(s.Plan, opts.Event); err != nil {
			return nil, err
		}
	}
	c, err := e.update(s.Change, func(tx *store.Tx, c *store.Change) error {
		revoke := &change.Revoke{Visit: s.Visit.ID}
		for _, review := range slices.Concat(c.Visit.Requests, c.Visit.Approvals) {
			if opts.Event == "" || review.Event == opts.Event {
				revoke.Reviews = append(revoke.Reviews, review.ID)
			}
		}
		if len(revoke.Reviews) == 0 {
			return fault.New("nothing-to-revoke", "step %s has no such approval or request", c.Step).
				WithHint("see what it has: %s", s.Command("review show"))
		}
		return tx.Append(c, revoke)
	})
	if err != nil {
		return nil, err
	}
	return &Reviewed{Summary: summarize(c, s.branch), Event: opts.Event, Tip: s.source.Tip, Next: []string{s.Command("status")}}, nil
}
