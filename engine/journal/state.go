package journal

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"git-tenon/engine/change"
)

// state is state.json.
type state struct {
	WorkflowID    string         `json:"workflow_id"`
	WorkflowType  string         `json:"workflow_type"`
	Created       time.Time      `json:"created"`
	LastUpdated   time.Time      `json:"last_updated"`
	CurrentStep   currentStep    `json:"current_step"`
	GateHistory   []Gate         `json:"gate_history"`
	PendingSync   pendingSync    `json:"pending_sync"`
	SyncHistory   []pastSync     `json:"sync_history"`
	Metrics       metrics        `json:"metrics"`
	StatusUpdates []statusUpdate `json:"status_updates"`
}

type currentStep struct {
	Number  int       `json:"step_number"`
	Name    string    `json:"step_name"`
	Agent   string    `json:"agent"`
	Started time.Time `json:"started"`
}

type pendingSync struct {
	Decisions []pendingItem `json:"decisions"`
	Blockers  []pendingItem `json:"blockers"`
	Learnings []pendingItem `json:"learnings"`
	Comments  []pendingItem `json:"comments"`
}

type pendingItem struct {
	ID        string    `json:"id"`
	Timestamp time.Time `json:"timestamp"`
	Story     string    `json:"story,omitempty"`
	Text      string    `json:"text"`
}

type pastSync struct {
	Timestamp time.Time `json:"timestamp"`
	Trigger   string    `json:"trigger"`
	Items     []string  `json:"items_synced"`
}

type metrics struct {
	TotalIterations int    `json:"total_iterations"`
	GatesPassed     int    `json:"gates_passed"`
	GatesFailed     int    `json:"gates_failed"`
	TimeInWorkflow  string `json:"time_in_workflow"`
	Resolution      string `json:"time_to_resolution,omitempty"`
}

type statusUpdate struct {
	Timestamp time.Time `json:"timestamp"`
	Type      string    `json:"type"`
	Status    string    `json:"status,omitempty"`
	Summary   string    `json:"summary"`
}

func (j *Journal) stateJSON(limit int) (string, error) {
	p, c, step := &page{Journal: j, limit: limit}, j.c, j.c.CurrentStep()
	history, updated := p.past(), on(j.lastEvent())(p).Time
	var tally Tally
	tally.count(history.Gates...)
	s := state{
		WorkflowID: c.Journal.Folder, WorkflowType: c.Workflow, Created: c.Started.Time, LastUpdated: updated,
		CurrentStep: currentStep{Number: c.Plan.Index(step.ID) + 1, Name: step.Label, Agent: step.Role, Started: c.Visit.Entered},
		GateHistory: history.Gates, SyncHistory: []pastSync{}, StatusUpdates: []statusUpdate{},
		Metrics: metrics{
			TotalIterations: tally.ReworkRounds + 1, GatesPassed: tally.GatesPassed, GatesFailed: tally.GatesFailed,
			TimeInWorkflow: Duration(seconds(c.Started.Time, cmp.Or(c.Ended.Time, updated))),
		},
	}
	if resolution := history.Resolution(); resolution != nil {
		s.Metrics.Resolution = Duration(*resolution)
	}
	sent := on(j.sent())(p)
	pending := func(kind Kind) []pendingItem {
		items := []pendingItem{}
		for _, e := range on(j.logs[kind].latest(limit, sent))(p) {
			items = append(items, pendingItem{ID: e.ID, Timestamp: e.Time, Story: e.Story, Text: cmp.Or(e.Text, "resolved")})
		}
		return items
	}
	s.PendingSync = pendingSync{pending(Decision), pending(Blocker), pending(Learning), pending(Comment)}
	for _, e := range on(j.Entries(JiraSync))(p) {
		s.SyncHistory = append(s.SyncHistory, pastSync{Timestamp: e.Time, Trigger: e.Type, Items: e.Items})
	}
	for _, e := range on(j.Entries(Update))(p) {
		s.StatusUpdates = append(s.StatusUpdates, statusUpdate{Timestamp: e.Time, Type: e.Type, Status: e.Status, Summary: e.Text})
	}
	file, err := s.encode()
	return file, cmp.Or(p.err, err)
}

// encode gives the bytes of [change.Encode] in half its time, which every write saves.
func (s state) encode() (string, error) {
	var file strings.Builder
	err := jsonv2.MarshalWrite(&file, s, jsontext.WithIndent(" "), jsontext.EscapeForJS(true), jsonv2.FormatNilSliceAsNull(true))
	file.WriteString("\n")
	return file.String(), err
}

// Created reads from a state.json when its Change started. It is zero for any other file.
func Created(file []byte) time.Time {
	var s state
	_ = json.Unmarshal(file, &s)
	return s.Created
}

func (j *Journal) lastEvent() (change.Event, error) {
	files, err := j.repo.Read(string(j.c.Tip) + ":event.json")
	if err != nil {
		return change.Event{}, err
	}
	return change.DecodeEvent(files[0].Data)
}
