package journal

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// Report sums up Changes, with or without a Journal.
type Report struct {
	Active int `json:"active"`
	Ended  int `json:"ended"`
	Tally
	// Resolved counts the bugs that were verified. The mean is null without any.
	Resolved       int    `json:"resolved"`
	MeanResolution *int64 `json:"mean_time_to_resolution_seconds"`
	// Steps come by Workflow and Track, each in its Plan's order.
	Steps   []StepFigures   `json:"steps"`
	Changes []ChangeFigures `json:"changes"`
	// Unreadable names the Changes that were left out.
	Unreadable []string `json:"unreadable"`
}

// StepFigures sum up the visits to one step. An open visit counts until now.
type StepFigures struct {
	Workflow    string `json:"workflow"`
	Track       string `json:"track,omitempty"`
	Step        string `json:"step"`
	Visits      int    `json:"visits"`
	Seconds     int64  `json:"seconds"`
	MeanSeconds int64  `json:"mean_seconds"`
	Tally

	position int
}

// ChangeFigures sum up one Change.
type ChangeFigures struct {
	Change   string        `json:"change"`
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Workflow string        `json:"workflow"`
	State    change.Status `json:"state"`
	Severity string        `json:"severity,omitempty"`
	Started  time.Time     `json:"started"`
	Seconds  int64         `json:"seconds"`
	Tally
	Resolution *int64        `json:"time_to_resolution_seconds"`
	Steps      []StepFigures `json:"steps"`
}

func (f *StepFigures) add(more StepFigures) {
	f.Visits, f.Seconds = f.Visits+more.Visits, f.Seconds+more.Seconds
	f.MeanSeconds = f.Seconds / int64(max(f.Visits, 1))
	f.Tally.add(more.Tally)
}

func (t *Tally) add(more Tally) {
	t.GatesPassed += more.GatesPassed
	t.GatesFailed += more.GatesFailed
	t.ReworkRounds += more.ReworkRounds
}

func figuresOf(c *store.Change, h *History, now time.Time) ChangeFigures {
	f := ChangeFigures{
		Change: c.Name, ID: c.ID, Title: c.Title, Workflow: c.Workflow, State: c.Status, Severity: c.Journal.Severity,
		Started: c.Started.Time, Resolution: h.Resolution(),
	}
	steps := make([]StepFigures, len(c.Plan.Steps))
	for i, step := range c.Plan.Steps {
		steps[i] = StepFigures{Workflow: c.Workflow, Track: c.Track, Step: step.ID, position: i}
	}
	for _, visit := range h.Visits {
		spent := seconds(visit.Entered, cmp.Or(visit.Left, now))
		steps[c.Plan.Index(visit.Step.ID)].add(StepFigures{Visits: 1, Seconds: spent})
		f.Seconds += spent
	}
	for _, gate := range h.Gates {
		steps[gate.Step-1].count(gate)
	}
	f.count(h.Gates...)
	f.Steps = slices.DeleteFunc(steps, func(s StepFigures) bool { return s.Visits == 0 })
	return f
}

// Summarize reports on the Changes of rows. It tells progress how many it has read.
func Summarize(repo *gitstate.Repo, rows []store.Row, now time.Time, progress func(done int)) (*Report, error) {
	r := &Report{Steps: []StepFigures{}, Changes: []ChangeFigures{}, Unreadable: []string{}}
	plans := map[string]*workflow.Plan{}
	for batch := range slices.Chunk(rows, 500) {
		changes, err := readChanges(repo, batch, plans)
		if err != nil {
			return nil, err
		}
		if err := readRecords(repo, changes); err != nil {
			return nil, err
		}
		for i, c := range changes {
			if c.unreadable {
				r.Unreadable = append(r.Unreadable, batch[i].Name)
				continue
			}
			slices.Reverse(c.records)
			history, err := Of(repo, c.Change).historyFrom(c.records)
			if err != nil {
				return nil, err
			}
			r.Changes = append(r.Changes, figuresOf(c.Change, history, now))
		}
		progress(len(r.Changes) + len(r.Unreadable))
	}
	r.total()
	return r, nil
}

func (r *Report) total() {
	var resolution int64
	position := map[[3]string]int{}
	for _, c := range r.Changes {
		if r.add(c.Tally); c.State == change.Active {
			r.Active++
		}
		if c.Resolution != nil {
			r.Resolved, resolution = r.Resolved+1, resolution+*c.Resolution
			r.MeanResolution = new(resolution / int64(r.Resolved))
		}
		for _, step := range c.Steps {
			key := [3]string{step.Workflow, step.Track, step.Step}
			if i, known := position[key]; known {
				r.Steps[i].add(step)
			} else {
				position[key], r.Steps = len(r.Steps), append(r.Steps, step)
			}
		}
	}
	r.Ended = len(r.Changes) - r.Active
	slices.SortStableFunc(r.Steps, func(a, b StepFigures) int {
		return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.Track, b.Track), cmp.Compare(a.position, b.position))
	})
}

// reading is a Change on its way into a report.
type reading struct {
	*store.Change
	unreadable bool
	// records has those read so far, newest first, and next the one before them.
	records []*store.Record
	next    string
}

// readChanges reads all states in one round trip, and each distinct Plan once.
func readChanges(repo *gitstate.Repo, rows []store.Row, plans map[string]*workflow.Plan) ([]reading, error) {
	revs := make([]string, len(rows))
	for i, row := range rows {
		revs[i] = string(row.Tip) + ":state.json"
	}
	changes := make([]reading, len(rows))
	err := repo.Each(revs, func(i int, file gitstate.Object) {
		state, err := change.DecodeState(file.Data)
		changes[i] = reading{Change: &store.Change{State: state, Tip: rows[i].Tip}, unreadable: err != nil || rows[i].Status == store.Unreadable}
	})
	if err != nil {
		return nil, err
	}
	for i := range changes {
		c := &changes[i]
		if c.unreadable {
			continue
		}
		if plans[c.Fingerprint] == nil {
			whole, err := store.New(repo).LoadAt(c.Key, c.Tip)
			if err != nil {
				return nil, err
			}
			plans[c.Fingerprint] = whole.Plan
		}
		c.Plan, c.next = plans[c.Fingerprint], c.LastRecord
	}
	return changes, nil
}

// readRecords walks back through all the Changes' visits side by side.
func readRecords(repo *gitstate.Repo, changes []reading) error {
	for {
		var revs []string
		var readers []*reading
		for i := range changes {
			if c := &changes[i]; c.next != "" && !c.unreadable {
				revs, readers = append(revs, c.next), append(readers, c)
			}
		}
		if len(revs) == 0 {
			return nil
		}
		err := repo.Each(revs, func(i int, blob gitstate.Object) {
			c, record := readers[i], &store.Record{}
			c.unreadable = json.Unmarshal(blob.Data, record) != nil || len(c.records) > c.Visit.Number
			c.records, c.next = append(c.records, record), record.Previous
		})
		if err != nil {
			return err
		}
	}
}
