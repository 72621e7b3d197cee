package engine

import (
	"bytes"
	"cmp"
	"fmt"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/openspec"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Relabelled reports a Change's new name or branch.
type Relabelled struct {
	Summary
	// Was is the name or the branch that it had.
	Was     string   `json:"was"`
	Notices []string `json:"notices"`
}

// Rename gives a Change another name. Its id and its ref stay.
func (e *Engine) Rename(name, to string) (*Relabelled, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(change.ValidateName(to), checkOpenSpecRename(c, to)); err != nil {
		return nil, err
	}
	done := &Relabelled{Was: c.Name}
	if c, err = e.relabel(c, &change.Rename{Name: to}, func(c *store.Change) bool { return c.Name == to }); err != nil {
		return nil, err
	}
	told := notices(renameNotices(c, done.Was))
	told.add(e.renameOpenSpec(c, done.Was))
	done.Notices = orEmpty(told)
	done.Summary, err = e.summary(c)
	return done, err
}

// renameNotices says what follows a Change's name, and has not moved with it.
func renameNotices(c *store.Change, was string) (told []string) {
	if c.Name == was {
		return nil
	}
	plan := c.Plan.Encode()
	if c.Plan.Spec == workflow.SpecOpenSpec { // that folder does move
		plan = bytes.ReplaceAll(plan, []byte(openspec.Folder("{change}/")), nil)
	}
	if bytes.Contains(plan, []byte("{change}")) {
		told = append(told, fmt.Sprintf("{change} in its Workflow now means %s: files named after %s need a git mv, which voids their approvals", c.Name, was))
	}
	return told
}

// Bind moves an active Change to a branch, by default the current one.
func (e *Engine) Bind(name, branch string) (*Relabelled, error) {
	c, err := e.findActive(name)
	if err != nil {
		return nil, err
	}
	if branch = cmp.Or(branch, e.repo.Branch); branch == "" {
		return nil, fault.New("detached-head", "HEAD is detached").WithHint("name the branch: git tenon task bind %s <branch>", text.Shell(c.Name))
	}
	if !store.IsBranch(branch) {
		return nil, fault.New("invalid-branch", "%q is not a valid name for a branch", branch).WithHint("git branch lists them")
	}
	if tips, err := e.repo.BranchTips(branch); err != nil {
		return nil, err
	} else if len(tips) == 0 && branch != e.repo.Branch {
		return nil, fault.New("unknown-branch", "there is no branch %s", branch).WithHint("make it first: git branch %s", text.Shell(branch))
	}
	done := &Relabelled{Was: c.Branch, Notices: []string{}}
	if c, err = e.relabel(c, &change.Bind{Branch: branch}, func(c *store.Change) bool { return c.Branch == branch }); err != nil {
		return nil, err
	}
	done.Summary, err = e.summary(c)
	return done, cmp.Or(err, e.store.Rebind(c))
}

func (e *Engine) relabel(c *store.Change, payload change.Payload, already func(*store.Change) bool) (*store.Change, error) {
	return e.update(c, func(tx *store.Tx, c *store.Change) error {
		if already(c) {
			return nil
		}
		was := c.Clone()
		if err := tx.Append(c, payload); err != nil {
			return err
		}
		return e.requireRoom(was, c.State)
	})
}
