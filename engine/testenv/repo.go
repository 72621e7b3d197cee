package testenv

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repository is a scratch git repository, removed when its test ends.
type Repository struct {
	Dir  string   // the working tree, with symbolic links resolved
	Home string   // its own HOME, outside Dir
	Env  []string // given to every command; append to add or override

	t testing.TB
}

// Repo makes a repository with no commits, on main. The arguments go to
// `git init`, such as "--bare".
func Repo(t testing.TB, initArgs ...string) *Repository {
	t.Helper()
	Need(t, "git")
	r := &Repository{Dir: tempDir(t), Home: tempDir(t), t: t}
	r.Env = Env(r.Home)
	r.Git(append([]string{"init", "--quiet"}, initArgs...)...)
	return r
}

// tempDir resolves links because git reports real paths, and the temporary
// folder of macOS is behind one.
func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// In returns a view of the repository whose commands and paths start from dir:
// a subfolder, a linked worktree or a clone.
func (r *Repository) In(dir string) *Repository {
	view := *r
	view.Dir = r.Path(dir)
	view.Env = append([]string(nil), r.Env...)
	return &view
}

// Path makes a slash-separated name absolute. An absolute one is kept.
func (r *Repository) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Dir, filepath.FromSlash(name))
}

// Command prepares a program to run in the repository with its environment.
func (r *Repository) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Env
	return cmd
}

// Try runs a program that may fail and returns its stdout and stderr together.
func (r *Repository) Try(program string, args ...string) (string, error) {
	out, err := r.Command(program, args...).CombinedOutput()
	return string(out), err
}

// Run runs a program that must succeed and returns its stdout without the last
// newline.
func (r *Repository) Run(program string, args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, stderr.String())
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Git is Run for git.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	return r.Run("git", args...)
}

// Write writes a file, making its folders.
func (r *Repository) Write(name, content string) {
	r.t.Helper()
	path := r.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Commit stages everything, commits it, and returns the commit's id.
func (r *Repository) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Enter gives this process the repository's environment and no other, until the
// test ends. It is for tests that call the code under test directly.
func (r *Repository) Enter() {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		r.t.Setenv(name, "") // which arranges for it to be restored
		if err := os.Unsetenv(name); err != nil {
			r.t.Fatal(err)
		}
	}
	for _, pair := range r.Env {
		name, value, _ := strings.Cut(pair, "=")
		r.t.Setenv(name, value)
	}
}

// EditAtRandom writes or removes one of a few paths that sort awkwardly and take
// each other's place as file and folder.
func (r *Repository) EditAtRandom(random *rand.Rand) {
	r.t.Helper()
	names := []string{"a", "a.b", "a/b", "a/b/c", "a/b c", "a0"}
	path := filepath.Join(r.Dir, names[random.IntN(len(names))])
	for parent := filepath.Dir(path); parent != r.Dir; parent = filepath.Dir(parent) {
		_ = os.Remove(parent) // makes room, if it is a file
	}
	err := os.RemoveAll(path)
	if err == nil && random.IntN(4) > 0 {
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // writing reports it
		err = os.WriteFile(path, fmt.Append(nil, random.Int()), []os.FileMode{0o644, 0o755}[random.IntN(2)])
	}
	if err != nil {
		r.t.Fatal(err)
	}
}
