//go:build bench

package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"git-tenon/engine/testenv"
)

// repo is a scratch folder with its own HOME, usually a clone.
type repo struct {
	dir   string
	env   []string
	size  size
	edits int
}

func (b *bench) folder() *repo {
	return &repo{dir: must(os.MkdirTemp(b.work, "repo")), env: testenv.Env(must(os.MkdirTemp(b.work, "home")))}
}

// clone returns a fresh clone of a generated repository, on main.
func (b *bench) clone(s size) *repo {
	r := b.folder()
	r.size = s
	r.git("clone", "--quiet", "--config", "maintenance.auto=false", b.generated(s), ".")
	// git reads again every file that is as new as the index, which an old
	// checkout would not have.
	time.Sleep(time.Second)
	r.git("update-index", "--refresh", "--force-write-index")
	return r
}

func (r *repo) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// just is the candidate that needs no preparing.
func (r *repo) just(program string, args ...string) candidate {
	return func() *exec.Cmd { return r.command(program, args...) }
}

func (r *repo) run(program string, args ...string) string {
	out, err := r.command(program, args...).CombinedOutput()
	if err != nil {
		log.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) git(args ...string) string   { return r.run("git", args...) }
func (r *repo) tenon(args ...string) string { return r.run("git-tenon", args...) }

// stage writes a file and adds it.
func (r *repo) stage(name, content string) {
	path := filepath.Join(r.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
	r.git("add", "--", name)
}

// edit stages new content for one existing file.
func (r *repo) edit() {
	r.edits++
	r.stage(r.size.path(0), strconv.Itoa(r.edits)+"\n")
}
