package chain

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"git-tenon/engine/yamledit"
)

// key is one key of a mapping, with its value as JSON.
type key struct{ name, value string }

func textKey(name, value string) key {
	quoted, _ := json.Marshal(value) // a string always encodes
	return key{name, string(quoted)}
}

func (d Draft) keys() []key {
	return []key{textKey("name", d.Name), textKey("description", d.Description)}
}

func (s DraftStep) keys() []key {
	return []key{
		textKey("name", s.Name),
		textKey("kind", string(s.Kind)),
		textKey("ref", s.Ref),
		{"required", strconv.FormatBool(s.Required)},
		{"pass_output", strconv.FormatBool(s.PassOutput)},
		textKey("output", string(cmp.Or(s.Output, Inherit))),
		{"timeout_s", strconv.Itoa(s.TimeoutS)},
	}
}

// over edits a file into the draft. What the draft has not changed keeps its bytes.
func (d Draft) over(old source) ([]byte, error) {
	var stored Draft
	file, err := yamledit.Parse(old.file, string(old.data))
	if err == nil && d.Version != "" {
		stored, err = old.draft()
	}
	if err != nil {
		return nil, err
	}
	for _, edit := range d.edits(stored) {
		if err := file.Apply(edit); err != nil {
			return nil, err
		}
	}
	text, err := file.Text()
	return []byte(text), err
}

// edits brings each step to its place in turn, which leaves the removed ones at the end.
func (d Draft) edits(stored Draft) []yamledit.Edit {
	edits := changes(nil, stored.keys(), d.keys(), Draft{}.keys())
	place := func(i int) yamledit.Path { return yamledit.Path{"steps", strconv.Itoa(i)} }
	blank, unplaced := DraftStep{Required: true}, slices.Clone(stored.Steps)
	for i, step := range d.Steps {
		was := blank
		if at := slices.IndexFunc(unplaced, func(s DraftStep) bool { return s.Origin == step.Origin }); at < 0 {
			edits = append(edits, yamledit.Edit{Op: "insert", Path: place(i), Value: json.RawMessage("{}")})
		} else {
			was = unplaced[at]
			unplaced = slices.Delete(unplaced, at, at+1)
			edits = append(edits, yamledit.Edit{Op: "move", Path: place(i + at), To: place(i)})
		}
		edits = append(edits, changes(place(i), was.keys(), step.keys(), blank.keys())...)
	}
	for range unplaced {
		edits = append(edits, yamledit.Edit{Op: "remove", Path: place(len(d.Steps))})
	}
	return edits
}

// changes sets the keys that differ, and removes those that are back at their default.
func changes(mapping yamledit.Path, was, now, defaults []key) (edits []yamledit.Edit) {
	for i, k := range now {
		path := append(slices.Clone(mapping), k.name)
		switch k {
		case was[i]:
		case defaults[i]:
			edits = append(edits, yamledit.Edit{Op: "remove", Path: path})
		default:
			edits = append(edits, yamledit.Edit{Op: "set", Path: path, Value: json.RawMessage(k.value)})
		}
	}
	return edits
}
