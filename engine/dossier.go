package engine

import (
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/memo"
	"git-tenon/engine/text"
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
	Exits   []Exit         `json:"exits"`
	ShownWork
	// Documents has the first of the Change's Markdown files, inputs first.
	Documents []DocumentState `json:"documents"`
}

// ShownWork is the part of a [Dossier] whose cost grows with the Change's files. It
// follows from the Change's commit and its own commits, so Dossiers share it.
type ShownWork struct {
	// Content is for [ReviewOptions.Content]. It is empty where nothing can be approved.
	Content string        `json:"content"`
	Reviews []ReviewState `json:"reviews"`
	Sets    []FileSet     `json:"sets"`

	documents []delta.File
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

// Dossier gathers a Change. It starts none of the project's commands. known
// carries what need not be worked out again from one Dossier of the Change to the next.
func (e *Engine) Dossier(name string, known *memo.Memo) (*Dossier, error) {
	e.store.Memo = known
	defer known.Sweep()
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	status, s, err := e.statusOf(c)
	if err != nil {
		return nil, err
	}
	status.Files = []Output{}
	d := &Dossier{Status: status, Plan: c.Plan, Started: c.Started, Exits: s.exits()}
	identity := string(c.Tip)
	if c.IsActive() {
		if work, err := s.work(); err == nil {
			identity += work.Identity()
		} else {
			known = nil
		}
	}
	// Where the work cannot be told from others', a blocker says so and the rest is still shown.
	if d.ShownWork, err = memo.Get(known, identity, s.shownWork); err != nil && !isUnknown(err) {
		return nil, err
	}
	d.listDocuments()
	return d, nil
}

// shownWork goes on past what is unknown, and then returns that error too.
func (s *subject) shownWork() (shown ShownWork, unknown error) {
	shown.Reviews = []ReviewState{}
	for _, add := range []func(*ShownWork) error{s.addWholeWork, s.addReviews, s.addVisits} {
		if err := add(&shown); isUnknown(err) {
			unknown = err
		} else if err != nil {
			return shown, err
		}
	}
	return shown, unknown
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

func (d *ShownWork) add(set FileSet, files []delta.File) {
	set.files, set.Count = files, len(files)
	d.Sets = append(d.Sets, set)
}

func (s *subject) addWholeWork(d *ShownWork) error {
	files, err := s.wholeWork()
	d.add(FileSet{Kind: "all"}, files)
	d.documents = documents(files)
	return err
}

func (s *subject) addReviews(d *ShownWork) (err error) {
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

func (s *subject) addVisits(d *ShownWork) error {
	records, err := s.records()
	skills := map[text.RawPath]string{}
	for _, record := range records {
		d.add(FileSet{Kind: "visit", Visit: record.Number, Step: record.Step, Entered: record.Entered, Event: record.Event}, record.Files)
		for _, file := range record.Files {
			if file.Skill == "" {
				delete(skills, file.Path)
			} else {
				skills[file.Path] = file.Skill
			}
		}
	}
	for i, file := range d.Sets[0].files {
		d.Sets[0].files[i].Skill = skills[file.Path]
	}
	return err
}
