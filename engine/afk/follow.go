package afk

import (
	"fmt"

	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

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

// setAside keeps, on a branch of its own and in the old workspace, the work that a successor
// has done again or that someone has rebased. The Change's branch then follows the remote's.
func (j *job) setAside(published gitstate.ID) (bool, error) {
	if published == "" {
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
	if !j.superseded {
		if recorded, err := j.recordedIn(published); behind || !recorded || err != nil {
			return false, err
		}
	} else if dirty, err := repo.Dirty(); behind && !dirty || err != nil {
		return false, err
	}
	branch, err := freeBranch(repo, "afk/"+j.change.Name+"-superseded")
	if err != nil {
		return false, err
	}
	if err := repo.Switch(branch, true, ""); err != nil {
		return false, err
	}
	j.tell(runlog.Running, fmt.Sprintf("the remote's branch went on meanwhile; this clone's earlier work stays on branch %s, in %s", branch, text.Path(j.run.Workspace)))
	return true, repo.UpdateRefs("git tenon afk", gitstate.RefUpdate{Name: gitstate.BranchPrefix + j.change.LocalBranch, Old: head, New: published})
}
