package journal

import (
	"strings"
	"time"
	"unicode/utf8"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
)

// Kind is a type of entry. Each has a log of its own.
type Kind string

// The kinds that people add.
const (
	Decision  Kind = "decision"
	Blocker   Kind = "blocker"
	Learning  Kind = "learning"
	Comment   Kind = "comment"
	Update    Kind = "update"
	StoryNote Kind = "story"
	Milestone Kind = "milestone"
)

// The kinds that record what commands did.
const (
	FailedGate Kind = "gate"
	JiraSync   Kind = "sync"
	handEdit   Kind = "edit"
)

func peoplesKinds() []Kind {
	return []Kind{Decision, Blocker, Learning, Comment, Update, StoryNote, Milestone}
}

func kinds() []Kind { return append(peoplesKinds(), FailedGate, JiraSync, handEdit) }

// Entry is one line of a log. It never changes.
type Entry struct {
	// ID comes first, so that a line can be passed over without being parsed.
	ID string `json:"id"`
	// Number is above that of every entry of its kind that its author had seen.
	Number int       `json:"number"`
	Author string    `json:"author"`
	Role   string    `json:"role,omitempty"`
	Time   time.Time `json:"time"`
	Visit  int       `json:"visit"`
	Text   string    `json:"text,omitempty"`
	Story  string    `json:"story,omitempty"`

	// Rationale and Impact explain a decision.
	Rationale string `json:"rationale,omitempty"`
	Impact    string `json:"impact,omitempty"`
	// Resolves is the blocker that this entry ends.
	Resolves string `json:"resolves,omitempty"`
	// Type is an update's or a story note's type, a milestone's name, the event of
	// a failed gate, or what started a sync.
	Type string `json:"type,omitempty"`
	// Status is an incident's or a story's. Title and Assignee are a story's.
	Status   string `json:"status,omitempty"`
	Title    string `json:"title,omitempty"`
	Assignee string `json:"assignee,omitempty"`
	// Imported marks a story as Jira had it, and Done one that Jira counted as done.
	Imported bool `json:"imported,omitempty"`
	Done     bool `json:"done,omitempty"`
	// At is when a milestone was reached.
	At time.Time `json:"at,omitzero"`
	// Items are a gate's unmet conditions, the sorts of thing that a sync sent, or
	// the files of an edit. Covers identifies the entries or edits themselves.
	Items  []string `json:"items,omitempty"`
	Covers []string `json:"covers,omitempty"`
}

// ShortID is enough of the id to name the entry.
func (e *Entry) ShortID() string { return e.ID[:min(len(e.ID), 8)] }

// By names the author, with their role and without their address.
func (e *Entry) By() string {
	name, _, _ := strings.Cut(e.Author, " <")
	if e.Role == "" {
		return name
	}
	return name + " (" + e.Role + ")"
}

// Validate checks what a user typed.
func (e *Entry) Validate() error {
	for _, value := range []string{e.Role, e.Text, e.Rationale, e.Impact, e.Type, e.Status, e.Title, e.Assignee} {
		if len(value) > change.MaxValue {
			return fault.New("too-large", "the text is %d bytes long; the limit is 64 KiB", len(value)).
				WithHint("put long text in a Markdown file in the Journal's folder")
		}
		if !utf8.ValidString(value) {
			return fault.New("invalid-value", "the text is not valid UTF-8").WithHint("convert it to UTF-8 first")
		}
	}
	if e.Story != "" {
		return ValidateKey(e.Story)
	}
	return nil
}
