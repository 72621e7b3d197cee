package yamledit

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"git-tenon/templates"
)

const sample = `# The team's Workflow.
name:   "demo"   # as the file

steps:
  # First things first.
  - id: one
    prompt: |
      Do it.
      # not a comment
    skills: []  # none yet
    # Nothing comes in.
    inputs: []
    transitions:
      - {event: go, to: two}

  # Then this.
  - id: two
    gate: review  # a person
    words:
      - a  # first
      - b
# The end.
`

func edit(op, path, value string) Edit {
	e := Edit{Op: op, Path: strings.Split(path, "/"), Value: json.RawMessage(value)}
	if op == "move" {
		e.To = strings.Split(value, "/")
	}
	return e
}

func apply(t *testing.T, text string, edits ...Edit) string {
	t.Helper()
	f, err := Parse("f.yaml", text)
	for i := 0; err == nil && i < len(edits); i++ {
		err = f.Apply(edits[i])
	}
	if err == nil {
		text, err = f.Text()
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestOnlyTheEditedLinesChange(t *testing.T) {
	one, two := sample[strings.Index(sample, "  # First"):strings.Index(sample, "\n  # Then")], sample[strings.Index(sample, "  # Then"):strings.Index(sample, "# The end")]
	for name, c := range map[string]struct {
		edit     Edit
		old, new string
	}{
		"a value":        {edit("set", "steps/1/gate", `"auto"`), "review  # a person", "auto  # a person"},
		"a quoted value": {edit("set", "name", `"x"`), `"demo"`, `"x"`},
		"in a flow item": {edit("set", "steps/0/transitions/0/to", `"a, b"`), "to: two}", "to: 'a, b'}"},
		"a first key":    {edit("set", "steps/0/id", `"true"`), "id: one", `id: "true"`},
		"a new key":      {edit("set", "steps/1/label", `"Two"`), "    words:", "    label: Two\n    words:"},
		"new mappings":   {edit("set", "steps/1/route/keywords", `["x","y z"]`), "      - b\n", "      - b\n    route:\n      keywords: [x, y z]\n"},
		"a block list":   {edit("set", "steps/1/words", `["a","c"]`), "- b", "- c"},
		"an empty list":  {edit("insert", "steps/0/skills/0", `{"id":"s"}`), "skills: []  # none yet", "skills: # none yet\n      - id: s"},
		"a flow item":    {edit("insert", "steps/0/transitions/1", `{"event":"e","to":"one"}`), "two}\n", "two}\n      - {event: e, to: one}\n"},
		"a new item":     {edit("insert", "steps/2", `{"id":"three"}`), "# The end", "\n  - id: three\n# The end"},
		"no item":        {edit("remove", "steps/0", ""), one + "\n", ""},
		"no key":         {edit("remove", "steps/0/inputs", ""), "    inputs: []\n", ""},
		"no first key":   {edit("remove", "steps/1/id", ""), "- id: two\n    gate", "- gate"},
		"nothing":        {edit("remove", "steps/7/x", ""), "", ""},
		"an order":       {edit("move", "steps/0", "steps/1"), one + "\n" + two, two + "\n" + one},
	} {
		t.Run(name, func(t *testing.T) {
			want := strings.Replace(sample, c.old, c.new, 1)
			if got := apply(t, sample, c.edit); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			windows := func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") }
			if got := apply(t, windows(sample), c.edit); got != windows(want) {
				t.Errorf("with CRLF and a BOM, got %q", got)
			}
		})
	}
}

func TestMovedLinesKeepTheirComments(t *testing.T) {
	got := apply(t, "name: x\nsteps:\n  - id: a  # why\n\n  - id: b\n", edit("move", "steps", "tracks/main/steps"))
	if want := "name: x\ntracks:\n  main:\n    steps:\n      - id: a  # why\n\n      - id: b\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEditChangesOnePlace(t *testing.T) {
	const shared = "a: &x\n  k: 1\nb: *x\nc:\n  <<: *x\n  own: 2\n"
	for want, e := range map[string]Edit{
		`{"a":{"k":9},"b":{"k":1},"c":{"own":2,"k":1}}`: edit("set", "a/k", "9"),
		`{"a":{"k":1},"b":{"k":9},"c":{"own":2,"k":1}}`: edit("set", "b/k", "9"),
		`{"a":{"k":1},"b":{"k":1},"c":{"own":2}}`:       edit("remove", "c/k", ""),
		`{"b":{"k":1},"c":{"own":2,"k":1}}`:             edit("remove", "a", ""),
	} {
		f, err := Parse("f.yaml", apply(t, shared, e))
		if err != nil || string(f.JSON()) != want {
			t.Errorf("%v gave %s, %v; want %s", e, f.JSON(), err, want)
		}
	}
}

func TestDropEmpty(t *testing.T) {
	f, _ := Parse("f.yaml", "steps:\n  - inputs: []\n    id: a\n    outputs: # gone\n    skills: []\n  - {id: b, inputs: []}\n  - id: c\n    inputs: [x]\n")
	f.DropEmpty("inputs", "outputs")
	got, err := f.Text()
	if want := "steps:\n  - id: a\n    # gone\n    skills: []\n  - {id: b}\n  - id: c\n    inputs: [x]\n"; got != want || err != nil {
		t.Errorf("got\n%s%v", got, err)
	}
}

func paths(node *yaml.Node, at Path) (all []Path) {
	if node = resolve(node); node.Kind == yaml.MappingNode {
		node = &yaml.Node{Kind: yaml.MappingNode, Content: pairs(node)}
	}
	keys, list := values(node)
	for i, value := range list {
		step := strconv.Itoa(i)
		if keys[i] != nil {
			step = keys[i].Value
		}
		path := append(slices.Clone(at), step)
		all = append(append(all, path), paths(value, path)...)
	}
	return all
}

// Splicing alone must be right: the fallback would hide its faults behind a new layout.
func TestRandomEditsAreSpliced(t *testing.T) {
	shipped, err := fs.ReadFile(templates.Workflows(), "default.yaml")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	values := []string{`"x: y"`, `"two\nlines\n"`, `7`, `["a","b"]`, `{"id":"n","on":[{"k":"v"}]}`, `[]`}
	for _, text := range []string{sample, string(shipped)} {
		for range 120 {
			f, _ := Parse("f.yaml", text)
			all := paths(f.root(), nil)
			e := Edit{Op: []string{"set", "remove", "insert", "move"}[random.IntN(4)], Path: all[random.IntN(len(all))], Value: json.RawMessage(values[random.IntN(len(values))])}
			e.To = append(slices.Clone(e.Path[:len(e.Path)-1]), "0")
			if _, err := strconv.Atoi(e.Path[len(e.Path)-1]); err != nil && e.Op != "remove" {
				e.Op = "set"
			}
			if err := f.Apply(e); err != nil {
				t.Fatal(e, err)
			}
			if got, err := f.splice(); err != nil || !f.means(got) {
				t.Fatalf("%s %v %s: %v\n%s", e.Op, e.Path, e.Value, err, got)
			}
		}
	}
}

func FuzzSet(f *testing.F) {
	f.Add(sample, "steps/0/id", "x")
	f.Add("a: &x {k: 1}\nb:\n  <<: *x\n", "b/k", " y\n")
	f.Fuzz(func(t *testing.T, text, path, value string) {
		file, err := Parse("f.yaml", text)
		if err != nil || file.Apply(edit("set", path, string(appendString(nil, value)))) != nil {
			return
		}
		if edited, err := file.Text(); err == nil && !file.means(edited) {
			t.Errorf("the text does not hold the edit:\n%s", edited)
		}
	})
}
