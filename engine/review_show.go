package engine

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/workflow"
)

// ReviewReport is what a reviewer looks at.
type ReviewReport struct {
	Summary
	// Content names the visit, the work and the field values that this report shows.
	Content string `json:"content"`
	// Reviews are the open visit's requests and approvals.
	Reviews []ReviewState `json:"reviews"`
	// Since is the latest approval, or request that the work has moved on from.
	// Without one the patch is the whole Change's.
	Since *ReviewState `json:"since"`
	Patch
	// All lists every file of the Change.
	All []Output `json:"all_files"`
	// Next has the command that approves, while the step waits for that.
	Next []string `json:"next"`
}

// ReviewState is a request or an approval.
type ReviewState struct {
	Kind    string    `json:"kind"`
	Event   string    `json:"event"`
	Actor   string    `json:"actor"`
	Time    time.Time `json:"time"`
	Comment string    `json:"comment"`
	// Lapsed says what has changed since, if anything has.
	Lapsed string `json:"lapsed"`
}

// ShowReview gives the diff since the request or the last approval.
func (e *Engine) ShowReview(opts ReviewOptions) (*ReviewReport, error) {
	s, err := e.examineActive(opts.Change)
	if err != nil {
		return nil, err
	}
	if opts.Event != "" {
		if _, err := s.Edge(s.Plan, opts.Event); err != nil {
			return nil, err
		}
	}
	if err := s.warnIfStale(); err != nil {
		return nil, err
	}
	report := &ReviewReport{Summary: summarize(s.Change, s.branch), Reviews: []ReviewState{}}
	if report.Content, err = s.reviewedContent(); err != nil {
		return nil, err
	}
	latest, approved := s.Reviewed, change.Review{}
	for _, review := range slices.Concat(s.Visit.Requests, s.Visit.Approvals) {
		if opts.Event != "" && review.Event != opts.Event {
			continue
		}
		state, err := s.reviewState(review)
		if err != nil {
			return nil, err
		}
		report.Reviews = append(report.Reviews, state)
		if opts.Event != "" && s.Reviewed.Event != opts.Event {
			latest = review
		}
		if review.Approved {
			approved = review
		}
	}

	files, err := s.differences(s.Inherited)
	if err != nil {
		return nil, err
	}
	report.All = outputs(files, delta.Label{})
	for _, review := range []change.Review{latest, approved} {
		if review.ID == "" {
			continue
		}
		changed, err := s.differences(review.Work)
		if err != nil {
			return nil, err
		}
		// A request that still stands would hide the very work that it asks about.
		if len(changed) == 0 && !review.Approved {
			continue
		}
		since, err := s.reviewState(review)
		if err != nil {
			return nil, err
		}
		report.Since, files = &since, changed
		break
	}
	if report.Next, err = s.afterShowing(opts.Event); err != nil {
		return nil, err
	}
	report.Patch, err = e.patch(files, outputs(files, delta.Label{}))
	return report, err
}

func (s *subject) afterShowing(event string) ([]string, error) {
	// Without a gate, or with several ways to choose from, status knows what comes next.
	if edge, err := s.edge(event, func(string) string { return "" }); err == nil && s.CurrentStep().Gate == workflow.GateReview {
		if blocker, err := s.gateBlocker([]workflow.Transition{edge}); err != nil {
			return nil, err
		} else if blocker != nil {
			return []string{blocker.Command}, nil
		}
	}
	return []string{s.Command("status")}, nil
}

func (s *subject) reviewState(review change.Review) (ReviewState, error) {
	state := ReviewState{Kind: "request", Event: review.Event, Actor: review.Actor, Time: review.Time, Comment: review.Comment}
	if review.Approved {
		state.Kind = "approval"
	}
	var err error
	state.Lapsed, err = s.lapse(review.Claim)
	return state, err
}

// reviewedContent hashes all that an approval would be bound to.
func (s *subject) reviewedContent() (string, error) {
	work, err := s.work()
	if err != nil {
		return "", err
	}
	entries, err := work.Entries()
	sum := sha256.New()
	fmt.Fprintf(sum, "%s %s", s.Visit.ID, change.Encode(s.FieldHashes()))
	for _, entry := range entries {
		fmt.Fprintf(sum, "%q %o %s\n", string(entry.Path), entry.Mode, entry.New)
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil)), err
}

func (s *subject) requireContent(seen string) error {
	if seen == "" {
		return nil
	}
	if now, err := s.reviewedContent(); err != nil || now == seen {
		return err
	}
	return fault.New("content-changed", "the work has changed since it was shown").
		WithHint("look at it again: %s", s.Command("review show")).WithExit(fault.Refused)
}
