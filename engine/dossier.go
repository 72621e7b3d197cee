package engine

import (
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/workflow"
)

// Dossier is one Change at one moment, for a reviewer to browse. Its files and
// documents are fetched a few at a time, and stay those that Content names
// however the branch moves on.
type Dossier struct {
	// Status lists no files: Sets has them.
	Status  *Status        `json:"status"`
	Plan    *workflow.Plan `json:"plan"`
	Started change.Stamp   `json:"started"`
	// Content is for [ReviewOptions.Content]. It is empty where nothing can be approved.
	Content string        `json:"content"`
	Exits   []Exit        `json:"exits"`
	Reviews []ReviewState `json:"reviews"`
	Sets    []FileSet     `json:"sets"`
	// Documents has the first of the Change's Markdown files, inputs first.
	Documents []DocumentState `json:"documents"`
}

// Exit is a way out of the current step.
type Exit struct {
	Event string `json:"event"`
	// To is empty for finishing.
	To string `json:"to"`
	// Kind is forward, return or abandon.
	Kind string `json:"kind"`
}

// FileSet is the files of one visit or, where Visit is zero, of the whole Change
// or of what has changed since its last review.
type FileSet struct {
	// Kind is all, since-review or visit.
	Kind    string    `json:"kind"`
	Visit   int       `json:"visit"`
	Step    string    `json:"step"`
	Entered time.Time `json:"entered,omitzero"`
	// Event is the way that the visit was left, if it was.
	Event string `json:"event"`
	Count int    `json:"count"`

	files []delta.File
}

// Dossier gathers a Change. It starts none of the project's commands.
func (e *Engine) Dossier(name string) (*Dossier, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	status, s, err := e.statusOf(c)
	if err != nil {
		return nil, err
	}
	status.Files = []Output{}
	d := &Dossier{Status: status, Plan: c.Plan, Started: c.Started, Exits: s.exits(), Reviews: []ReviewState{}, Sets: []FileSet{}}
	// Where the work cannot be told from others', a blocker says so and the rest is still shown.
	for _, add := range []func(*Dossier) error{s.addWholeWork, s.addReviews, s.addVisits} {
		if err := add(d); err != nil && !isUnknown(err) {
			return nil, err
		}
	}
	d.listDocuments()
	return d, nil
}

func (s *subject) exits() []Exit {
	exits := []Exit{}
	if !s.IsActive() {
		return exits
	}
	step := s.CurrentStep()
	for _, edge := range s.Plan.Exits(step) {
		exit := Exit{Event: edge.Event, To: edge.To, Kind: "abandon"}
		if s.Plan.IsForward(step, edge) {
			exit.Kind = "forward"
		} else if s.Plan.IsReturn(step, edge) {
			exit.Kind = "return"
		}
		exits = append(exits, exit)
	}
	return exits
}

func (d *Dossier) add(set FileSet, files []delta.File) {
	set.files, set.Count = files, len(files)
	d.Sets = append(d.Sets, set)
}

func (s *subject) addWholeWork(d *Dossier) error {
	files, err := s.wholeWork()
	d.add(FileSet{Kind: "all"}, files)
	return err
}

func (s *subject) addReviews(d *Dossier) (err error) {
	if !s.IsActive() || s.CurrentStep().Gate != workflow.GateReview {
		return nil
	}
	content, err := s.reviewedContent()
	if err != nil {
		return err
	}
	d.Content = content
	for _, review := range slices.Concat(s.Visit.Requests, s.Visit.Approvals) {
		state, err := s.reviewState(review)
		if err != nil {
			return err
		}
		d.Reviews = append(d.Reviews, state)
	}
	if s.Reviewed.ID == "" {
		return nil
	}
	files, err := s.differences(s.Reviewed.Work)
	if len(files) > 0 {
		d.add(FileSet{Kind: "since-review"}, files)
	}
	return err
}

func (s *subject) addVisits(d *Dossier) error {
	records, err := s.records()
	skills := map[string]string{}
	for _, record := range records {
		d.add(FileSet{Kind: "visit", Visit: record.Number, Step: record.Step, Entered: record.Entered, Event: record.Event}, record.Files)
		for _, file := range record.Files {
			skills[string(file.Path)] = file.Skill
		}
	}
	for i, file := range d.Sets[0].files {
		d.Sets[0].files[i].Skill = skills[string(file.Path)]
	}
	return err
}
