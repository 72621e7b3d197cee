package journal

import (
	"cmp"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
)

// Reached is a milestone with its time.
type Reached struct {
	Name string    `json:"name"`
	Time time.Time `json:"time"`
	Note string    `json:"note,omitempty"`
}

// RootCauseGate is the gate that a severe bug passes only with its investigation.
const RootCauseGate = "root-cause-gate"

// Milestones lists the milestones of a bug in their order.
func Milestones() []string {
	return []string{"reported", "investigation-started", "root-cause-found", "fix-deployed", "verified"}
}

// milestoneGates has, for each milestone, the gate that reaches it.
func milestoneGates() []string {
	return []string{"", "triage-gate", RootCauseGate, "deploy-gate", "verification-gate"}
}

// milestones takes a bug's from its gates, unless somebody gave the time.
func (j *Journal) milestones(gates []Gate) ([]Reached, error) {
	entries, err := j.Entries(Milestone)
	reached := []Reached{}
	if j.c.Journal.Severity == "" && len(entries) == 0 {
		return reached, err
	}
	for i, name := range Milestones() {
		milestone := Reached{Name: name}
		if i == 0 {
			milestone.Time = j.c.Started.Time
		}
		for _, gate := range gates {
			if gate.Result != Passed || gate.GateID != milestoneGates()[i] {
				continue
			}
			// An investigation starts once. What follows is taken back with the work, and reached anew.
			if i == 1 {
				milestone.Time = cmp.Or(milestone.Time, gate.Timestamp)
			} else if j.c.Status == change.Finished || gate.Step <= j.c.Plan.Index(j.c.Step) {
				milestone.Time = gate.Timestamp
			}
		}
		for _, entry := range entries {
			if entry.Type == name {
				milestone.Time, milestone.Note = entry.At, entry.Text
			}
		}
		if !milestone.Time.IsZero() {
			reached = append(reached, milestone)
		}
	}
	return reached, err
}

// Resolution is the time in seconds from reported to verified, or nil before that.
func (h *History) Resolution() *int64 {
	if len(h.Milestones) == 0 || last(h.Milestones, 1)[0].Name != "verified" {
		return nil
	}
	return new(seconds(h.Milestones[0].Time, last(h.Milestones, 1)[0].Time))
}

// AddMilestone adds a milestone that was reached at entry.At, or else now. It
// refuses a time that would have a bug resolved before it was reported.
func (d *Draft) AddMilestone(entry Entry) (*Entry, error) {
	history, err := d.History()
	if err != nil {
		return nil, err
	}
	added := d.Add(Milestone, entry)
	added.At = cmp.Or(added.At, added.Time).UTC()
	times := map[string]time.Time{"reported": d.c.Started.Time}
	for _, milestone := range append(history.Milestones, Reached{Name: added.Type, Time: added.At}) {
		times[milestone.Name] = milestone.Time
	}
	reported, resolved := times["reported"], cmp.Or(times["verified"], added.Time)
	if !entry.At.IsZero() && reported.After(resolved) {
		return nil, fault.New("invalid-value", "the bug would count as reported at %s, but it must have been by %s", when(reported), when(resolved)).
			WithHint("check the time and its zone, or first run git tenon journal milestone reported --at <time>")
	}
	return added, nil
}
