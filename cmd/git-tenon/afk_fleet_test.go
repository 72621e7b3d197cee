//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"git-tenon/engine/testenv"
)

// fleetBrief has an agent that says where it worked, and that waits while its clone's $HOLD exists.
const fleetBrief = `---
polling: {interval_ms: 500, lease_ms: %d}
agent:
  max_concurrent_agents: 2
  command: |
    echo "$TENON_CHANGE $CLONE" >> "$HOME/runs"
    while test -e "$HOME/hold-$CLONE"; do sleep 0.1; done
    mkdir -p out; echo "$CLONE" > "out/$TENON_CHANGE.txt"
---
`

// fleet is a bare remote with queued Changes, and three clones of it.
type fleet struct {
	*testing.T
	origin  *testenv.Repository
	clones  []*testenv.Repository
	changes int
}

func newFleet(t *testing.T, changes, leaseMS int) *fleet {
	t.Parallel()
	author := scratchRepo(t)
	author.Write(".pipeline/workflows/night.yaml", afkWorkflow)
	author.Write("WORKFLOW.md", fmt.Sprintf(fleetBrief, leaseMS))
	author.Commit("Start")
	f := &fleet{T: t, origin: author.In(filepath.Join(author.Home, "origin.git")), changes: changes}
	author.Git("clone", "--quiet", "--bare", ".", f.origin.Dir)
	f.origin.Git("config", "core.logAllRefUpdates", "true")
	author.Git("remote", "add", "origin", f.origin.Dir)
	for i := range changes {
		name := fmt.Sprint("c", i)
		author.Git("tenon", "init", name, "--workflow", "night", "--track", "quick", "--branch", name)
		author.Git("tenon", "afk", "enqueue")
	}
	author.Git("tenon", "sync")
	for i := range 3 {
		clone := author.In(filepath.Join(author.Home, fmt.Sprint("clone", i)))
		author.Git("clone", "--quiet", f.origin.Dir, clone.Dir)
		clone.Env = append(clone.Env, "TENON_TRUST=1", fmt.Sprint("CLONE=", i))
		f.clones = append(f.clones, clone)
	}
	return f
}

func (f *fleet) home(name string) string { return filepath.Join(f.origin.Home, name) }

func (f *fleet) read(name string) string {
	data, _ := os.ReadFile(f.home(name)) // it may not exist yet
	return string(data)
}

func (f *fleet) start(clone int, flags ...string) *exec.Cmd {
	cmd := f.clones[clone].Command(filepath.Join(binDir, "git-tenon"), append([]string{"afk", "run", "--remote", "origin"}, flags...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	log, err := os.Create(f.home(fmt.Sprint("log", clone)))
	if err == nil {
		defer log.Close()
		cmd.Stdout, cmd.Stderr = log, log
		err = cmd.Start()
	}
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // most have ended
		if f.Failed() {
			f.Logf("clone %d:\n%s", clone, f.read(fmt.Sprint("log", clone)))
		}
	})
	return cmd
}

func (f *fleet) must(errs ...error) {
	f.Helper()
	for _, err := range errs {
		if err != nil {
			f.Fatal(err)
		}
	}
}

func (f *fleet) await(file, words string) {
	f.Helper()
	if !eventually(func() bool { return strings.Contains(f.read(file), words) }) {
		f.Fatalf("%s never had %q", file, words)
	}
}

// requirePublishedOnce checks that the remote has every Change finished, by one move of its branch.
func (f *fleet) requirePublishedOnce() {
	f.Helper()
	finishes := f.origin.Git("log", "--format=%s", "--grep=^Finish", "--glob=refs/tenon/changes")
	if got := strings.Count(finishes, "Finish"); got != f.changes {
		f.Errorf("%d Changes were finished %d times", f.changes, got)
	}
	for i := range f.changes {
		moves := f.origin.Git("reflog", "show", "--format=%s", fmt.Sprint("c", i))
		if commits := f.origin.Git("rev-list", "--count", fmt.Sprint("main..c", i)); moves != fmt.Sprintf("c%d: build", i) || commits != "1" {
			f.Errorf("c%d has %s commits, and was published as %q", i, commits, moves)
		}
	}
	if active := f.origin.Git("tenon", "list", "--json"); active != "[]" {
		f.Errorf("still active: %s", active)
	}
}

func fleetSize() int { return stressCount(6, 60) }

func TestFleetPublishesEachChangeOnce(t *testing.T) {
	f := newFleet(t, fleetSize(), 60_000)
	a, b, c := f.start(0, "--once"), f.start(1, "--once"), f.start(2, "--once")
	f.must(a.Wait(), b.Wait(), c.Wait())
	f.requirePublishedOnce()
	if runs := strings.Count(f.read("runs"), "\n"); runs != f.changes {
		t.Errorf("agents ran %d times for %d Changes", runs, f.changes)
	}
}

func TestFleetOutlivesAKilledRunner(t *testing.T) {
	f := newFleet(t, fleetSize(), 8000)
	f.must(os.WriteFile(f.home("hold-0"), nil, 0o644))
	victim := f.start(0)
	f.await("runs", " 0\n")
	f.must(victim.Process.Kill())
	b, c := f.start(1, "--once"), f.start(2, "--once")
	f.must(b.Wait(), c.Wait())
	f.requirePublishedOnce()
	if !strings.Contains(f.read("log1")+f.read("log2"), "took over the expired lease") {
		t.Error("no lease was taken over")
	}
}

// The first runner hangs in a push, and wakes while its successor is at work and has published nothing but the lease.
func TestFleetFencesALostLease(t *testing.T) {
	f := newFleet(t, 1, 4000)
	f.must(os.WriteFile(f.home("hold-0"), nil, 0o644), os.WriteFile(f.home("hold-1"), nil, 0o644))
	// Its publication is held up in its own pre-push hook, past the point where it could notice.
	hook := f.clones[0].Path(".git/hooks/pre-push")
	f.must(os.WriteFile(hook, []byte(`#!/bin/sh
grep -q refs/heads/ || exit 0
echo pushing > "$HOME/pushing"
until test -e "$HOME/wake"; do sleep 0.1; done
`), 0o755))
	loser := f.start(0)
	f.must(os.Remove(f.home("hold-0")))
	f.await("pushing", "pushing")

	successor := f.start(1, "--once")
	f.await("runs", " 1\n")
	f.must(os.WriteFile(f.home("wake"), nil, 0o644))
	f.await("log0", "another runner has taken it over")
	if branches := f.origin.Git("branch", "--list", "c0"); branches != "" {
		t.Errorf("the loser published %s", branches)
	}
	f.must(os.Remove(f.home("hold-1")), successor.Wait())
	if !eventually(func() bool { return strings.Contains(f.clones[0].Git("tenon", "afk", "status", "c0"), "finished") }) {
		t.Error("the loser's clone never took its successor's state")
	}
	f.must(loser.Process.Signal(syscall.SIGINT), loser.Wait())
	f.requirePublishedOnce()
	if theirs, kept := f.origin.Git("show", "c0:out/c0.txt"), f.clones[0].Git("show", "c0:out/c0.txt"); theirs != "1" || kept != "0" {
		t.Errorf("the remote has the work of clone %s, and the loser that of %s", theirs, kept)
	}
}

// A terminal sends Ctrl-C to the whole process group, the runner's git children included.
func TestFleetReleasesALeaseOnCtrlC(t *testing.T) {
	f := newFleet(t, 1, 60_000)
	f.must(os.WriteFile(f.home("hold-0"), nil, 0o644))
	runner := f.start(0)
	f.await("runs", " 0\n")
	f.must(syscall.Kill(-runner.Process.Pid, syscall.SIGINT), runner.Wait())
	f.await("log0", "stopped, and still queued")
	if lease := f.origin.Git("log", "-1", "--format=%s", "--glob=refs/tenon/leases"); !strings.HasPrefix(lease, "Released") {
		t.Errorf("the lease was left as %q", lease)
	}
}
