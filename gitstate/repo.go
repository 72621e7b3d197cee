// Package gitstate is the only package that talks to git. git itself does
// discovery, config, refs, the index, history and transport; go-git builds
// objects. It knows nothing of Workflows and imports nothing of ours.
package gitstate

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNotRepository means that git found no repository.
var ErrNotRepository = errors.New("not inside a git repository")

// Repo is an open repository. Its methods may be called concurrently.
//
// The branch and the configuration are those at the time of opening, so a
// long-running program opens a Repo for each piece of work.
type Repo struct {
	// GitDir is this worktree's own folder and CommonDir the one all share.
	GitDir, CommonDir string
	// WorkTree is empty in a bare repository and inside .git.
	WorkTree string
	// Prefix leads from WorkTree to the folder that was opened.
	Prefix string
	// HooksDir is where git looks for hooks.
	HooksDir string
	Bare     bool
	// Branch is the short name of the branch checked out, or "" when detached.
	Branch string
	// Committing says that a commit is being judged. git gives a hook that commit's author
	// and date as ours, which --author or --amend make somebody else's, or long past.
	Committing bool

	git        runner
	objectsDir string
	indexFile  string
	sha256     bool
	config     configCache
	batch      *batch
	store      objectStore
	scratch    scratchDir
	// packedRefs is the stamp of that file at opening.
	packedRefs string
}

// Open finds the repository around dir as git would, honouring the variables
// that git sets for hooks.
func Open(dir string) (*Repo, error) { return open(runner{dir: dir, env: os.Environ()}) }

// OpenWorktree opens another working tree, undisturbed by the variables that
// point at this one.
func (r *Repo) OpenWorktree(dir string) (*Repo, error) {
	local, err := r.LocalEnvVars()
	if err != nil {
		return nil, err
	}
	env := slices.DeleteFunc(slices.Clone(r.git.env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		// Settings given to this process hold there too, as they do in a submodule.
		return slices.Contains(local, name) && name != "GIT_CONFIG_COUNT" && name != "GIT_CONFIG_PARAMETERS"
	})
	return open(runner{dir: dir, env: env})
}

func open(git runner) (*Repo, error) {
	r := &Repo{git: git, batch: &batch{git: git}}

	// Nearly every command needs both processes, so they start together.
	// Their errors come again where their results are used.
	go r.config.get(git) //nolint:errcheck // see above
	go r.batch.warm()    //nolint:errcheck // see above
	if err := r.discover(); err != nil {
		r.Close()
		return nil, err
	}
	r.packedRefs = r.stamp("packed-refs")
	r.store = &looseStore{repo: r}
	if r.sha256 {
		r.store = plumbingStore{repo: r}
	}
	return r, nil
}

// Close ends the repository's child process and removes its temporary objects.
func (r *Repo) Close() {
	if r.store != nil {
		_ = r.store.flush() // an object that no ref names is not missed
	}
	r.batch.close()
	r.scratch.remove()
}

// LocalDir is the folder for what belongs to this clone alone. It may not exist yet.
func (r *Repo) LocalDir() string { return filepath.Join(r.CommonDir, "tenon") }

// LocalEnvVars names the variables that tie a process to one repository.
func (r *Repo) LocalEnvVars() ([]string, error) {
	out, err := r.git.run("rev-parse", "--local-env-vars")
	return lines(out), err
}

// Shallow reports whether part of the history was never fetched.
func (r *Repo) Shallow() bool { return exists(filepath.Join(r.CommonDir, "shallow")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
