package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// place is where a new Change will live.
type place struct {
	branch string
	// base is the base branch, or "" if floor has the revision that stands in for one.
	base, trunk string
	floor       []gitstate.ID
	// tip is where the branch stands, or will once it is created.
	tip      gitstate.ID
	create   bool
	worktree string
}

func (e *Engine) choosePlace(opts StartOptions) (place, error) {
	p := place{branch: cmp.Or(opts.Branch, e.repo.Branch)}
	if opts.Worktree != "" {
		p.branch = cmp.Or(opts.Branch, opts.Name)
		var err error
		if p.worktree, err = filepath.Abs(opts.Worktree); err != nil {
			return p, err
		}
		if err := requireVacant(p.worktree); err != nil {
			return p, err
		}
	}
	if p.branch == "" {
		return p, fault.New("detached-head", "HEAD is detached, and a Change needs a branch").WithHint("git switch to one, or add --branch <name>")
	}
	if err := validateBranch(p.branch); err != nil {
		return p, err
	}
	if err := e.chooseBase(&p, opts.Base); err != nil {
		return p, err
	}

	head, err := e.repo.Resolve("HEAD")
	if err != nil {
		return p, err
	}
	if p.branch == e.repo.Branch {
		p.tip = head
		return p, nil
	}
	existing, err := e.repo.BranchTips(p.branch)
	if err != nil || len(existing) > 0 {
		p.tip = cmp.Or(existing...)
		return p, err
	}
	// A new branch starts from its base, unless the commits at hand are wanted or
	// would be left on no branch.
	p.create, p.tip = true, head
	if opts.Base == "" && (opts.Adopt || e.repo.Branch == "") {
		return p, nil
	}
	start, err := e.repo.Resolve(cmp.Or(opts.Base, gitstate.BranchPrefix+p.base))
	if err == nil && start == "" {
		existing, err = e.repo.BranchTips(p.base)
		start = cmp.Or(existing...)
	}
	if p.tip = cmp.Or(start, head); p.tip == "" && p.worktree != "" {
		return p, fault.New("no-commits", "a worktree needs a commit to start from").WithHint("make the first commit, or leave --worktree out")
	}
	return p, err
}

// requireVacant comes before git's own check, which leaves the new branch behind.
func requireVacant(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	return fault.New("worktree-taken", "%s is in the way of the new worktree", text.Path(dir)).WithHint("give --worktree a new or empty folder")
}

func validateBranch(branch string) error {
	if !utf8.ValidString(branch) {
		return fault.New("invalid-name", "the branch name %q is not valid UTF-8", branch).WithHint("rename it with git branch -m, or give --branch another name")
	}
	if gitstate.ValidRef(gitstate.BranchPrefix+branch) && branch != "HEAD" {
		return nil
	}
	return fault.New("invalid-name", "%q is not a valid branch name", branch).WithHint("see git help check-ref-format")
}

func (e *Engine) chooseBase(p *place, wanted string) error {
	trunk, err := e.repo.DefaultBranch()
	if err != nil {
		return err
	}
	if wanted == "" {
		// With no default branch to be found, the current one is all there is to go by.
		p.base = cmp.Or(trunk, e.repo.Branch, p.branch)
		return nil
	}
	if p.base, err = e.repo.BranchNamed(wanted); err != nil {
		return err
	}
	if p.base == "" {
		commit, err := e.repo.Resolve(wanted)
		if err != nil {
			return err
		}
		if commit == "" {
			return fault.New("unknown-base", "the base %q is no branch or commit here", wanted).WithHint("git branch --all lists the branches")
		}
		p.floor = []gitstate.ID{commit}
	}
	if trunk != p.base && trunk != p.branch {
		p.trunk = trunk
	}
	return nil
}

// occupy creates and checks out the place's branch, as far as that is needed.
func (e *Engine) occupy(p place) (err error) {
	switch {
	case p.worktree != "":
		err = e.repo.AddWorktree(p.worktree, p.branch, p.create, p.tip)
	case p.branch != e.repo.Branch:
		err = e.repo.Switch(p.branch, p.create, p.tip)
	}
	if err == nil {
		return nil
	}
	explained := Explain(err)
	if explained.Hint != "" && explained.Code != codeGitFailed { // it knows a better way on
		return err
	}
	return explained.WithHint("no Change was started; mend that and run it again, or give another --branch")
}
