package engine

import (
	"errors"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// FirstNames has, in lower case, the name that each Change started with, ended ones included.
func (e *Engine) FirstNames() (map[string]bool, error) {
	rows, err := e.store.Rows()
	names := map[string]bool{}
	for _, row := range rows {
		names[strings.ToLower(strings.TrimSuffix(row.Key, "-"+row.ID))] = true
	}
	return names, err
}

var errDrafted = errors.New("the Change is only drafted")

// StartForIssue starts and queues a Change for a tracker's issue, unless one ever
// started with that name. It touches no checkout. With draft it moves no ref either,
// so that a remote can decide whose Change counts.
func (e *Engine) StartForIssue(issue string, opts StartOptions, draft bool) (c *store.Change, err error) {
	init := &change.Init{ID: change.NewID(), Name: opts.Name, Title: opts.Title}
	plan, err := e.unattendedPlan(opts)
	if err != nil {
		return nil, err
	}
	place, err := e.choosePlace(opts)
	if err != nil {
		return nil, err
	}
	beginJournal, err := e.prepareJournal(plan, opts)
	if err != nil {
		return nil, err
	}
	init.Branch, init.Base, init.Trunk = place.branch, place.base, place.trunk
	work, err := e.snapshotAtStart(place)
	if err != nil {
		return nil, err
	}
	err = e.store.Update(func(tx *store.Tx) (err error) {
		if names, err := e.FirstNames(); err != nil || names[opts.Name] {
			return err
		}
		if err := e.requireFree(opts.Name, place.branch); err != nil {
			return err
		}
		if init.Work, err = tx.Mark(work); err != nil {
			return err
		}
		init.Inherited = init.Work
		if c, err = tx.Start(plan, init); err != nil {
			return err
		}
		if err := beginJournal(tx, c); err != nil {
			return err
		}
		if err := tx.Append(c, &change.Enqueue{Issue: issue}); err != nil || !draft {
			return err
		}
		return errDrafted
	})
	if err != nil && !errors.Is(err, errDrafted) {
		return nil, err
	}
	return c, nil
}

// unattendedPlan is choosePlan among the Tracks that allow unattended work.
func (e *Engine) unattendedPlan(opts StartOptions) (*workflow.Plan, error) {
	if opts.Workflow == "" {
		opts.Workflow = workflow.Default
	}
	found, err := e.Library().Find(opts.Workflow)
	if err != nil {
		return nil, err
	}
	eligible := *found
	eligible.Tracks = slices.DeleteFunc(slices.Clone(found.Tracks), func(track workflow.Track) bool {
		return !track.Plan.Automation.Eligible || opts.Track != "" && track.ID != opts.Track
	})
	if len(eligible.Tracks) == 0 {
		return nil, fault.New(change.CodeNotEligible, "Workflow %s has no such Track with automation.eligible", found.Name).
			WithHint("set tracker.workflow and tracker.track in the Brief; git tenon tracks list shows the choices").WithExit(fault.Refused)
	}
	id := eligible.Tracks[0].ID
	if candidates := workflow.Choose(opts.Title, []*workflow.Workflow{&eligible}).Candidates; len(candidates) > 0 {
		id = candidates[0].Track
	}
	track, err := found.Track(id)
	if err != nil {
		return nil, err
	}
	return track.Plan, nil
}

// FurnishWorkspace does in a new workspace what init does in a new worktree: the
// catalog's setup and, for a Change that was started with no checkout, its first files.
func (e *Engine) FurnishWorkspace(a *Assignment) []string {
	var told notices
	told.add(e.setUpWorktree(a.Change))
	if a.Queue.Issue != "" && a.Visit.Number == 1 {
		told = append(told, e.afterStart(a.Change, "")...)
	}
	return told
}
