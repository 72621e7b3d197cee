package afk

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/brief"
	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// parking is why a Change needs no second look yet, which keeps an idle poll to the index.
type parking struct {
	// tip is the state that was looked at. Any event ends the parking.
	tip gitstate.ID
	// stamp, if set, ends it when any Change moves, and until, if set, at that time.
	stamp string
	until time.Time
	// awaited says that a run with Once stays for until.
	awaited bool
}

// terms are a Brief as one dispatch found it, with its commands past the gate.
type terms struct {
	*brief.Brief
	permits map[string]*command.Permit
	gate    *command.Gate
}

// poll stops the jobs that have left the queue, and starts those that are ready.
func (r *runner) poll(ctx context.Context) (err error) {
	now := time.Now()
	due := !r.refreshing && !now.Before(r.nextRefresh)
	defer func() {
		if due && err != nil {
			r.nextRefresh = now.Add(soon)
		} else if err != nil && !r.Once {
			r.wakeAt(now.Add(soon))
		}
	}()
	e, err := r.open(ctx, engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()
	rows, err := e.QueuedRows()
	if err != nil {
		return err
	}
	queued := map[string]bool{}
	for _, row := range rows {
		queued[row.ID] = true
	}
	if err := r.stopWithdrawn(e, queued); err != nil {
		return err
	}
	for _, id := range r.unpublished {
		if !queued[id] {
			rows, queued[id] = append(rows, store.Row{ID: id}), true
		}
	}
	maps.DeleteFunc(r.parked, func(id string, _ parking) bool { return !queued[id] })

	b, err := e.Briefs().Resolve()
	if err != nil {
		return err
	}
	if due {
		r.refresh(ctx, b)
	}
	if !now.Before(r.nextSweep) {
		r.startSweep(ctx, b)
	}
	if !r.refreshed {
		return nil
	}
	return r.dispatch(ctx, e, &terms{Brief: b}, rows)
}

// refresh asks the remote and the tracker, beside the loop, as either may be slow.
func (r *runner) refresh(ctx context.Context, b *brief.Brief) {
	interval := b.Config.Polling.Interval.Duration()
	if r.remote == nil && !b.Config.Tracker.Polled() {
		r.refreshed, r.nextRefresh, r.outage = true, time.Now().Add(interval), nil
		return
	}
	r.refreshing = true
	r.spawn(func() func() {
		unpublished, err := r.fetch(ctx)
		if err == nil {
			err = r.followTracker(ctx, b.Config.Tracker)
		}
		return func() {
			r.refreshing, r.refreshed, r.nextRefresh, r.unpublished = false, true, time.Now().Add(interval), unpublished
			r.note(&r.outage, err, "polling failed")
		}
	})
}

// refreshBy brings the next refresh forward, unless the remote is failing.
func (r *runner) refreshBy(t time.Time) {
	if r.outage == nil && t.Before(r.nextRefresh) {
		r.nextRefresh = t
	}
}

var errWithdrawn = errors.New("it was taken out of the queue")

func (r *runner) stopWithdrawn(e *engine.Engine, queued map[string]bool) error {
	for id, j := range r.jobs {
		if queued[id] {
			continue
		}
		a, err := e.Assignment(id)
		if err != nil {
			return err
		}
		// A job that has finished its Change still has to tidy up.
		if a.IsActive() && !a.Queue.Queued || a.Status == change.Terminated {
			j.stop(errWithdrawn)
		}
	}
	return nil
}

func (r *runner) dispatch(ctx context.Context, e *engine.Engine, t *terms, rows []store.Row) error {
	limits := t.Config.Agent
	for _, row := range rows {
		if r.jobs[row.ID] != nil || r.isParked(row) || !r.slots.take(row.ID, row.Step, limits) {
			continue
		}
		j, err := r.prepareJob(e, t, row)
		if j == nil {
			r.slots.free(row.ID)
			if err != nil {
				return err
			}
			continue
		}
		j.ctx, j.stop = context.WithCancelCause(ctx)
		r.jobs[row.ID] = j
		r.spawn(func() func() {
			parked := j.do()
			return func() { r.jobEnded(j, parked) }
		})
	}
	return nil
}

func (r *runner) isParked(row store.Row) bool {
	p, found := r.parked[row.ID]
	switch {
	case !found, row.Tip != "" && p.tip != row.Tip, p.stamp != "" && p.stamp != r.stamp:
		return false
	case p.until.IsZero(), r.Once && !p.awaited:
		return true
	case !time.Now().Before(p.until):
		return false
	}
	r.wakeAt(p.until)
	return true
}

func (r *runner) park(row store.Row, p parking) {
	p.tip = cmp.Or(p.tip, row.Tip)
	if r.parked[row.ID] = p; !p.until.IsZero() && (p.awaited || !r.Once) {
		r.wakeAt(p.until)
	}
}

// prepareJob returns nil for a Change that is not ready, or that another runner has.
func (r *runner) prepareJob(e *engine.Engine, t *terms, row store.Row) (*job, error) {
	if r.remote != nil {
		if taken, alive, look := r.remote.taken(row.ID); taken {
			// Only a later look shows whether the holder is alive, so a run with Once stays for it.
			if r.refreshBy(look); !alive && r.outage == nil {
				r.wakeAt(time.Now().Add(soon))
			}
			return nil, nil
		}
	}
	a, err := e.Assignment(row.ID)
	if err != nil { // one damaged Change must not hold up the others
		r.Report(Event{Change: row.Name, Step: row.Step, State: runlog.Waiting, Message: describe(err)})
		r.park(row, parking{until: time.Now().Add(sweepEvery)})
		return nil, nil
	}
	// Only a job fetches a branch, or publishes.
	if a.Awaited != nil && !slices.Contains(r.unpublished, a.ID) && (r.remote == nil || !a.Unfetched) {
		if _, told := r.parked[row.ID]; !told {
			r.Report(Event{Change: a.Name, Step: a.Step, State: runlog.Waiting, Message: describe(awaiting(a.Awaited))})
		}
		p := parking{}
		if len(a.Dependencies) > 0 {
			p.stamp = r.stamp
		}
		r.park(row, p)
		return nil, nil
	}
	if t.gate == nil {
		if t.permits, t.gate, err = e.AdmitBrief(t.Brief); err != nil {
			return nil, err
		}
	}
	run, err := r.shelf.Hold(a.ID)
	if run == nil {
		// A reader's glance at the lock looks the same, so one more try is waited for.
		_, again := r.parked[row.ID]
		r.park(row, parking{until: time.Now().Add(soon), awaited: !again})
		return nil, err
	}
	if run.Tip != string(a.Tip) {
		run.Failures = 0
	} else if run.State == runlog.Retrying && time.Now().Before(run.RetryAt) {
		r.park(row, parking{until: run.RetryAt, awaited: true})
		run.Release()
		return nil, nil
	}
	return &job{runner: r, terms: t, run: run, id: a.ID, change: a}, nil
}

func (r *runner) jobEnded(j *job, p *parking) {
	delete(r.jobs, j.id)
	delete(r.parked, j.id)
	r.slots.free(j.id)
	if p != nil {
		r.parked[j.id] = *p
	}
	if r.remote == nil {
		return
	}
	r.unpublished, r.stale = slices.DeleteFunc(r.unpublished, func(id string) bool { return id == j.id }), true
}
