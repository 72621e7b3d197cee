package gitstate

import "strings"

// Worktree is one of the repository's working trees.
type Worktree struct {
	Dir string
	// Branch is empty where HEAD is detached.
	Branch string
}

// Worktrees lists the working trees that git knows, also those whose folder is gone.
func (r *Repo) Worktrees() ([]Worktree, error) {
	out, err := r.git.run("worktree", "list", "--porcelain", "-z")
	var trees []Worktree
	for _, field := range records(out, "\x00") {
		if dir, ok := strings.CutPrefix(field, "worktree "); ok {
			trees = append(trees, Worktree{Dir: dir})
		} else if branch, ok := strings.CutPrefix(field, "branch "+BranchPrefix); ok {
			trees[len(trees)-1].Branch = branch
		}
	}
	return trees, err
}

// RemoveWorktree deletes a working tree, which git refuses if it has changes or is locked.
func (r *Repo) RemoveWorktree(dir string) error {
	_, err := r.git.run("worktree", "remove", "--", dir)
	return err
}

// DiscardWorktree deletes a working tree whatever it holds.
func (r *Repo) DiscardWorktree(dir string) error {
	_, err := r.git.run("worktree", "remove", "--force", "--force", "--", dir)
	return err
}

// Dirty reports whether the working tree has anything uncommitted that is not ignored.
func (r *Repo) Dirty() (bool, error) {
	out, err := r.git.run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return len(out) > 0, err
}

// StageAll stages everything that is not ignored.
func (r *Repo) StageAll() error {
	_, err := r.git.asUser().run("add", "--all")
	return err
}

// CommitStaged makes a commit as the user would, hooks and signature included.
// env adds to what the hooks see.
func (r *Repo) CommitStaged(message string, env ...string) error {
	_, err := r.git.asUser().with(env...).input([]byte(message)).run("commit", "--quiet", "--cleanup=whitespace", "--file=-")
	return err
}

// FastForward moves the checked-out branch and its files forward to a commit.
func (r *Repo) FastForward(to ID) error {
	_, err := r.git.asUser().run("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", string(to))
	return err
}
