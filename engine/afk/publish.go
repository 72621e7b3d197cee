package afk

import (
	"cmp"
	"context"
	"errors"

	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// This is what a job does for a shared remote. Without one, none of it does anything.

// claim takes the lease. The state goes with it, so the push fails if ours is out of date.
// So does any work that an earlier run could not publish, since the state speaks of it.
func (j *job) claim() error {
	m := j.runner.remote
	if m == nil {
		return nil
	}
	before := m.sighting(j.id)
	if taken, _, _ := m.taken(j.id); taken {
		return errOutrun
	}
	if err := cmp.Or(j.look(j.home), m.trouble(j.change.Key)); err != nil {
		return waiting("%s", describe(err))
	}
	if !j.change.Queue.Queued && !j.run.Unpublished {
		return errOutrun
	}
	l := &lease{remote: m, e: j.home, id: j.id, period: j.Config.Polling.Lease.Duration(), tip: before.tip}
	offered, from := j.change.Tip, j.home
	if j.run.Unpublished {
		defer j.leaveWorkspace()
		from = j.pushingFrom()
	}
	err := l.push(from, false, func(bool) ([]string, error) {
		if err := j.look(j.home); err != nil {
			return nil, err
		}
		if j.change.Tip != offered {
			return nil, errOutrun
		}
		if j.run.Unpublished {
			return j.parcel(true)
		}
		return []string{gitstate.Refspec(offered, store.Ref(j.change.Key))}, nil
	})
	switch {
	case errors.Is(err, errLeaseLost), errors.Is(err, errOutrun):
		return errOutrun
	case err != nil && j.run.Unpublished:
		return waiting("not published: %s", describe(err))
	case err != nil:
		return waiting("it could not be claimed: %s", describe(err))
	}
	j.lease, j.superseded = l, j.run.Holder != "" && j.run.Holder != before.Holder
	l.keep(j.stop)
	if before.tip != "" && !before.Released && before.Holder != j.run.Holder {
		j.tell(runlog.Running, "took over the expired lease of "+before.Holder)
	}
	j.run.Holder, j.run.Unpublished = m.runner, true
	if err := j.run.Save(); err != nil {
		return err
	}
	return j.fetchBranches()
}

func (j *job) fetchBranches() error {
	return j.runner.shelf.Exclusively(func() error {
		return j.home.Repo().FetchBranches(j.runner.remote.name, j.change.Branch, cmp.Or(j.change.Base, j.change.Branch))
	})
}

// pushingFrom opens the workspace, if there is one, for the user's hooks to run in.
func (j *job) pushingFrom() *engine.Engine {
	if j.run.Workspace != "" && j.openWorkspace() == nil {
		return j.there
	}
	return j.home
}

func (j *job) publish() error {
	if j.lease == nil {
		return nil
	}
	err := j.lease.push(j.there, false, j.parcel)
	if errors.Is(err, errLeaseLost) {
		j.stop(err)
	} else if err != nil {
		return waiting("not published: %s", describe(err))
	}
	return err
}

// release publishes what is left, and frees the Change for any runner.
func (j *job) release() error {
	if j.lease == nil {
		return nil
	}
	j.lease.stopRenewing()
	j.lease.e = j.home
	defer j.leaveWorkspace()
	err := j.lease.push(j.pushingFrom(), true, j.parcel)
	if err == nil {
		j.run.Unpublished = false
	}
	return err
}

// parcel lists the state, and the branch as far as its guards have passed it.
// With stale, it first asks where the remote's branch is.
func (j *job) parcel(stale bool) ([]string, error) {
	if stale {
		if err := j.fetchBranches(); err != nil {
			return nil, err
		}
	}
	if err := j.look(j.home); err != nil {
		return nil, err
	}
	c := j.change
	refspecs := []string{gitstate.Refspec(c.Tip, store.Ref(c.Key))}
	passed := gitstate.ID(c.Final.Tip)
	switch {
	case c.Status == change.Terminated, c.Base == c.Branch:
		return refspecs, nil
	case !c.IsActive():
		passed = c.Head // with the commit that archives its documents
	case len(c.Visit.Requests) > 0:
		passed = gitstate.ID(c.Visit.Requests[len(c.Visit.Requests)-1].Work.Tip)
	}
	tip, err := j.toPublish(passed)
	if tip == "" || err != nil {
		return refspecs, err
	}
	return append(refspecs, gitstate.Refspec(tip, gitstate.BranchPrefix+c.Branch)), nil
}

// toPublish returns the commit that gives the remote the passed work, or "" if it needs none.
func (j *job) toPublish(passed gitstate.ID) (gitstate.ID, error) {
	repo := j.home.Repo()
	if have, err := j.home.HasCommit(passed); !have || err != nil {
		return "", err
	}
	published, err := j.publishedTip()
	if published == "" || err != nil {
		return passed, err
	}
	if there, err := repo.IsAncestor(passed, published); there || err != nil {
		return "", err
	}
	if ahead, err := repo.IsAncestor(published, passed); ahead || err != nil {
		return passed, err
	}
	// The two have parted: someone has rebased the remote's branch, or pushed to it meanwhile.
	if recorded, err := j.recordedIn(published); recorded || err != nil {
		return "", err
	}
	if merged, err := repo.IsAncestor(published, j.change.Head); merged || err != nil {
		return j.change.Head, err
	}
	return "", waiting("the remote's branch %s has commits that this clone's lacks", j.change.Branch).
		WithHint("on branch %s here: git merge %s", j.change.LocalBranch, published.Short())
}

// recordedIn reports whether a commit contains the work that the Change's state last recorded.
func (j *job) recordedIn(commit gitstate.ID) (bool, error) {
	recorded := gitstate.ID(j.change.Seen.Tip)
	if have, err := j.home.HasCommit(recorded); !have || err != nil {
		return false, err
	}
	return j.home.Repo().IsAncestor(recorded, commit)
}

// publishedTip is where the remote has the Change's branch, if there is a remote and it has.
func (j *job) publishedTip() (gitstate.ID, error) {
	if j.runner.remote == nil {
		return "", nil
	}
	return j.home.Repo().Resolve(gitstate.TrackingRef(j.runner.remote.name, j.change.Branch))
}

// fetch brings in the remote's news, and lists the Changes that this clone still has to publish.
func (r *runner) fetch(ctx context.Context) (unpublished []string, err error) {
	m := r.remote
	if m == nil {
		return nil, nil
	}
	e, err := r.open(ctx, engine.Options{})
	if err != nil {
		return nil, err
	}
	defer e.Close()
	if err := m.fetch(e); err != nil {
		return nil, err
	}
	ids, err := r.shelf.IDs()
	for _, id := range ids {
		record, err := r.shelf.Read(id)
		if err == nil && record.Unpublished && m.superseded(id) {
			// Its successor may in turn stop before it has anything to show.
			record.Unpublished, err = e.EndedOnlyHere(m.tracking, id)
		}
		if err != nil {
			return nil, err
		} else if record.Unpublished {
			unpublished = append(unpublished, id)
		}
	}
	return unpublished, cmp.Or(err, e.SendNotes(m.name, m.tracking))
}
