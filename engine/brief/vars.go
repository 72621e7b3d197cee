package brief

import (
	"reflect"
	"strings"
	"time"

	"github.com/osteele/liquid"
)

// Vars are the template's variables, named by their liquid tags. Empty text and
// a zero number or time are null there, since Liquid counts "" and 0 as true.
type Vars struct {
	Issue Issue `liquid:"issue"`
	// Attempt is 0 on the first attempt and 1 on the first retry.
	Attempt  int       `liquid:"attempt"`
	Change   Change    `liquid:"change"`
	Step     Step      `liquid:"step"`
	Inputs   []Input   `liquid:"inputs"`
	Blockers []Blocker `liquid:"blockers"`
}

// Issue is the tracker's issue, or the Change described as one.
type Issue struct {
	ID          string    `liquid:"id"`
	Identifier  string    `liquid:"identifier"`
	Title       string    `liquid:"title"`
	Description string    `liquid:"description"`
	Priority    string    `liquid:"priority"`
	State       string    `liquid:"state,status"`
	Assignee    string    `liquid:"assignee"`
	BranchName  string    `liquid:"branch_name"`
	URL         string    `liquid:"url"`
	Labels      []string  `liquid:"labels"`
	BlockedBy   []Link    `liquid:"blocked_by"`
	Comments    []Comment `liquid:"comments"`
	CreatedAt   time.Time `liquid:"created_at"`
	UpdatedAt   time.Time `liquid:"updated_at"`
}

// Link is an issue that another waits for.
type Link struct {
	ID         string `liquid:"id"`
	Identifier string `liquid:"identifier"`
	State      string `liquid:"state,status"`
}

// Comment is a comment on an [Issue].
type Comment struct {
	Author    string    `liquid:"author"`
	Body      string    `liquid:"body"`
	CreatedAt time.Time `liquid:"created_at"`
}

// Change is the piece of work.
type Change struct {
	ID       string `liquid:"id"`
	Name     string `liquid:"name"`
	Workflow string `liquid:"workflow"`
	Track    string `liquid:"track"`
	Branch   string `liquid:"branch"`
}

// Step is where the Change stands.
type Step struct {
	ID     string `liquid:"id"`
	Label  string `liquid:"label"`
	Prompt string `liquid:"prompt"`
}

// Input is a document that the step must read.
type Input struct {
	Path    string `liquid:"path"`
	Content string `liquid:"content"`
}

// Blocker is an unmet condition for leaving the step.
type Blocker struct {
	Message string `liquid:"message"`
	Hint    string `liquid:"hint"`
}

// record is a struct as Liquid sees it.
type record liquid.Bindings

// String makes {{ step }} print what a reader would call the step.
func (r record) String() string {
	for _, key := range []string{"identifier", "name", "path", "message", "body", "id"} {
		if value, ok := r[key].(string); ok {
			return value
		}
	}
	return ""
}

func bind(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = bind(v.Index(i))
		}
		return items
	case isRecord(v.Type()):
		r := record{}
		for name, field := range fieldsOf(v.Type()) {
			r[name] = bind(v.FieldByIndex(field.Index))
		}
		return r
	case v.IsZero():
		return nil
	}
	return v.Interface()
}

func isRecord(t reflect.Type) bool {
	return t != nil && t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]()
}

func fieldsOf(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for field := range t.Fields() {
		for name := range strings.SplitSeq(field.Tag.Get("liquid"), ",") {
			fields[name] = field
		}
	}
	return fields
}
