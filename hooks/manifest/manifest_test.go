//go:build unix

// Package manifest_test runs .pre-commit-hooks.yaml under the real pre-commit and
// prek, which fetch this project from a local git URL and build it.
package manifest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

const root = "../.."

const workflow = `name: note
steps:
  - id: write
    guards:
      - {type: required-output, path: "notes/{change}.txt"}
`

const config = `repos:
- repo: file://%s
  rev: %s
  hooks: [{id: tenon-pre-commit%s}, {id: tenon-pre-push%[3]s}]
`

func TestManifest(t *testing.T) {
	testenv.Need(t, "pre-commit")
	testenv.Need(t, "prek")
	project := snapshot(t)
	rev := project.Commit("Snapshot")
	binary := filepath.Join(project.Home, "bin", "git-tenon")
	project.Run("go", "build", "-o", binary, "./cmd/git-tenon")

	for _, manager := range []string{"pre-commit", "prek"} {
		for _, twin := range []string{"", "-system"} {
			t.Run(manager+twin, func(t *testing.T) {
				t.Parallel()
				r := testenv.Repo(t)
				r.Env = append(r.Env, offlineGo(t)...)
				if twin != "" {
					r.Env = append(r.Env, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
				}
				r.Write(".pre-commit-config.yaml", fmt.Sprintf(config, project.Dir, rev, twin))
				r.Write(".pipeline/workflows/note.yaml", workflow)
				r.Commit("Configure")
				r.Git("init", "--quiet", "--bare", filepath.Join(r.Home, "origin.git"))
				r.Git("remote", "add", "origin", filepath.Join(r.Home, "origin.git"))
				r.Git("push", "origin", "main")

				r.Run(manager, "install", "--hook-type=pre-commit", "--hook-type=pre-merge-commit", "--hook-type=pre-push")
				r.Git("switch", "--create", "work")
				r.Run(binary, "init", "work", "--workflow", "note")
				walk(t, r)
			})
		}
	}
}

// walk expects each of the three hooks to block until the note is committed.
func walk(t *testing.T, r *testenv.Repository) {
	blocked := func(args ...string) {
		t.Helper()
		if out, err := r.Try("git", args...); err == nil || !strings.Contains(out, "notes/work.txt") {
			t.Fatalf("git %q was not blocked by the guard: %v\n%s", args, err, out)
		}
	}
	r.Write("code", "one\n")
	r.Git("add", "code")
	blocked("commit", "--message", "Work")
	r.Git("commit", "--no-verify", "--message", "Work")
	blocked("push", "origin", "work")

	r.Git("switch", "main")
	r.Write("other", "one\n")
	r.Commit("A branch with no Change is free")
	blocked("push", "origin", "work")
	r.Git("switch", "work")
	blocked("merge", "--no-edit", "main")
	r.Git("merge", "--abort")

	// Only the index of this very commit has the note, not .git/index.
	r.Write("notes/work.txt", "A note.\n")
	r.Git("add", "--intent-to-add", "notes")
	r.Git("commit", "--all", "--message", "Write the note")
	r.Git("merge", "--no-edit", "main")
	r.Git("push", "origin", "work")
}

// snapshot copies the working tree, so that uncommitted work is tested too.
func snapshot(t *testing.T) *testenv.Repository {
	project := testenv.Repo(t)
	project.Env = append(project.Env, offlineGo(t)...)
	sources, err := filepath.Glob(filepath.Join(root, "*"))
	if err != nil {
		t.Fatal(err)
	}
	sources = slices.DeleteFunc(sources, func(path string) bool { return filepath.Base(path) == ".git" })
	if out, err := exec.Command("cp", slices.Concat([]string{"-R"}, sources, []string{project.Dir})...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return project
}

// offlineGo points Go at this machine's caches, which a scratch HOME would hide.
func offlineGo(t *testing.T) []string {
	out, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	modules, builds, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	return []string{"GOMODCACHE=" + modules, "GOCACHE=" + builds, "GOPROXY=off", "GOTOOLCHAIN=local"}
}
