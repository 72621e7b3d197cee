//go:build bench

package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

var _ = register("afk", afk)

const afkWorkflow = `name: night
tracks:
  t:
    automation: {eligible: true}
    steps: [{id: work}]
`

// afk times dispatching, picking up and idle polling, and watches the runner's memory.
func afk(b *bench) {
	for _, s := range b.sizes {
		b.afkDispatch(s)
	}
	b.afkIdle()
	b.afkMemory()
}

func (b *bench) afkClone(s size) *repo {
	r := b.clone(s)
	r.env = append(r.env, "TENON_TRUST=1")
	r.stage(".pipeline/workflows/night.yaml", afkWorkflow)
	r.git("commit", "--quiet", "--message", "Add the Workflow")
	return r
}

func (r *repo) afkBrief(settings string) {
	check(os.WriteFile(filepath.Join(r.dir, "WORKFLOW.md"), []byte("---\n"+settings+"\n---\n"), 0o644))
}

// afkStart starts a Change on a branch that is not checked out.
func (r *repo) afkStart(name string) {
	r.tenon("init", name, "--workflow", "night", "--branch", name)
	r.git("switch", "--quiet", "main")
}

// afkRunner is a runner at work, and its lines.
type afkRunner struct {
	*exec.Cmd
	lines *bufio.Scanner
}

func (r *repo) afkRun(env ...string) afkRunner {
	cmd := r.command("git-tenon", "afk", "run")
	cmd.Env = slices.Concat(cmd.Env, env)
	runner := afkRunner{cmd, bufio.NewScanner(must(cmd.StderrPipe()))}
	check(cmd.Start())
	runner.await("Working on the queue")
	return runner
}

func (r afkRunner) await(words string) {
	for r.lines.Scan() {
		if line := r.lines.Text(); strings.Contains(line, words) {
			return
		} else if strings.Contains(line, "failed") || strings.Contains(line, "waiting") {
			log.Fatal(line)
		}
	}
	log.Fatalf("the runner ended before it said %q", words)
}

// stop returns the runner's peak memory.
func (r afkRunner) stop() int64 {
	check(r.Process.Signal(os.Interrupt))
	check(r.Wait())
	return r.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}

// afkDispatch measures from the start of a runner, or from an enqueue, to the first turn.
func (b *bench) afkDispatch(s size) {
	r := b.afkClone(s)
	r.afkBrief("agent: {command: 'true'}\npolling: {interval_ms: 3600000}")
	var dispatch, worktree, pickUp []time.Duration
	for i := range min(b.runs, int(s.pick(31, 3))) {
		name := fmt.Sprint("cold", i)
		r.afkStart(name)
		r.tenon("afk", "enqueue", name)
		began := time.Now()
		runner := r.afkRun()
		runner.await("turn 1")
		dispatch = append(dispatch, time.Since(began))
		runner.await("done: finished")

		if s == small {
			name = fmt.Sprint("warm", i)
			r.afkStart(name)
			r.tenon("afk", "enqueue", name)
			began = time.Now()
			runner.await("turn 1")
			pickUp = append(pickUp, time.Since(began))
			runner.await("done: finished")
		}
		runner.stop()

		dir := filepath.Join(b.work, "plain")
		elapsed, _ := measure(r.command("git", "worktree", "add", "--quiet", "-b", fmt.Sprint("plain", i), dir))
		worktree = append(worktree, elapsed)
		r.git("worktree", "remove", dir)
	}
	b.ratio("dispatch, with the runner's start", s, median(dispatch), figure{"`git worktree add`", median(worktree)}, 1.5, 100*time.Millisecond)
	if s == small {
		slowest := slices.Max(pickUp)
		b.row(slowest <= time.Second, "from `afk enqueue` to the first turn, slowest", s.name, millis(slowest), "", "", "≤ 1 s")
	}
}

// afkMany is 1,000, or fewer for a quick look with -runs 1.
func (b *bench) afkMany() int {
	if b.runs == 1 {
		return 20
	}
	return 1000
}

// afkIdle has a runner poll without pause, and counts its polls in git's trace.
func (b *bench) afkIdle() {
	r := b.afkClone(small)
	for i := range b.afkMany() {
		r.tenon("init", fmt.Sprint("c", i), "--workflow", "night", "--branch", fmt.Sprint("c", i))
	}
	r.afkBrief("agent: {command: 'true'}\npolling: {interval_ms: 1}")
	const watched = 3 * time.Second
	trace := filepath.Join(b.work, "afk-trace")
	runner := r.afkRun("GIT_TRACE=" + trace)
	time.Sleep(watched)
	runner.stop()
	polls := strings.Count(string(must(os.ReadFile(trace))), "git config --list") - 2 // at its start and its end
	if polls < 1 {
		log.Fatal("the runner never polled")
	}
	list := b.race(r.just("git-tenon", "list"))[0].median
	b.ratio(fmt.Sprintf("an idle poll over %d Changes", b.afkMany()), small, watched/time.Duration(polls), figure{"`list`", list}, 1, 0)
}

// afkMemory compares a runner that makes a tenth of the runs with one that makes all.
// Each run fails at once and is retried, so one Change gives any number of them.
func (b *bench) afkMemory() {
	peak := func(runs int) float64 {
		r := b.afkClone(small)
		r.afkBrief("agent: {command: 'false', max_retry_attempts: 100000, max_retry_backoff_ms: 1}")
		r.afkStart("again")
		r.tenon("afk", "enqueue", "again")
		runner := r.afkRun()
		for seen := 0; seen < runs; {
			if !runner.lines.Scan() {
				log.Fatal("the runner ended early")
			}
			seen += strings.Count(runner.lines.Text(), "retrying:")
		}
		return float64(runner.stop())
	}
	few, many := peak(b.afkMany()/10), peak(b.afkMany())
	b.row(many <= 1.25*few, fmt.Sprintf("peak memory over %d runs", b.afkMany()), small.name, "", fmt.Sprintf("over %d runs", b.afkMany()/10),
		fmt.Sprintf("%.2fx", many/few), "≤ 1.25x")
}
