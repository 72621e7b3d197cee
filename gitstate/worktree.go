package gitstate

import (
	"strings"

	"golang.org/x/sync/errgroup"
)

// Unstaged sorts the files that are on disk and not in the index as they are.
type Unstaged struct {
	Modified, Untracked, Ignored []string
}

// Unstaged looks at the working tree below path; "" is all of it. This reads the
// disk, so it is for explaining a verdict, not for reaching one.
func (r *Repo) Unstaged(path string) (Unstaged, error) {
	if r.WorkTree == "" {
		return Unstaged{}, nil
	}
	if path == "" {
		path = "."
	}
	var found Unstaged
	var listings errgroup.Group
	for _, kind := range []struct {
		into  *[]string
		flags string
	}{
		{&found.Modified, "--modified"},
		{&found.Untracked, "--others --exclude-standard"},
		{&found.Ignored, "--others --exclude-standard --ignored"},
	} {
		listings.Go(func() error {
			out, err := r.git.run(append(strings.Fields("ls-files -z "+kind.flags), "--", path)...)
			*kind.into = records(out, "\x00")
			return err
		})
	}
	err := listings.Wait()
	return found, err
}

// Switch checks out a branch, first creating it at start if that is given.
func (r *Repo) Switch(branch string, create bool, start ID) error {
	args := []string{"switch", "--quiet", branch}
	if create {
		args = []string{"switch", "--quiet", "--no-track", "--create", branch}
		if start != "" {
			args = append(args, string(start))
		}
	}
	if _, err := r.git.asUser().run(args...); err != nil {
		return err
	}
	r.Branch = branch
	return nil
}

// AddWorktree checks a branch out in dir, first creating it at start if asked to.
func (r *Repo) AddWorktree(dir, branch string, create bool, start ID) error {
	args := []string{"worktree", "add", "--quiet", "--", dir, branch}
	if create {
		args = []string{"worktree", "add", "--quiet", "--no-track", "-b", branch, "--", dir, string(start)}
	}
	_, err := r.git.asUser().run(args...)
	return err
}
