package engine

import (
	"cmp"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// find loads the named Change or, without a name, the current branch's.
func (e *Engine) find(name string) (*store.Change, error) {
	if name != "" {
		return e.store.Find(name)
	}
	branch := e.repo.Branch
	if branch == "" {
		operation, err := e.repo.Operation()
		if err != nil {
			return nil, err
		}
		if branch = operation.Branch; branch == "" {
			return nil, fault.New("no-change", "HEAD is detached, so no branch says which Change is meant").
				WithHint("git switch <branch>, or name a Change; git tenon list shows them")
		}
	}
	c, err := e.store.Current(branch)
	if c == nil && err == nil {
		return nil, fault.New("no-change", "branch %s has no Change", branch).
			WithHint("start one with git tenon init <change>, or see the others with git tenon list")
	}
	return c, err
}

// findActive is find for what only an active Change can do.
func (e *Engine) findActive(name string) (*store.Change, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	return c, c.RequireActive()
}

// tipOf returns the commit at which a Change's branch stands, or "" if the
// branch is unborn or gone.
func (e *Engine) tipOf(c *store.Change, branch string) (gitstate.ID, error) {
	if branch == e.repo.Branch {
		return e.repo.Resolve("HEAD")
	}
	tips, err := e.repo.BranchTips(branch)
	if tips = slices.Compact(tips); err != nil || len(tips) < 2 {
		return cmp.Or(tips...), err
	}
	// A reviewer's local branch may be older than what the author last recorded.
	// It is not, if it has ever held that commit.
	seen := gitstate.ID(c.Seen.Tip)
	reflog, err := e.repo.Reflog(branch)
	if err != nil || slices.ContainsFunc(reflog, func(entry gitstate.ReflogEntry) bool { return entry.ID == seen }) {
		return tips[0], err
	}
	if have, err := e.hasCommit(c.Seen.Tip); !have {
		return tips[0], err
	}
	for _, tip := range tips {
		if holds, err := e.repo.IsAncestor(seen, tip); holds || err != nil {
			return tip, err
		}
	}
	return tips[0], nil
}

func (e *Engine) hasCommit(stored string) (bool, error) {
	found, err := e.repo.Describe(store.IDs(stored)...)
	return len(found) > 0, err
}

// requireCalm refuses to move a Change while git is in the middle of moving its branch.
func (e *Engine) requireCalm(branch string) error {
	if e.repo.Bare || e.repo.Branch != "" && e.repo.Branch != branch {
		return nil
	}
	operation, err := e.repo.Operation()
	switch {
	case err != nil:
		return err
	case operation.Name == "bisect":
		return fault.New("operation-in-progress", "a git bisect is in progress").WithHint("end it first: git bisect reset").WithExit(fault.Refused)
	case operation.Name != "":
		return fault.New("operation-in-progress", "a git %s is in progress", operation.Name).
			WithHint("end it first: git %[1]s --continue, or git %[1]s --abort", operation.Name).WithExit(fault.Refused)
	case e.repo.Branch == "":
		return fault.New("detached-head", "HEAD is detached").WithHint("git switch %s", text.Shell(branch)).WithExit(fault.Refused)
	}
	return nil
}
