package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// StartOptions describe a new Change. Only Name is needed.
type StartOptions struct {
	Name, Title     string
	Workflow, Track string
	// Base is the branch, or any revision, that the work is measured against.
	Base string
	// Branch and Worktree put the Change on another branch than the current one,
	// which is made if need be.
	Branch, Worktree string
	// Adopt makes the commits that are already on the branch the first visit's own.
	Adopt   bool
	Journal JournalOptions
}

// Started reports a new Change.
type Started struct {
	Summary
	Base     string   `json:"base"`
	Worktree string   `json:"worktree,omitempty"`
	Notices  []string `json:"notices"`
	Next     []string `json:"next"`
}

// Start freezes a Plan and starts a Change on it. It checks all that it can
// before it writes anything.
func (e *Engine) Start(opts StartOptions) (*Started, error) {
	init := &change.Init{ID: change.NewID(), Name: opts.Name, Title: opts.Title}
	if err := cmp.Or(init.Validate(), e.requireWorkTree()); err != nil {
		return nil, err
	}
	if _, err := gitstate.Version(); err != nil {
		return nil, err
	}
	actor, err := e.repo.Identity()
	if err != nil {
		return nil, err
	}
	plan, err := e.choosePlan(opts)
	if err != nil {
		return nil, err
	}
	place, err := e.choosePlace(opts)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(e.requireFree(opts.Name, place.branch), checkOpenSpecName(plan, opts.Name)); err != nil {
		return nil, err
	}
	beginJournal, err := e.prepareJournal(plan, opts)
	if err != nil {
		return nil, err
	}
	init.Branch, init.Base, init.Trunk = place.branch, place.base, place.trunk
	work, err := e.snapshotAtStart(place)
	if err != nil {
		return nil, err
	}
	uncovered, err := e.uncovered(work)
	if err != nil {
		return nil, err
	}
	inherited := work
	if opts.Adopt {
		if inherited, err = work.Without(e.repo, uncovered); err != nil {
			return nil, err
		}
		work.Relabel(uncovered, delta.Label{Visit: 1, Step: plan.Steps[0].ID})
	}

	if err := e.repo.MakeLocalDir(); err != nil {
		return nil, err
	}
	if err := e.occupy(place); err != nil {
		return nil, err
	}
	var c *store.Change
	err = e.store.UpdateAs(actor, func(tx *store.Tx) (err error) {
		if err := e.requireFree(opts.Name, place.branch); err != nil {
			return err
		}
		if init.Work, err = tx.Mark(work); err != nil {
			return err
		}
		if init.Inherited, err = tx.Mark(inherited); err != nil {
			return err
		}
		if c, err = tx.Start(plan, init); err != nil {
			return err
		}
		return beginJournal(tx, c)
	})
	if err != nil {
		return nil, err
	}
	started := &Started{Summary: summarize(c, place.branch), Base: place.base, Worktree: place.worktree, Next: []string{"git tenon status"}}
	if opts.Adopt {
		uncovered = nil
	}
	started.Notices = append(startNotices(place, uncovered), e.afterStart(c, place.worktree)...)
	if place.worktree != "" {
		started.Next = []string{"cd " + text.Shell(place.worktree), "git tenon status"}
	}
	return started, nil
}

func startNotices(place place, uncovered []gitstate.ID) []string {
	notices := []string{}
	if place.branch == place.base {
		notices = append(notices, fmt.Sprintf("this Change lives on the base branch %s itself; init --branch <name> gives a Change a branch of its own", place.base))
	}
	if len(uncovered) > 0 {
		notices = append(notices, fmt.Sprintf("branch %s already has %s that no Change covers; to make that this step's work (as --adopt does): git tenon task adopt",
			place.branch, text.Count(len(uncovered), "commit")))
	}
	return notices
}

// choosePlan compiles the Track that was named, or that the title routes to.
func (e *Engine) choosePlan(opts StartOptions) (*workflow.Plan, error) {
	name, id := opts.Workflow, opts.Track
	// Reports write a Track as <workflow>:<track>, so either flag takes that alone.
	if before, after, both := strings.Cut(name+id, ":"); both && (name == "" || id == "") {
		name, id = before, after
	}
	found, err := e.Library().Find(cmp.Or(name, workflow.Default))
	if err != nil {
		return nil, err
	}
	if id == "" && found.Name == workflow.Default {
		if routing := workflow.Choose(opts.Title, []*workflow.Workflow{found}); opts.Title != "" && routing.Selected != nil {
			id = routing.Selected.Track
		} else if slices.ContainsFunc(found.Tracks, func(track workflow.Track) bool { return track.ID == lightestTrack }) {
			id = lightestTrack
		}
	}
	track, err := found.Track(id)
	if err != nil {
		return nil, err
	}
	return track.Plan, nil
}

// lightestTrack is the Track of the default Workflow for a Change with no title.
const lightestTrack = "lite"

// requireFree refuses a name or a branch that an active Change has.
func (e *Engine) requireFree(name, branch string) error {
	switch rows, err := e.store.ActiveNamed(name); {
	case err != nil:
		return err
	case len(rows) == 0:
		return e.requireFreeBranch(branch)
	case rows[0].Name == name:
		return fault.New("name-taken", "an active Change named %s already exists, on branch %s", name, rows[0].Branch).
			WithHint("choose another name, or see that one: git tenon status %s", text.Shell(name))
	default:
		return fault.New("name-taken", "%s differs from the active Change %s only by case, which some file systems ignore", name, rows[0].Name).
			WithHint("choose another name")
	}
}

func (e *Engine) requireFreeBranch(branch string) error {
	changes, err := e.store.ActiveOn(branch)
	if err != nil || len(changes) == 0 {
		return err
	}
	return fault.New("branch-taken", "branch %s already has the active Change %s", branch, changes[0].Name).
		WithHint("use another branch (init takes --branch <name>), or end that Change first: git tenon status %s", text.Shell(changes[0].Name))
}

// snapshotAtStart records what is on the branch before the Change.
func (e *Engine) snapshotAtStart(place place) (*delta.Snapshot, error) {
	scope := delta.Scope{Floor: place.floor}
	var err error
	if scope.Bases, err = e.baseTips(place.branch, place.branch == place.base, place.base, place.trunk); err != nil {
		return nil, err
	}
	if len(scope.Bases) == 0 && len(scope.Floor) == 0 {
		scope.Floor = []gitstate.ID{place.tip} // on a base that was never pushed, all so far is the base
	}
	source := delta.Source{Tip: place.tip}
	work, err := delta.Measure(e.repo, scope, source, delta.ContentOf(e.repo, source))
	if err != nil {
		return nil, err
	}
	return work.Snapshot(&delta.Snapshot{}, delta.Label{})
}
