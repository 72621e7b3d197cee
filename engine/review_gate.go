package engine

import (
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// CodeReviewGate is the code of the blocker that only a person's approval removes.
const CodeReviewGate = "review-gate"

// approvals returns those for an edge that still stand, and why the last of the
// others no longer does.
func (s *subject) approvals(edge workflow.Transition) (standing []change.Review, lapsed string, err error) {
	for _, approval := range s.Visit.Approvals {
		if approval.Event != edge.Event {
			continue
		}
		why, err := s.lapse(approval.Claim)
		if err != nil {
			return nil, "", err
		}
		if why != "" {
			lapsed = "the approval by " + approval.Actor + " no longer holds: " + why
			continue
		}
		if why, err = s.objectToApproval(approval); err != nil {
			return nil, "", err
		} else if why != "" {
			lapsed = "the approval by " + approval.Actor + " does not count: " + why
			continue
		}
		standing = append(standing, approval)
	}
	return standing, lapsed, nil
}

// objectToApproval says why verify would not count an approval, so that nobody
// has to wait for CI to learn it.
func (s *subject) objectToApproval(approval change.Review) (string, error) {
	rules, why, err := s.judgeApprover(approval.Actor)
	if err != nil || why != "" || rules.keys == nil {
		return why, err
	}
	history, err := s.e.store.History(s.Key, s.Tip)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(history, func(logged store.Logged) bool { return logged.ID == approval.ID })
	if i < 0 {
		return "no event records it", nil
	}
	return rules.objectToSignature(s.e.repo, history[i].Commit.ID, approval.Actor)
}

// requireApprover refuses an approval that would not count.
func (e *Engine) requireApprover(opts ReviewOptions, signs bool) error {
	s, _, err := e.reviewedEdge(opts, "acknowledge")
	if err != nil {
		return err
	}
	person, err := e.repo.Identity()
	if err != nil {
		return err
	}
	actor := person.String()
	switch rules, why, err := s.judgeApprover(actor); {
	case err != nil:
		return err
	case why != "":
		return fault.New("not-an-approver", "%s may not approve %s: %s", actor, s.Name, why).
			WithHint("ask someone who may: %s", s.Command("review request")).WithExit(fault.Blocked)
	case rules.keys != nil && !signs:
		return fault.New("signature-required", "the policy counts only signed approvals, and git is not set up to sign").
			WithHint("for an SSH key: git config gpg.format ssh && git config user.signingkey ~/.ssh/id_ed25519.pub").WithExit(fault.Blocked)
	}
	return nil
}

func (s *subject) judgeApprover(actor string) (_ *rules, objection string, err error) {
	rules, err := s.e.baseRules(s.branch)
	if err != nil {
		return nil, "", err
	}
	var own []gitstate.Commit
	if rules.Approvals.ExcludesAuthors() {
		work, err := s.work()
		if err != nil {
			return nil, "", err
		}
		labelled, err := s.commits()
		if err != nil {
			return nil, "", err
		}
		for i, commit := range work.Commits {
			if labelled[i].Visit != 0 {
				own = append(own, commit)
			}
		}
	}
	return rules, rules.objectToApprover(actor, own), nil
}

// ownSnapshot records the work without taking any hash from the author's
// records, as a reviewer may be about to sign it.
func (s *subject) ownSnapshot() (*delta.Snapshot, error) {
	work, entry, err := s.workAndEntry()
	if err != nil {
		return nil, err
	}
	unhashed := *entry
	unhashed.Entries = slices.Clone(entry.Entries)
	for i := range unhashed.Entries {
		unhashed.Entries[i].Base, unhashed.Entries[i].New = "", "" // so that none is taken to be unchanged
	}
	return work.Snapshot(&unhashed, s.label())
}

// lapse says what has changed since a request or an approval, or "" if nothing has.
func (s *subject) lapse(claim change.Claim) (string, error) {
	files, err := s.differences(claim.Work)
	return s.lapseBy(files, claim), err
}

// lapseBy is lapse for a caller that has the files which differ.
func (s *subject) lapseBy(files []delta.File, claim change.Claim) string {
	if len(files) > 0 {
		return text.Paths(delta.Paths(files)) + " changed since"
	}
	if fields := changedFields(claim.Fields, s.FieldHashes()); len(fields) > 0 {
		return "field " + text.List(fields, 5) + " changed since"
	}
	return ""
}

func changedFields(then, now map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(then)), slices.Collect(maps.Keys(now)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return then[name] == now[name] })
}

// gateBlocker is nil once any of the edges is approved.
func (s *subject) gateBlocker(edges []workflow.Transition) (*Blocker, error) {
	blocker := guard.Block(CodeReviewGate, "review gate: a person must approve step %s", s.Step)
	for _, edge := range edges {
		standing, lapsed, err := s.approvals(edge)
		if err != nil || len(standing) > 0 {
			return nil, err
		}
		if lapsed != "" {
			blocker = guard.Block(CodeReviewGate, "review gate: %s", lapsed)
		}
	}
	return blocker.WithCommand(s.reviewCommand("acknowledge", edges[0].Event)), nil
}

// isOnlyWayForward reports whether commands assume the event when given none.
func (s *subject) isOnlyWayForward(event string) bool {
	forward := s.Plan.Forward(s.CurrentStep())
	return len(forward) == 1 && forward[0].Event == event
}

// reviewCommand names the event unless it is the one that the command assumes.
func (s *subject) reviewCommand(verb, event string) string {
	command := s.Command("review " + verb)
	if s.isOnlyWayForward(event) {
		return command
	}
	return command + " --event " + text.Shell(event)
}

// exitCommand is the shortest command that takes an edge.
func (s *subject) exitCommand(edge workflow.Transition) string {
	switch {
	case edge.To == "":
		return s.Command("task finish")
	case s.isOnlyWayForward(edge.Event):
		return s.Command("advance")
	default:
		return s.Command("transition", edge.Event)
	}
}
