package yamledit

import (
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// These have a numbered comment wherever YAML allows one.
const odd = `%YAML 1.1
---
# c01
name: x # c02
description: >- # c03
  folded
  text
steps: # c04
- id: a # c05
  prompt: | # c06
    one
    two
  # c07
  skills: [ # c08
    {id: s}, # c09
    # c10
    {id: t}  # c11
    # c31
  ] # c12
  guards: &g # c13
    # c14
    - type: x # c15
      paths: # c32
        # c33
        - a # c34
        # c35
        - b # c36
      # c16
  transitions:
    - { event: go,   # c17
        to: b }  # c18
  # c19

# c20
- # c21
  id: b
  label: # c22
    long # c23
  guards: *g # c24
  gate: # c25
  test: "q" # c26
      # c27
  keep: |+
    text

- {id: c, transitions: [{event: e, to: a}]} # c28
- &d
  id: d
- <<: *d # c29
  label: e
...
# c30
`

const allFlow = `# c01
{ # c02
  "name": "x", # c03
  # c04
  "steps": [
    {"id": "a"}, # c05
    # c06
    {"id": "b"}
  ]
} # c07
# c08
`

func TestNoEditLosesAComment(t *testing.T) {
	for _, text := range []string{odd, allFlow} {
		f, err := Parse("f.yaml", text)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths(f.root(), nil) {
			at := strings.Join(path, "/")
			for _, e := range map[yaml.Kind][]Edit{
				yaml.ScalarNode:   {edit("set", at, `"new"`), edit("set", at, `"two\nlines\n\n"`)},
				yaml.MappingNode:  {edit("set", at+"/new", `"# text"`)},
				yaml.SequenceNode: {edit("insert", at+"/0", `{"id":"n"}`)},
			}[f.lookup(path).Kind] {
				got := apply(t, text, e)
				for _, comment := range regexp.MustCompile(`# c\d\d`).FindAllString(text, -1) {
					if n := strings.Count(got, comment); n != 1 {
						t.Errorf("%s %v %s leaves %q %d times", e.Op, e.Path, e.Value, comment, n)
					}
				}
			}
		}
	}
}

func TestUnusualLayoutsSurvive(t *testing.T) {
	for _, c := range []struct {
		text     string
		edit     Edit
		old, new string
	}{
		{odd, edit("set", "steps/0/skills/0/id", `"n"`), "{id: s}", "{id: n}"},
		{odd, edit("set", "steps/1/new", `"n"`), "    text\n\n", "    text\n\n  new: n\n"},
		{odd, edit("set", "steps/4/new", `"n"`), "label: e\n", "label: e\n  new: n\n"},
		{allFlow, edit("set", "steps/1/id", `"n"`), `"b"`, `"n"`},
	} {
		if got := apply(t, c.text, c.edit); got != strings.Replace(c.text, c.old, c.new, 1) {
			t.Errorf("%v gave\n%s", c.edit.Path, got)
		}
	}
}
