package afk

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/brief"
	"git-tenon/engine/runlog"
)

// keptLogs is how many ended Changes without a workspace keep their log.
const keptLogs = 100

func (r *runner) startSweep(ctx context.Context, b *brief.Brief) {
	r.nextSweep = time.Now().Add(sweepEvery)
	if ids, err := r.shelf.IDs(); len(ids) == 0 && err == nil {
		return
	}
	r.spawn(func() func() {
		if err := r.sweep(ctx, b); err != nil && ctx.Err() == nil {
			r.Report(Event{Message: "old workspaces were not tidied: " + describe(err)})
		}
		return func() {}
	})
}

// sweep removes the workspaces of ended Changes that have since been merged, and the oldest logs.
func (r *runner) sweep(ctx context.Context, b *brief.Brief) error {
	e, err := r.open(ctx, engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()
	ended, err := e.List(engine.EndedChanges)
	if err != nil {
		return err
	}
	var spent []string
	since, t := map[string]time.Time{}, &terms{Brief: b}
	for _, summary := range ended {
		record, err := r.shelf.Read(summary.ID)
		switch {
		case err != nil || ctx.Err() != nil:
			return err
		case record.Workspace != "":
			j := &job{runner: r, terms: t, ctx: ctx, id: summary.ID, home: e}
			if err := j.tidy(); err != nil {
				r.Report(Event{Change: summary.Change, Step: summary.Step.ID, State: runlog.Done, Message: "its workspace stays: " + describe(err)})
			}
		case record.State != "" && !record.Unpublished:
			spent, since[summary.ID] = append(spent, summary.ID), record.Since
		}
	}
	slices.SortFunc(spent, func(a, b string) int { return since[b].Compare(since[a]) })
	for _, id := range spent[min(keptLogs, len(spent)):] {
		if err := r.shelf.Forget(id); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) tidy() (err error) {
	if j.run, err = j.runner.shelf.Hold(j.id); j.run == nil {
		return err
	}
	defer j.run.Release()
	if err := j.look(j.home); err != nil || j.change.IsActive() {
		return err
	}
	if kept, err := j.removeWorkspace(); kept != "" || err != nil {
		return err
	}
	j.tell(runlog.Done, "removed its workspace")
	return j.run.Save()
}

// removeWorkspace removes an ended Change's workspace, or says what work keeps it.
func (j *job) removeWorkspace() (kept string, err error) {
	if j.run.Workspace == "" {
		return "", nil
	}
	if isAbsent(j.run.Workspace) {
		return "", j.runner.shelf.Exclusively(j.discardWorkspace)
	}
	if kept, err := j.workLeft(); kept != "" || err != nil {
		return kept, err
	}
	if j.Config.Hooks.BeforeRemove != "" {
		if j.permits == nil {
			permits, _, err := j.home.AdmitBrief(j.Brief)
			if err != nil {
				return "", err
			}
			j.permits = permits
		}
		if err := j.hook(context.WithoutCancel(j.ctx), brief.BeforeRemove); err != nil {
			j.run.Log.Printf("%s", describe(err))
		}
		if kept, err := j.workLeft(); kept != "" || err != nil {
			return kept, err
		}
	}
	err = j.runner.shelf.Exclusively(func() error { return j.home.Repo().RemoveWorktree(j.run.Workspace) })
	if err == nil {
		j.run.Workspace = ""
	}
	return "", err
}

func (j *job) workLeft() (string, error) {
	defer j.leaveWorkspace()
	if err := j.openWorkspace(); err != nil {
		return "", err
	}
	repo := j.there.Repo()
	head, err := repo.Resolve("HEAD")
	if err != nil {
		return "", err
	}
	if merged, err := j.there.Merged(j.change, head); !merged || err != nil {
		return "unmerged work", err
	}
	if dirty, err := repo.Dirty(); dirty || err != nil {
		return "uncommitted work", err
	}
	return "", nil
}

// recover clears up after a runner that was killed in the middle of this Change.
func (j *job) recover() {
	j.run.Log.Printf("the runner %s was killed; going on from what it left", j.run.Runner)
	killStrays(j.run.Runner, j.id)
	defer j.leaveWorkspace()
	if j.run.Workspace != "" && j.openWorkspace() == nil {
		_ = os.Remove(filepath.Join(j.there.Repo().GitDir, "index.lock")) // there only if one of them was a git
	}
}
