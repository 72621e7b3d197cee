//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"git-tenon/engine/testenv"
)

// stressCount is the full count under scripts/stress, and otherwise the quick one.
func stressCount(quick, full int) int {
	if os.Getenv("TENON_STRESS") != "" {
		return full
	}
	return quick
}

func stressRandom(t *testing.T) *rand.Rand {
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("TENON_STRESS"), "1"), 10, 64)
	if err != nil {
		t.Fatalf("TENON_STRESS is a seed: %v", err)
	}
	return rand.New(rand.NewPCG(seed, 0))
}

const loopWorkflow = `name: loop
steps:
  - {id: one, transitions: [{event: go, to: two}]}
  - {id: two, gate: review, transitions: [{event: go, to: three}, {event: back, to: one}]}
  - {id: three, transitions: [{event: go, to: four}, {event: back, to: one}]}
  - {id: four, transitions: [{event: back, to: three}]}
`

// loopRepo has the Change "work" on the branch work.
func loopRepo(t *testing.T) *testenv.Repository {
	t.Helper()
	repo := scratchRepo(t)
	repo.Write(".pipeline/workflows/loop.yaml", loopWorkflow)
	repo.Commit("Start")
	repo.Git("tenon", "init", "work", "--workflow", "loop", "--branch", "work")
	return repo
}

type loggedEvent struct {
	ID, Type string
	Data     struct{ Value string }
}

func eventsOf(t *testing.T, repo *testenv.Repository, change string) (events []loggedEvent) {
	t.Helper()
	if err := json.Unmarshal([]byte(repo.Git("tenon", "log", change, "--json")), &events); err != nil {
		t.Fatal(err)
	}
	return events
}

func requireSound(t *testing.T, repo *testenv.Repository) {
	t.Helper()
	repo.Git("tenon", "fsck")
	if out, err := repo.Try("git", "fsck", "--strict", "--no-dangling"); err != nil || out != "" {
		t.Fatalf("git fsck: %v\n%s", err, out)
	}
}

func exitOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func TestStressWriters(t *testing.T) {
	repo, writes := loopRepo(t), stressCount(48, 1000)
	var stop atomic.Bool
	var packer, writers sync.WaitGroup
	packer.Go(func() {
		for !stop.Load() {
			_, _ = repo.Try("git", "pack-refs", "--all") // it may lose a race for a lock; we may not
		}
	})
	for writer := range 16 {
		writers.Go(func() {
			for i := writer; i < writes; i += 16 {
				if out, err := repo.Try("git", "tenon", "set", fmt.Sprint("writer", writer), strconv.Itoa(i)); err != nil {
					t.Errorf("write %d failed: %s", i, out)
				}
			}
		})
	}
	writers.Wait()
	stop.Store(true)
	packer.Wait()
	values := map[string]bool{}
	events := eventsOf(t, repo, "work")[1:]
	for _, event := range events {
		values[event.Data.Value] = true
	}
	if len(values) != writes || len(events) != writes {
		t.Errorf("%d writes left %d events with %d values", writes, len(events), len(values))
	}
	requireSound(t, repo)
}

func TestStressOneTransitionWins(t *testing.T) {
	repo := loopRepo(t)
	for range stressCount(1, 20) {
		var wins atomic.Int32
		var racers sync.WaitGroup
		for range 16 {
			racers.Go(func() {
				if _, err := repo.Try("git", "tenon", "transition", "go"); err == nil {
					wins.Add(1)
				}
			})
		}
		racers.Wait()
		if wins.Load() != 1 {
			t.Fatalf("%d of 16 won", wins.Load())
		}
		repo.Git("tenon", "undo")
	}
	requireSound(t, repo)
}

func TestStressKill(t *testing.T) {
	repo, random := loopRepo(t), stressRandom(t)
	started := time.Now()
	repo.Git("tenon", "set", "next", "0")
	span, before, old := time.Since(started), eventsOf(t, repo, "work"), 0
	kills := stressCount(15, 500)
	for round := 1; kills > 0; round++ {
		args := [][]string{{"set", "killed", strconv.Itoa(round)}, {"transition", "go"}, {"transition", "back"}, {"review", "acknowledge"}, {"undo"}}[random.IntN(5)]
		cmd := repo.Command(filepath.Join(binDir, "git-tenon"), args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Float64() * 1.5 * float64(span)))
		// Until it has been waited for, the group's id cannot go to anyone else.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		status := exitOf(cmd.Wait())

		repo.Git("tenon", "set", "next", strconv.Itoa(round))
		after := eventsOf(t, repo, "work")
		added := len(after) - len(before) - 1
		if added < 0 || added > 1 || !slices.Equal(after[:len(before)], before) || status == 0 && added == 0 {
			t.Fatalf("%q ended with %d and added %d events", args, status, added)
		}
		if before = after; status == -1 {
			kills, old = kills-1, old+1-added
		}
	}
	t.Logf("%d of the kills left the old state, and the others the new one", old)
	requireSound(t, repo)
}

// failingGit fails its FAIL_AT'th call.
const failingGit = `#!/bin/sh
n=1
until mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
[ "$n" != "$FAIL_AT" ] || { echo 'fatal: out of order' >&2; exit 128; }
exec "$REAL_GIT" "$@"
`

func TestStressFailingGit(t *testing.T) {
	repo, shim := loopRepo(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(shim, "git"), []byte(failingGit), 0o755); err != nil {
		t.Fatal(err)
	}
	repo.Write("a.txt", "work\n")
	repo.Commit("Work")
	failures := 0
	for at := 1; ; at++ {
		calls := t.TempDir()
		cmd := repo.Command(filepath.Join(binDir, "git-tenon"), "advance")
		cmd.Env = append(slices.Clone(cmd.Env), "PATH="+shim+":"+os.Getenv("PATH"), "REAL_GIT="+testenv.Need(t, "git"), "CALLS="+calls, fmt.Sprint("FAIL_AT=", at))
		if !wroteOrFailed(t, repo, cmd) {
			failures++
		}
		if made, _ := os.ReadDir(calls); len(made) < at {
			break
		}
	}
	if failures < 3 {
		t.Errorf("only %d of git's failures were noticed", failures)
	}
	requireSound(t, repo)
}

// A limit on the size of files stands in for a full disk: writes fail part way in the same manner.
func TestStressFullDisk(t *testing.T) {
	repo, random := loopRepo(t), stressRandom(t)
	var noise strings.Builder
	for range 200 {
		fmt.Fprintf(&noise, "%x", random.Uint64())
	}
	repo.Git("tenon", "set", "noise", noise.String())
	// The one that fits comes last, as it leaves the very objects that the others would write.
	for _, blocks := range []int{0, 1, 1000} {
		fits := blocks == 1000
		cmd := repo.Command("sh", "-c", fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec git-tenon advance`, blocks))
		if wroteOrFailed(t, repo, cmd) != fits {
			t.Errorf("with room for %d blocks, advancing should have worked: %v", blocks, fits)
		}
	}
	requireSound(t, repo)
}

// wroteOrFailed runs an advance, which must either move the state or say why not
// and leave it. It takes the move back.
func wroteOrFailed(t *testing.T, repo *testenv.Repository, cmd *exec.Cmd) bool {
	t.Helper()
	refs := func() string { return repo.Git("for-each-ref", "refs/tenon", "refs/notes") }
	before := refs()
	out, err := cmd.CombinedOutput()
	if moved := refs() != before; moved != (err == nil) || !moved && !strings.Contains(string(out), "error:") {
		t.Fatalf("it ended with %v, and moved refs: %v\n%s", err, moved, out)
	}
	if err == nil {
		repo.Git("tenon", "undo")
	}
	return err == nil
}
