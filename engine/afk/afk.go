// Package afk owns the unattended runner: it takes queued Changes, has an agent
// work on each in a workspace of its own, and moves them on as far as their guards
// and gates allow. It calls engine's use cases as the commands do, and may import
// engine's sub-packages and gitstate.
package afk

import (
	"context"
	"fmt"
	"os"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/change"
	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// Options say how to run.
type Options struct {
	// Once ends the run when nothing is ready.
	Once bool
	// Remote, if set, is shared with other runners.
	Remote string
	// Version is ours, for an agent that asks.
	Version string
	// Report is told what happens, from several goroutines at once.
	Report func(Event)
}

// Event is news of one Change or, without a name, of the runner.
type Event struct {
	Change, Step string
	State        runlog.State
	Message      string
	// Ended says that this run has seen the Change to its end.
	Ended bool
}

const (
	// glance is how often the refs' stamp is read, which starts no process.
	glance = 200 * time.Millisecond
	// soon is the pause before looking again at what another process may settle any moment.
	soon = time.Second
	// sweepEvery is the pause between searches for workspaces that can go.
	sweepEvery = 10 * time.Minute
)

// runner is one `afk run`. The fields below slots belong to its loop.
type runner struct {
	Options
	name   string
	repo   *gitstate.Repo
	shelf  runlog.Shelf
	remote *remote
	issues issues
	slots  slots

	// results carries what a goroutine has found out back into the loop.
	results chan func()
	busy    int
	jobs    map[string]*job
	parked  map[string]parking
	// unpublished has the ids of Changes with work here that the remote lacks.
	unpublished []string

	stamp string
	// wake is when something that is not ready will be; zero if nothing will by itself.
	wake, nextRefresh, nextSweep time.Time
	// refreshed says that the remote and the tracker have been asked at least once,
	// and stale that a job has ended since.
	refreshing, refreshed, stale bool
	// refusal keeps new jobs from starting, and outage is the last refresh's failure.
	refusal, outage error
}

// Run works on the queue until ctx ends or, with Once, until nothing is ready.
func Run(ctx context.Context, e *engine.Engine, opts Options) error {
	host, _ := os.Hostname() // the id alone tells runners apart
	r := &runner{
		Options: opts, name: fmt.Sprintf("%s-%s", host, change.NewID()[:8]), repo: e.Repo(), shelf: e.Runs(),
		results: make(chan func()), jobs: map[string]*job{}, parked: map[string]parking{},
	}
	if opts.Remote != "" {
		var err error
		if r.remote, err = newRemote(e, opts.Remote, r.name); err != nil {
			return err
		}
	}
	r.loop(ctx)
	for ; r.busy > 0; r.busy-- {
		(<-r.results)()
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case r.refusal != nil:
		return r.refusal
	}
	return r.outage
}

func (r *runner) loop(ctx context.Context) {
	ticker := time.NewTicker(glance)
	defer ticker.Stop()
	for changed := true; ctx.Err() == nil; {
		now, stamp := time.Now(), r.repo.RefsStamp(store.ChangesDir)
		if changed || stamp != r.stamp || !r.wake.IsZero() && !now.Before(r.wake) || !r.refreshing && !now.Before(r.nextRefresh) {
			r.stamp, r.wake = stamp, time.Time{}
			r.note(&r.refusal, r.poll(ctx), "no new runs start")
		}
		if r.Once && r.busy == 0 && r.wake.IsZero() {
			if !r.stale {
				return
			}
			changed, r.stale, r.nextRefresh = true, false, now
			continue
		}
		var due <-chan time.Time
		if !r.refreshing {
			due = time.After(time.Until(r.nextRefresh))
		}
		changed = false
		select {
		case apply := <-r.results:
			r.busy--
			apply()
			changed = true
		case <-due:
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// spawn runs work beside the loop, and then in the loop what work returns.
func (r *runner) spawn(work func() (apply func())) {
	r.busy++
	go func() { r.results <- work() }()
}

// open gives each piece of work an Engine of its own, as one remembers the branch and the config.
func (r *runner) open(ctx context.Context, opts engine.Options) (*engine.Engine, error) {
	opts.Runner = r.name
	dir := r.repo.WorkTree
	if dir == "" {
		dir = r.repo.GitDir
	}
	return engine.Open(ctx, dir, opts)
}

func (r *runner) wakeAt(t time.Time) {
	if r.wake.IsZero() || t.Before(r.wake) {
		r.wake = t
	}
}

// note keeps a lasting problem, and tells of it once rather than at every poll.
func (r *runner) note(kept *error, err error, effect string) {
	switch {
	case r.Once && len(r.jobs) == 0: // Run is about to return it
	case err != nil && (*kept == nil || (*kept).Error() != err.Error()):
		r.Report(Event{Message: effect + ": " + describe(err)})
	case err == nil && *kept != nil:
		r.Report(Event{Message: "back to normal"})
	}
	*kept = err
}

func describe(err error) string {
	explained := engine.Explain(err)
	if explained.Hint == "" {
		return explained.Message
	}
	return explained.Message + "; " + explained.Hint
}
