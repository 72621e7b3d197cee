package engine

import (
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// judgeGate looks for an approval that counts. It goes by those that the visit
// had, not by those that the exit names.
func (r *revisit) judgeGate(edge workflow.Transition) error {
	rules := r.a.v.rules
	why, approved := "nobody approved it", false
	for _, approval := range r.Visit.Approvals {
		if approval.Event != edge.Event {
			continue
		}
		objection, err := r.objectTo(approval)
		if err != nil {
			return err
		}
		if objection != "" {
			why = "the approval by " + approval.Actor + " does not count: " + objection
			continue
		}
		seen, err := r.a.snapshot(approval.Work)
		if err != nil {
			return err
		}
		r.a.trail.Approve(seen)
		if approved = true; rules.keys == nil {
			r.hold(project.Approval, Recorded, "approved by "+approval.Actor)
		} else {
			r.hold(project.Approval, Verified, "approved and signed by "+approval.Actor)
		}
	}
	// A later approval of this step is of all the work, this visit's included.
	if approved || r.redone {
		return nil
	}
	blocker := guard.Block(CodeReviewGate, "review gate of step %s: %s", r.Step, why)
	switch {
	case r.exit == nil:
		blocker.WithHint("a person who may approve runs: %s --sync", r.a.command("review acknowledge"))
	case r.a.Visit.ID == r.Visit.ID || r.a.Visit.Number == r.Visit.Number+1:
		blocker.WithHint("take the exit back with %s, and have it approved", r.a.command("undo"))
	default:
		blocker.WithHint("send the Change back through step %s, or %s", r.Step, r.a.startAgain())
	}
	r.a.block(r.Step, blocker)
	return nil
}

// objectTo says why an approval does not count, or is "".
func (r *revisit) objectTo(approval change.Review) (string, error) {
	var event store.Folded
	for _, folded := range r.a.history {
		if revoke, ok := folded.Payload.(*change.Revoke); ok && slices.Contains(revoke.Reviews, approval.ID) {
			return folded.Actor + " revoked it", nil
		}
		if folded.ID == approval.ID {
			event = folded
		}
	}
	if _, isApproval := event.Payload.(*change.Approve); !isApproval {
		return "no event records it", nil
	}
	seen, err := r.a.snapshot(approval.Work)
	if err != nil {
		return "", err
	}
	work, _ := r.work() // it is given
	changed, err := work.Differences(seen)
	if why := r.lapseBy(changed, approval.Claim); why != "" || err != nil {
		return why, err
	}
	rules := r.a.v.rules
	if why := rules.objectToApprover(approval.Actor, r.authored()); why != "" || rules.keys == nil {
		return why, nil
	}
	return rules.objectToSignature(r.e.repo, event.Commit.ID, approval.Actor)
}

// authored lists the commits whose authors wrote what the visit left. Where none
// can be told any more, every commit of the range is suspect.
func (r *revisit) authored() []gitstate.Commit {
	a := r.a
	work, _ := r.work() // it is given
	commits := slices.Clone(work.Commits)
	for _, commit := range a.v.real.Commits {
		if recorded, ours := a.commits[commit.ID]; r.gone && (len(a.commits) == 0 || ours && recorded.Visit <= r.Visit.Number) {
			commits = append(commits, commit)
		}
	}
	return slices.DeleteFunc(commits, func(commit gitstate.Commit) bool {
		_, ours := a.commits[commit.ID]
		return !ours && a.v.taken[commit.ID]
	})
}
