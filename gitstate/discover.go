package gitstate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// discover finds the repository's folders and its branch.
func (r *Repo) discover() error {
	if r.discoverPlain() {
		r.moveToTop()
		return nil
	}
	return r.askGit()
}

func (r *Repo) askGit() error {
	common := []string{
		"rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir",
		"--git-path", "objects", "--git-path", "index", "--git-path", "hooks",
		"--show-object-format", "--is-bare-repository",
	}
	head := []string{"--quiet", "--verify", "--symbolic-full-name", "HEAD"}
	want := 9
	out, err := r.git.run(slices.Concat(common, []string{"--show-toplevel", "--show-prefix"}, head)...)
	if says(err, "must be run in a work tree") {
		want = 7
		out, err = r.git.run(slices.Concat(common, head)...)
	}
	unborn := exitedWith(err, 1)
	if says(err, "not a git repository") {
		return ErrNotRepository
	} else if err != nil && !unborn {
		return err
	}
	if unborn {
		name, err := r.git.run("symbolic-ref", "HEAD")
		if err != nil {
			return err
		}
		out = append(out, name...)
	}

	fields := lines(out)
	if len(fields) != want+1 {
		return fmt.Errorf("cannot read git rev-parse's answer %q", out)
	}
	r.GitDir, r.CommonDir, r.objectsDir, r.indexFile, r.HooksDir = fields[0], fields[1], fields[2], fields[3], fields[4]
	r.sha256, r.Bare = fields[5] == "sha256", fields[6] == "true"
	if name, ok := strings.CutPrefix(fields[want], BranchPrefix); ok {
		r.Branch = name
	}
	if want == 9 {
		r.WorkTree, r.Prefix = fields[7], fields[8]
		r.moveToTop()
	}
	return nil
}

// discoverPlain spares a process where there is nothing to discover: at the top of a
// working tree with its own .git, on a branch, with no setting that moves anything.
// That git has read the folder's config shows that it accepts the repository.
func (r *Repo) discoverPlain() bool {
	index := filepath.Join(".git", "index")
	for _, pair := range r.git.env {
		switch name, value, _ := strings.Cut(pair, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG", "GIT_REFERENCE_BACKEND":
			return false
		case "GIT_INDEX_FILE":
			index = value
		}
	}
	top, err := filepath.Abs(r.git.dir)
	if err == nil {
		top, err = filepath.EvalSymlinks(top)
	}
	gitDir := filepath.Join(top, ".git")
	inside := func(name string) string { return filepath.Join(gitDir, name) }
	isFolder := func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.IsDir()
	}
	if err != nil || runtime.GOOS == "windows" || !isFolder(gitDir) || exists(inside("commondir")) ||
		!isFolder(inside("objects")) || !isFolder(inside("refs")) {
		return false
	}
	hooks := inside("hooks")
	if exists(hooks) && !isFolder(hooks) { // some teams link it to a tracked folder
		if hooks, err = filepath.EvalSymlinks(hooks); err != nil {
			return false
		}
	}
	head, _ := os.ReadFile(inside("HEAD")) // what is amiss, git will say
	branch, onBranch := strings.CutPrefix(strings.TrimSuffix(string(head), "\n"), "ref: "+BranchPrefix)
	if !onBranch || !ValidRef(BranchPrefix+branch) {
		return false
	}
	if tip, _ := os.ReadFile(inside(BranchPrefix + branch)); bytes.HasPrefix(tip, []byte("ref:")) {
		return false
	}
	config, err := r.Config()
	if err != nil || config.Lookup("core.repositoryformatversion") != (Setting{"local", "core.repositoryformatversion", "0"}) ||
		config.Get("core.bare") != "false" || slices.ContainsFunc(config, movesFolders) {
		return false
	}
	if !filepath.IsAbs(index) {
		index = filepath.Join(top, index)
	}
	r.GitDir, r.CommonDir, r.WorkTree, r.Branch = gitDir, gitDir, top, branch
	r.objectsDir, r.indexFile, r.HooksDir = inside("objects"), index, hooks
	return true
}

func movesFolders(s Setting) bool {
	return s.Key == "core.worktree" || s.Key == "core.hookspath" || strings.HasPrefix(s.Key, "extensions.")
}

// moveToTop makes later commands run at the top of the working tree, where
// paths mean what our callers mean by them.
func (r *Repo) moveToTop() {
	r.git.dir = r.WorkTree
	r.git.env = slices.Clone(r.git.env)
	for i, pair := range r.git.env {
		switch name, _, _ := strings.Cut(pair, "="); name {
		case "GIT_DIR":
			r.git.env[i] = name + "=" + r.GitDir
		case "GIT_WORK_TREE":
			r.git.env[i] = name + "=" + r.WorkTree
		}
	}
}
