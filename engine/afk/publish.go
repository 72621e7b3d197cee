package afk

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// This is what a job does for a shared remote. Without one, none of it does anything.

// claim takes the lease. The state goes with it, so the push fails if ours is out of date.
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
	offered := j.change.Tip
	err := l.push(j.home, false, func() ([]string, error) {
		if err := j.look(j.home); err != nil {
			return nil, err
		}
		if j.change.Tip != offered {
			return nil, errOutrun
		}
		return []string{gitstate.Refspec(offered, store.Ref(j.change.Key))}, nil
	})
	if errors.Is(err, errLeaseLost) || errors.Is(err, errOutrun) {
		return errOutrun
	} else if err != nil {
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
	return m.shelf.Exclusively(func() error {
		return j.home.Repo().FetchBranches(m.name, j.change.Branch, cmp.Or(j.change.Base, j.change.Branch))
	})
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
	from := j.home
	defer j.leaveWorkspace()
	if j.run.Workspace != "" && j.openWorkspace() == nil {
		from = j.there
	}
	err := j.lease.push(from, true, j.parcel)
	if err == nil {
		j.run.Unpublished = false
	}
	return err
}

// parcel lists the state, and the branch as far as its guards have passed it.
func (j *job) parcel() ([]string, error) {
	if err := j.look(j.home); err != nil {
		return nil, err
	}
	c, repo := j.change, j.home.Repo()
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
	if !passed.Valid() {
		return refspecs, nil
	}
	published, err := j.publishedTip()
	if err != nil {
		return nil, err
	}
	if published != "" {
		if there, err := repo.IsAncestor(passed, published); there || err != nil {
			return refspecs, err
		}
	}
	return append(refspecs, gitstate.Refspec(passed, gitstate.BranchPrefix+c.Branch)), nil
}

// publishedTip is where the remote has the Change's branch, if there is a remote and it has.
func (j *job) publishedTip() (gitstate.ID, error) {
	if j.lease == nil {
		return "", nil
	}
	return j.home.Repo().Resolve(gitstate.TrackingRef(j.lease.remote.name, j.change.Branch))
}

// catchUp brings the workspace up to what others have published.
func (j *job) catchUp(published gitstate.ID) error {
	if published == "" {
		return nil
	}
	repo := j.there.Repo()
	if current, err := j.contains(published); current || err != nil {
		return err
	}
	if err := repo.FastForward(published); err != nil {
		return waiting("branch %s cannot follow the remote's: %w", j.change.LocalBranch, err).
			WithHint("on that branch: git merge %s", published.Short())
	}
	return nil
}

func (j *job) contains(commit gitstate.ID) (bool, error) {
	head, err := j.there.Repo().Resolve("HEAD")
	if err != nil {
		return false, err
	}
	return j.there.Repo().IsAncestor(commit, head)
}

// setAside keeps, on a branch of its own and in the old workspace, the work that
// a successor has done again. The Change's branch then follows the remote's.
func (j *job) setAside(published gitstate.ID) (bool, error) {
	if !j.superseded || published == "" {
		return false, nil
	}
	repo := j.there.Repo()
	if current, err := j.contains(published); current || err != nil {
		return false, err
	}
	head, err := repo.Resolve("HEAD")
	if err != nil {
		return false, err
	}
	behind, err := repo.IsAncestor(head, published)
	if err != nil {
		return false, err
	}
	if dirty, err := repo.Dirty(); behind && !dirty || err != nil {
		return false, err
	}
	branch, err := freeBranch(repo, "afk/"+j.change.Name+"-superseded")
	if err != nil {
		return false, err
	}
	if err := repo.Switch(branch, true, ""); err != nil {
		return false, err
	}
	j.tell(runlog.Running, fmt.Sprintf("another runner went on meanwhile; this clone's earlier work stays on branch %s, in %s", branch, text.Path(j.run.Workspace)))
	return true, repo.UpdateRefs("git tenon afk", gitstate.RefUpdate{Name: gitstate.BranchPrefix + j.change.LocalBranch, Old: head, New: published})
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
