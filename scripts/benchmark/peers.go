//go:build bench

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// withPeers returns a clone in which lefthook and prek each have one `true`
// check, and a Change has just started on the given Workflow, named bench. Its
// hooks are git tenon's until commitCost takes turns with them.
func (b *bench) withPeers(s size, workflow string) *repo {
	r := b.clone(s)
	r.stage("lefthook.yml", "pre-commit:\n  commands:\n    check:\n      run: 'true'\n")
	r.stage(".pre-commit-config.yaml",
		"repos:\n- repo: local\n  hooks:\n  - {id: check, name: check, entry: 'true', language: system}\n")
	r.stage(".pipeline/workflows/bench.yaml", workflow)
	r.git("commit", "--quiet", "--message", "Configure")

	// One working tree serves all, so that none gains from a warmer cache.
	hooks := filepath.Join(r.dir, ".git", "hooks")
	check(os.RemoveAll(hooks))
	for _, tool := range []string{"none", "lefthook", "prek", "git-tenon"} {
		check(os.Mkdir(hooks, 0o755))
		if tool != "none" {
			r.run(tool, "install")
		}
		check(os.Rename(hooks, hooks+"-"+tool))
	}
	check(os.Mkdir(hooks+"-empty", 0o755))
	check(os.WriteFile(filepath.Join(hooks+"-empty", "pre-commit"), []byte("#!/bin/sh\n"), 0o755))
	r.useHooks("git-tenon")
	r.git("switch", "--quiet", "--create", "work")
	r.tenon("init", "work", "--workflow", "bench")
	return r
}

func (r *repo) useHooks(tool string) {
	hooks := filepath.Join(r.dir, ".git", "hooks")
	check(os.RemoveAll(hooks))
	check(os.Symlink("hooks-"+tool, hooks))
}

// added returns what each tool's hooks add to a commit that has none. Each round
// starts from the same commit; stage makes its content.
func (b *bench) added(r *repo, stage func(), tools ...string) (costs []time.Duration) {
	start := r.git("rev-parse", "HEAD")
	var commits []candidate
	for _, tool := range append([]string{"none"}, tools...) {
		commits = append(commits, func() *exec.Cmd {
			r.useHooks(tool)
			r.git("update-ref", "HEAD", start)
			stage()
			return r.command("git", "commit", "--quiet", "--message", "Work")
		})
	}
	results := b.race(commits...)
	r.useHooks("git-tenon")
	for _, with := range results[1:] {
		costs = append(costs, with.median-results[0].median)
	}
	return costs
}

// commitCost returns what our hooks, and the faster peer's, add to a commit.
func (b *bench) commitCost(r *repo, stage func()) (ours time.Duration, peer figure) {
	costs := b.added(r, stage, "git-tenon", "lefthook", "prek")
	faster, slower := figure{"lefthook", costs[1]}, figure{"prek", costs[2]}
	if slower.time < faster.time {
		faster, slower = slower, faster
	}
	faster.name = fmt.Sprintf("%s %s, %s", slower.name, millis(slower.time), faster.name)
	return costs[0], faster
}
