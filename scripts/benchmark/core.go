//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"strings"
	"time"
)

var _ = register("core", core)

const coreWorkflow = `name: bench
steps:
  - id: write
    guards:
      - {type: required-output, path: "notes/{change}.txt"}
    transitions:
      - {event: written, to: read}
  - id: read
    transitions:
      - {event: back, to: write}
`

// core times the commit hook, status, check and a transition.
func core(b *bench) {
	for _, s := range b.sizes {
		hookCost := func(r *repo, scenario string) {
			ours, peer := b.commitCost(r, r.commitAndEdit)
			b.ratio("added to `git commit`"+scenario, s, ours, peer, s.pick(0.5, 0.15), 0)
		}
		r := b.withNote(s)
		hookCost(r, "")
		b.aside("the same with an empty hook", s, b.added(r, r.edit, "empty")[0])

		r.edit()
		reads := b.race(r.just("git-tenon", "hook", "pre-commit"), r.just("git-tenon", "status"), r.just("git-tenon", "check"))
		hook := figure{"our hook", reads[0].median}
		b.ratio("`status`", s, reads[1].median, hook, 1.5, 0)
		b.ratio("`check`", s, reads[2].median, hook, 1.5, 0)

		r.git("commit", "--quiet", "--message", "Work")
		moves := b.race(afterWork(r, "check"), afterWork(r, "advance"))
		b.ratio("`advance`", s, moves[1].median, figure{"`check`", moves[0].median}, 2, 15*time.Millisecond)

		r = b.withNote(s)
		r.commitTimes(50, filePath(0))
		hookCost(r, " on a branch of 50 commits")
		r.git("switch", "--quiet", "main")
		r.commitTimes(20, filePath(1))
		r.git("switch", "--quiet", "work")
		hookCost(r, " once its base has moved on")
		r.git("rebase", "--quiet", "main")
		hookCost(r, " once it is rebased")

		if s == large {
			peak := max(reads[0].peak, reads[1].peak, reads[2].peak, moves[1].peak)
			b.memory("peak memory of these, or of a git that they start", s, peak, 40)
		}
	}
}

// withNote returns a clone whose Change has met its guard, once that has been seen to block.
func (b *bench) withNote(s size) *repo {
	r := b.withPeers(s, coreWorkflow)
	r.edit()
	out, err := r.command("git", "commit", "--message", "Work").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "notes/work.txt") {
		log.Fatalf("the guard is not in force:\n%s", out)
	}
	r.stage("notes/work.txt", "A note.\n")
	r.git("commit", "--quiet", "--message", "Write the note")
	return r
}

// commitAndEdit has the timed commit follow another, as in real work, so that the timed
// hook meets a HEAD that no hook has seen.
func (r *repo) commitAndEdit() {
	r.edit()
	r.git("commit", "--quiet", "--message", "Work")
	r.edit()
}

func (r *repo) commitTimes(n int, path string) {
	for i := range n {
		r.stage(path, fmt.Sprintln("Version", i))
		r.git("commit", "--quiet", "--no-verify", "--message", fmt.Sprint("Version ", i))
	}
}

// afterWork runs a command in the first step, in a visit that has made a commit.
func afterWork(r *repo, command string) candidate {
	return func() *exec.Cmd {
		r.enterFirstStep()
		r.edit()
		r.git("commit", "--quiet", "--message", "Work")
		return r.command("git-tenon", command)
	}
}

func (r *repo) enterFirstStep() {
	var status struct{ Step struct{ ID string } }
	check(json.Unmarshal([]byte(r.tenon("status", "--json")), &status))
	if status.Step.ID == "read" {
		r.tenon("transition", "back")
	}
}
