package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// Board is many Changes at a glance.
type Board struct {
	Lanes []Lane `json:"lanes"`
	Cards []Card `json:"cards"`
}

// Lane is a Track that some card is on. It has the steps of all their Plans.
type Lane struct {
	Workflow string        `json:"workflow"`
	Track    string        `json:"track"`
	Label    string        `json:"label"`
	Steps    []StepSummary `json:"steps"`
}

// Card is a Change on a [Board].
type Card struct {
	Change   string        `json:"change"`
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Workflow string        `json:"workflow"`
	Track    string        `json:"track"`
	Branch   string        `json:"branch"`
	State    change.Status `json:"state"`
	Step     string        `json:"step"`
	Author   string        `json:"author"`
	// Since is when it entered its step, or ended.
	Since time.Time `json:"since"`
	// Review is needed, requested or approved in a step with a review gate.
	Review string `json:"review,omitempty"`
}

// BoardCache lets a long-lived caller pay only for the Changes that have moved.
// The zero value is ready, and safe for concurrent use.
type BoardCache struct {
	mu     sync.Mutex
	states map[string]*boardState
	plans  map[string]*workflow.Plan
}

// boardState is a Change at one tip of its ref. Its Change is nil if unreadable.
type boardState struct {
	tip    gitstate.ID
	change *store.Change
	// approved holds for as long as the branch stays at judgedAt.
	approved bool
	judgedAt []gitstate.ID
}

// Board lists Changes by name, with the Tracks that they are on.
func (e *Engine) Board(which Which, cache *BoardCache) (*Board, error) {
	list := e.store.Rows
	if which == ActiveChanges {
		list = e.store.ActiveRows
	}
	rows, err := list()
	if err != nil {
		return nil, err
	}
	if which == EndedChanges {
		rows = slices.DeleteFunc(rows, store.Row.IsOpen)
	}
	renames, err := e.store.Renames()
	if err != nil {
		return nil, err
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if err := cache.load(e, rows); err != nil {
		return nil, err
	}
	board, plans := &Board{Cards: make([]Card, len(rows))}, map[string]*workflow.Plan{}
	for i, row := range rows {
		card := &board.Cards[i]
		*card = Card{
			Change: row.Name, ID: row.Key, Workflow: row.Workflow, Track: row.Track, Step: row.Step,
			Branch: renames.Local(row.Key, row.Branch), State: store.Unreadable,
		}
		if state := cache.states[row.Key]; state.change != nil {
			state.fill(e, card)
			plans[state.change.Fingerprint] = state.change.Plan
		}
	}
	board.Lanes = lanesOf(plans)
	return board, nil
}

// load reads the states that have moved in one batch, and each Plan once.
func (cache *BoardCache) load(e *Engine, rows []store.Row) error {
	if cache.states == nil {
		cache.states, cache.plans = map[string]*boardState{}, map[string]*workflow.Plan{}
	}
	moved := slices.DeleteFunc(slices.Clone(rows), func(row store.Row) bool {
		return cache.states[row.Key] != nil && cache.states[row.Key].tip == row.Tip
	})
	changes, err := e.store.LoadRows(moved, cache.plans)
	for i, c := range changes {
		cache.states[moved[i].Key] = &boardState{tip: moved[i].Tip, change: c}
	}
	return err
}

func (b *boardState) fill(e *Engine, card *Card) {
	c := b.change
	card.State, card.Title, card.Author, card.Since = c.Status, c.Title, c.Started.Actor, c.Visit.Entered
	switch {
	case !c.IsActive():
		card.Since = c.Ended.Time
	case c.CurrentStep().Gate != workflow.GateReview:
	case len(c.Visit.Approvals) > 0 && b.isApproved(e, card.Branch):
		card.Review = "approved"
	case len(c.Visit.Requests) > 0:
		card.Review = "requested"
	default:
		card.Review = "needed"
	}
}

// isApproved reports whether an approval still stands. One that cannot be judged
// does not; the Change's own page says why.
func (b *boardState) isApproved(e *Engine, branch string) bool {
	tips, err := e.repo.BranchTips(branch)
	if err != nil {
		return false
	}
	if b.judgedAt != nil && slices.Equal(tips, b.judgedAt) {
		return b.approved
	}
	s, err := e.examine(b.change)
	if err != nil {
		return false
	}
	blocker, err := s.gateBlocker(s.Plan.Exits(s.CurrentStep()))
	b.approved, b.judgedAt = blocker == nil && err == nil, orEmpty(tips)
	return b.approved
}

// lanesOf joins the Plans that were frozen from one Track at different times.
func lanesOf(plans map[string]*workflow.Plan) []Lane {
	lanes := []Lane{}
	for _, fingerprint := range slices.Sorted(maps.Keys(plans)) {
		plan := plans[fingerprint]
		i := slices.IndexFunc(lanes, func(l Lane) bool { return l.Workflow == plan.Workflow && l.Track == plan.Track })
		if i < 0 {
			i, lanes = len(lanes), append(lanes, Lane{Workflow: plan.Workflow, Track: plan.Track, Label: plan.Label})
		}
		lane, at := &lanes[i], -1
		for _, step := range plan.Steps {
			if known := slices.IndexFunc(lane.Steps, func(s StepSummary) bool { return s.ID == step.ID }); known >= 0 {
				at = known
				continue
			}
			at++
			lane.Steps = slices.Insert(lane.Steps, at, StepSummary{ID: step.ID, Label: step.Label, Gate: step.Gate})
		}
	}
	slices.SortFunc(lanes, func(a, b Lane) int { return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.Track, b.Track)) })
	return lanes
}
