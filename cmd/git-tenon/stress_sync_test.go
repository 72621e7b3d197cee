//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

func TestStressConvergence(t *testing.T) {
	first, random, hub := loopRepo(t), stressRandom(t), filepath.Join(t.TempDir(), "hub.git")
	first.Git("tenon", "init", "more", "--workflow", "loop", "--branch", "more")
	first.Git("clone", "--quiet", "--bare", ".", hub)
	first.Git("tenon", "sync", hub)
	var clones []*testenv.Repository
	for i := range 3 {
		dir := filepath.Join(t.TempDir(), "clone")
		first.Git("clone", "--quiet", hub, dir)
		clone := first.In(dir)
		clone.Env = append(slices.Clone(clone.Env), fmt.Sprint("GIT_AUTHOR_NAME=Person ", i))
		clone.Git("tenon", "sync")
		clones = append(clones, clone)
	}

	var acknowledged []string
	conflicts := 0
	for range stressCount(60, 1000) {
		clone := clones[random.IntN(3)]
		if random.IntN(3) > 0 {
			out, err := clone.Try("git", append([]string{"tenon"}, randomOperation(random)...)...)
			if strings.Contains(out, "damaged") || strings.Contains(out, "panic") {
				t.Fatal(out)
			} else if err == nil {
				acknowledged = append(acknowledged, strings.Fields(clone.Git("for-each-ref", "--format=%(objectname)", "refs/tenon/changes"))...)
			}
			continue
		}
		// Syncing with a peer as well gives merges that have several bases.
		remote := []string{"origin", "origin", clones[random.IntN(3)].Dir}[random.IntN(3)]
		if out, err := clone.Try("git", "tenon", "sync", remote); exitOf(err) == 3 && strings.Contains(out, "conflict:") {
			conflicts++
			clone.Git("tenon", "sync", remote, "--keep", []string{"ours", "theirs"}[random.IntN(2)])
		} else if err != nil {
			t.Fatal(out)
		}
	}
	t.Logf("%d syncs had conflicts", conflicts)

	for _, clone := range slices.Concat(clones, clones) {
		clone.Git("tenon", "sync", "--keep", "ours")
	}
	want := first.In(hub).Git("for-each-ref", "refs/tenon/changes", "refs/notes")
	for i, clone := range clones {
		if got := clone.Git("for-each-ref", "refs/tenon/changes", "refs/notes"); got != want {
			t.Errorf("clone %d has\n%s\nand the remote\n%s", i, got, want)
		}
	}
	history := first.In(hub).Git("rev-list", "--glob=refs/tenon/changes/*")
	for _, commit := range acknowledged {
		if !strings.Contains(history, commit) {
			t.Fatalf("the acknowledged event %s is lost", commit)
		}
	}
	requireSound(t, clones[0])
}

// randomOperation may well be refused where the Change stands.
func randomOperation(random *rand.Rand) []string {
	change, value := []string{"work", "work", "more"}[random.IntN(3)], fmt.Sprint(random.IntN(100))
	operations := [][]string{
		{"set", change, fmt.Sprint("field", random.IntN(4)), value},
		{"set", change, "contested", value},
		{"set", change, "contested", value},
		{"transition", change, "go"},
		{"transition", change, "go"},
		{"transition", change, "back"},
		{"review", "acknowledge", change},
		{"review", "acknowledge", change},
		{"review", "revoke", change},
		{"journal", "decision", change, "Choose " + value},
		{"undo", change},
		{"task", "reopen", change},
		{"task", "finish", change},
	}
	if random.IntN(40) == 0 {
		return []string{"task", "terminate", change, "--yes"}
	}
	return operations[random.IntN(len(operations))]
}
