package journal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// History is what a Change's visits add up to.
type History struct {
	Visits []Visit
	Gates  []Gate
	// Milestones are those reached, in the order of [Milestones].
	Milestones []Reached
}

// Visit is a stay in a step. Left is zero while it lasts.
type Visit struct {
	Step          *workflow.Step
	Entered, Left time.Time
}

// Gate is one attempt to leave a step.
type Gate struct {
	GateID    string      `json:"gate_id"`
	Step      int         `json:"step"`
	Agent     string      `json:"agent"`
	Result    string      `json:"result"`
	Timestamp time.Time   `json:"timestamp"`
	Details   GateDetails `json:"details"`
}

// GateDetails say how a gate was passed, or why it was not.
type GateDetails struct {
	By        string   `json:"by"`
	Event     string   `json:"event"`
	Approvers []string `json:"approvers,omitempty"`
	Unmet     []string `json:"unmet,omitempty"`
	// ReturnedTo is the step to which the work was sent back.
	ReturnedTo string `json:"returned_to,omitempty"`
}

// The results of a gate. Sending the work back is failing it.
const (
	Passed = "passed"
	Failed = "failed"
)

// History reads the Change's visits, gates and milestones.
func (j *Journal) History() (*History, error) { return j.history() }

func (j *Journal) readHistory() (*History, error) {
	records, err := j.store.Records(j.c)
	if err != nil {
		return nil, err
	}
	return j.historyFrom(records)
}

func (j *Journal) historyFrom(records []*store.Record) (*History, error) {
	refusals, err := j.Entries(FailedGate)
	if err != nil {
		return nil, err
	}
	refused := map[int][]*Entry{}
	for _, entry := range refusals {
		refused[entry.Visit] = append(refused[entry.Visit], entry)
	}
	if j.c.IsActive() {
		records = append(records, &store.Record{Number: j.c.Visit.Number, Step: j.c.Visit.Step, Entered: j.c.Visit.Entered})
	}
	h := &History{Gates: []Gate{}, Milestones: []Reached{}}
	for _, record := range records {
		step := j.c.Plan.Step(record.Step)
		if step == nil {
			return nil, j.damaged("a visit names the unknown step " + record.Step)
		}
		h.Visits = append(h.Visits, Visit{Step: step, Entered: record.Entered, Left: record.Left.Time})
		h.Gates = append(h.Gates, gatesOf(j.c.Plan, step, record, refused[record.Number])...)
	}
	h.Milestones, err = j.milestones(h.Gates)
	return h, err
}

func gatesOf(plan *workflow.Plan, step *workflow.Step, record *store.Record, refused []*Entry) (gates []Gate) {
	add := func(result string, at time.Time, details GateDetails) {
		gates = append(gates, Gate{
			GateID: GateID(step), Step: plan.Index(step.ID) + 1, Agent: cmp.Or(step.Role, details.By), Result: result, Timestamp: at, Details: details,
		})
	}
	for _, entry := range refused {
		add(Failed, entry.Time, GateDetails{By: entry.Author, Event: entry.Type, Unmet: entry.Items})
	}
	for _, edge := range plan.Exits(step) {
		switch details := (GateDetails{By: record.Left.Actor, Event: edge.Event, Approvers: record.Approvers}); {
		case edge.Event != record.Event:
		case plan.IsForward(step, edge):
			add(Passed, record.Left.Time, details)
		case plan.IsReturn(step, edge):
			details.ReturnedTo = edge.To
			add(Failed, record.Left.Time, details)
		}
	}
	return gates
}

// GateID is what leaving a step is called.
func GateID(step *workflow.Step) string { return cmp.Or(step.GateID, step.ID+"-gate") }

// Tally counts gates.
type Tally struct {
	GatesPassed  int `json:"gates_passed"`
	GatesFailed  int `json:"gates_failed"`
	ReworkRounds int `json:"rework_rounds"`
}

func (t *Tally) count(gates ...Gate) {
	for _, gate := range gates {
		if gate.Result == Passed {
			t.GatesPassed++
		} else {
			t.GatesFailed++
		}
		if gate.Details.ReturnedTo != "" {
			t.ReworkRounds++
		}
	}
}

// Iteration counts the visits to a step.
func (h *History) Iteration(step string) int {
	return len(slices.DeleteFunc(slices.Clone(h.Visits), func(v Visit) bool { return v.Step.ID != step }))
}

// seconds is never negative, though the two times may come from different clocks.
func seconds(from, to time.Time) int64 { return max(to.Unix()-from.Unix(), 0) }

// Duration words a number of seconds, such as 2h15m.
func Duration(seconds int64) string {
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm", seconds/60)
	}
	return fmt.Sprintf("%dh%dm", seconds/3600, seconds/60%60)
}
