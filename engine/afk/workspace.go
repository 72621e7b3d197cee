package afk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-tenon/engine/brief"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// enterWorkspace opens the workspace that an earlier run left, or makes one.
func (j *job) enterWorkspace() error {
	if j.change.Head == "" {
		return waiting("branch %s has no commits in this clone", j.change.LocalBranch).WithHint("push it from where it is, and fetch it")
	}
	published, err := j.publishedTip()
	if err != nil {
		return err
	}
	reused, err := j.reuseWorkspace(published)
	if err == nil && !reused {
		// git can trip over a worktree that another git is just adding.
		err = j.runner.shelf.Exclusively(j.addWorkspace)
		if err == nil {
			err = j.openWorkspace()
		}
	}
	if err != nil {
		return err
	}
	if err = j.catchUp(published); reused {
		return err
	} else if err == nil {
		err = j.hook(j.ctx, brief.AfterCreate)
	}
	if err != nil {
		return errors.Join(err, j.runner.shelf.Exclusively(j.discardWorkspace))
	}
	for _, notice := range j.there.FurnishWorkspace(j.change) {
		j.run.Log.Printf("%s", notice)
	}
	j.run.Unprepared = false
	return j.run.Save()
}

func (j *job) reuseWorkspace(published gitstate.ID) (bool, error) {
	if j.run.Workspace == "" {
		return false, nil
	}
	if j.run.Unprepared || isAbsent(j.run.Workspace) {
		return false, j.runner.shelf.Exclusively(j.discardWorkspace)
	}
	if err := j.openWorkspace(); err != nil {
		return false, err
	}
	repo := j.there.Repo()
	operation, err := repo.Operation()
	if err != nil {
		return false, err
	}
	if repo.Branch != j.change.LocalBranch && operation.Branch != j.change.LocalBranch {
		j.tell(j.run.State, text.Path(j.run.Workspace)+" has left the Change's branch, and stays as it is")
		return false, nil
	}
	setAside, err := j.setAside(published)
	return !setAside, err
}

// openWorkspace opens the workspace afresh, since an agent may have changed anything in it.
func (j *job) openWorkspace() error {
	j.leaveWorkspace()
	there, err := j.home.In(j.run.Workspace)
	if err == nil {
		j.there = there
		// Without its .git file, a workspace inside the user's checkout would pass for that.
		if repo := there.Repo(); sameFile(repo.WorkTree, j.run.Workspace) && sameFile(repo.CommonDir, j.runner.repo.CommonDir) {
			return nil
		}
	}
	return waiting("%s is no longer a worktree of this repository", text.Path(j.run.Workspace)).
		WithHint("mend it with git worktree repair, or move it away")
}

func (j *job) leaveWorkspace() {
	if j.there != nil {
		j.there.Close()
		j.there = nil
	}
}

// addWorkspace checks the Change's branch out. Where that would move the base, or
// a branch under someone's checkout, the Change goes on on a branch of its own.
func (j *job) addWorkspace() error {
	repo, c := j.home.Repo(), j.change
	trees, err := repo.Worktrees()
	if err != nil {
		return err
	}
	branch, why := c.LocalBranch, ""
	if i := slices.IndexFunc(trees, func(tree gitstate.Worktree) bool { return tree.Branch == branch }); i >= 0 {
		why = "is checked out in " + text.Path(trees[i].Dir)
	} else if c.Base == c.Branch {
		why = "is the base"
	}
	if why != "" {
		if branch, err = freeBranch(repo, "afk/"+c.Name); err != nil {
			return err
		}
	}
	local, err := repo.Resolve(gitstate.BranchPrefix + branch)
	if err != nil {
		return err
	}
	dir, err := j.freeFolder(trees)
	if err != nil {
		return err
	}
	j.run.Workspace, j.run.Unprepared = dir, true
	if err := j.run.Save(); err != nil {
		return err
	}
	if err := repo.AddWorktree(dir, branch, local == "", c.Head); err != nil {
		return waiting("its workspace could not be made: %w", err)
	}
	if why == "" {
		return nil
	}
	if _, err := j.home.Bind(j.id, branch); err != nil {
		return err
	}
	j.tell(j.run.State, fmt.Sprintf("branch %s %s, so the Change goes on on branch %s", c.LocalBranch, why, branch))
	return j.look(j.home)
}

// numbered gives name, then name-2, name-3 and so on.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s-%d", name, n)
}

func freeBranch(repo *gitstate.Repo, name string) (string, error) {
	for n := 1; ; n++ {
		if tips, err := repo.BranchTips(numbered(name, n)); err != nil || len(tips) == 0 {
			return numbered(name, n), err
		}
	}
}

// freeFolder makes an empty folder, which also claims it where several clones share a root.
func (j *job) freeFolder(trees []gitstate.Worktree) (string, error) {
	root, err := j.workspaceRoot()
	if err != nil {
		return "", err
	}
	// A folder that someone has deleted stays taken while a record names it, or one Change would tidy another's away.
	taken, err := j.runner.shelf.Workspaces()
	if err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		dir := filepath.Join(root, numbered(j.change.Name, n))
		if taken[dir] || isRegistered(trees, dir) {
			continue
		}
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func (j *job) workspaceRoot() (string, error) {
	repo := j.runner.repo
	// Not inside .git, where agents refuse to write, nor in a cache, which anyone may empty.
	state := os.Getenv("XDG_STATE_HOME")
	if home, err := os.UserHomeDir(); !filepath.IsAbs(state) && err == nil {
		state = filepath.Join(home, ".local", "state")
	}
	root, err := j.Config.WorkspaceRoot(repo.WorkTree, filepath.Join(state, "tenon", "workspaces", filepath.Base(repo.WorkTree)), os.Getenv)
	if err != nil {
		return "", waiting("%s", describe(err))
	}
	if !filepath.IsAbs(root) {
		return "", waiting("there is no home folder for workspaces").WithHint("set workspace.root in the Brief")
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return "", err
	}
	// A root inside the checkout must not show up in its git status.
	if entries, err := os.ReadDir(root); err == nil && len(entries) == 0 {
		if err := os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*\n"), 0o666); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(root)
}

// discardWorkspace removes a workspace that is gone, or that no agent has had.
func (j *job) discardWorkspace() error {
	j.leaveWorkspace()
	repo, dir := j.home.Repo(), j.run.Workspace
	trees, err := repo.Worktrees()
	if err != nil {
		return err
	}
	if isRegistered(trees, dir) {
		if err := repo.DiscardWorktree(dir); err != nil {
			return err
		}
	}
	_ = os.Remove(dir) // only if it is still the empty folder that claimed the name
	j.run.Workspace, j.run.Unprepared = "", false
	return j.run.Save()
}

func isRegistered(trees []gitstate.Worktree, dir string) bool {
	return slices.ContainsFunc(trees, func(tree gitstate.Worktree) bool { return filepath.Clean(tree.Dir) == dir })
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}
