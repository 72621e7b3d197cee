package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/brief"
	"git-tenon/engine/guard"
	"git-tenon/engine/jira"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// Assignment is a Change as a runner needs to know it.
type Assignment struct {
	*store.Change
	// LocalBranch is its branch's name in this clone, and Head the commit at which
	// that stands, which is empty if the work is not here.
	LocalBranch string
	Head        gitstate.ID
	// Awaited is what keeps it from being ready, and Approved the way out that a person has opened.
	Awaited  *Blocker
	Approved string
	// Unfetched says that an approval is of commits that this clone lacks, so that it may only seem to have lapsed.
	Unfetched bool
}

// Assignment looks at a Change for a runner.
func (e *Engine) Assignment(name string) (*Assignment, error) {
	s, err := e.examineNamed(name)
	if err != nil {
		return nil, err
	}
	a := &Assignment{Change: s.Change, LocalBranch: s.branch}
	if !s.gone {
		a.Head = s.source.Tip
	}
	if !s.IsActive() {
		return a, nil
	}
	if a.Awaited, err = s.awaited(); err != nil {
		return nil, err
	}
	if a.Approved, err = s.approvedEvent(); err != nil || a.Approved != "" || len(s.Visit.Approvals) == 0 {
		return a, err
	}
	have, err := e.hasCommit(s.Seen.Tip)
	a.Unfetched = !have
	return a, err
}

// PromptVars gives a Brief's variables for the open visit. It starts no command.
func (e *Engine) PromptVars(name string) (brief.Vars, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return brief.Vars{}, err
	}
	s.passive = true
	step := s.CurrentStep()
	vars := brief.Vars{
		Change: brief.Change{ID: s.ID, Name: s.Name, Workflow: s.Workflow, Track: s.Track, Branch: s.branch},
		Step:   brief.Step{ID: step.ID, Label: step.Label, Prompt: step.Prompt},
		Issue: brief.Issue{
			ID: s.ID, Identifier: cmp.Or(s.Queue.Issue, s.Name), Title: cmp.Or(s.Title, s.Name), Description: s.Fields["description"],
			State: step.ID, BranchName: s.branch, CreatedAt: s.Started.Time, UpdatedAt: s.Visit.Entered,
		},
	}
	previous, err := s.previous()
	if err != nil {
		return vars, err
	}
	// Without this, an agent whose work was sent back would not know why.
	if review := s.Reviewed; review.Approved && review.Comment != "" && review.Event == previous.Event && len(previous.Approvers) > 0 {
		vars.Step.Prompt = strings.TrimSpace(fmt.Sprintf("%s\n\nThe reviewer of %s chose %s, and wrote: %s", step.Prompt, previous.Step, review.Event, review.Comment))
	}
	for _, key := range slices.Sorted(maps.Keys(s.Dependencies)) {
		link := brief.Link{Identifier: s.Dependencies[key]}
		if other, err := e.store.Load(key); err != nil {
			return vars, err
		} else if other != nil {
			link = brief.Link{ID: other.ID, Identifier: other.Name, State: string(other.Status)}
		}
		vars.Issue.BlockedBy = append(vars.Issue.BlockedBy, link)
	}
	inputs, err := s.inputs()
	if err != nil {
		return vars, err
	}
	for _, input := range inputs {
		content, err := e.repo.Blob(input.blob)
		if err != nil {
			return vars, err
		}
		vars.Inputs = append(vars.Inputs, brief.Input{Path: input.Path, Content: string(content)})
	}
	verdict, err := s.verdict(s.conditions(s.Plan.Forward(step)...))
	vars.Blockers = ForAgent(verdict.Blockers)
	return vars, err
}

// ForAgent leaves out the blockers that are the runner's or a person's to remove.
func ForAgent(blockers []Blocker) []brief.Blocker {
	var kept []brief.Blocker
	for _, blocker := range blockers {
		if !slices.Contains([]string{CodeReviewGate, "unread-input", guard.NotAFKQueued}, blocker.Code) {
			kept = append(kept, brief.Blocker{Message: blocker.Message, Hint: blocker.Hint})
		}
	}
	return kept
}

// Merged reports whether a Change's base branch has the commit.
func (e *Engine) Merged(a *Assignment, commit gitstate.ID) (bool, error) {
	bases, err := e.baseTips(a.LocalBranch, a.Base == a.Branch, a.Base, a.Trunk)
	if err != nil {
		return false, err
	}
	for _, base := range bases {
		if merged, err := e.repo.IsAncestor(commit, base); merged || err != nil {
			return merged, err
		}
	}
	return false, nil
}

// HasCommit reports whether this clone has a commit that a Change's state names.
func (e *Engine) HasCommit(id gitstate.ID) (bool, error) { return e.hasCommit(string(id)) }

// In returns an Engine for another working tree of the repository.
func (e *Engine) In(dir string) (*Engine, error) { return e.inWorktree(dir) }

// Jira returns a client for the site that the user has configured.
func (e *Engine) Jira() (*jira.Client, error) { return openJira() }
