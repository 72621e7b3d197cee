package yamlfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

type item struct {
	ID   string `yaml:"id" required:"true"`
	Size int    `yaml:"size" min:"1" max:"9"`
}

type sample struct {
	Name  string            `yaml:"name"`
	Mode  string            `yaml:"mode" enum:"fast,safe"`
	On    *bool             `yaml:"on"`
	Ratio float64           `yaml:"ratio"`
	Items []item            `yaml:"items"`
	Named Map[item]         `yaml:"named"`
	Env   map[string]string `yaml:"env"`
}

func (sample) RemovedKeys() map[string]string { return map[string]string{"old": "write name"} }

func TestProblems(t *testing.T) {
	bomb := "a: &a [" + strings.Repeat("x,", 99) + "]\nb: &b [" + strings.Repeat("*a,", 99) + "]\nc: [" + strings.Repeat("*b,", 99) + "]"
	for source, want := range map[string]string{
		"nme: x":                      `f:1:1: unknown key "nme"; did you mean "name"?`,
		"old: x":                      `f:1:1: the key "old" was removed; write name`,
		"mode: fsat":                  `f:1:7: mode cannot be "fsat"; did you mean "fast"?`,
		"name: a\nname: b":            `f:2:1: duplicate key "name", first given on line 1`,
		"name: [a]\non: maybe":        "not a list\nf:2:5: on must be true or false",
		"name: ! x\nmode: !x y":       "f:2:7: mode starts with !",
		"ratio: .nan":                 "must be a number",
		"items: [{size: 1}]":          `f:1:9: the key "id" is missing`,
		"items: [{id: a, size: 1.5}]": "must be a whole number",
		"items: [{id: a, size: 10}]":  "must be from 1 to 9",
		"items: [~]":                  "not empty",
		"- a":                         "the file must be a mapping",
		"name: a\n---\nname: b":       "f:2:1: a second YAML document",
		"name: a\nitems: [a\non: b":   "f:2:1: not valid YAML",
		"name: a\nenv:\n\ta: b":       "f:3:1: not valid YAML",
		"```yaml\nname: a\n```":       "f:1:1: this is a Markdown code fence",
		"env:\n\u00a0\u00a0a: b":      "f:2:1: this line has a no-break space",
		"name:\u00a0a":                "f:1:1: this line has a no-break space",
		"name: \xff":                  "save the file as UTF-8",
		"env: &a {<<: *a}":            "inside its own anchor",
		"env: {<<: x}":                "<< merges a mapping",
		bomb:                          "runaway aliases",
		"name: " + strings.Repeat("x", MaxText+1):    "limit of 64 KiB",
		strings.Repeat("#", MaxSize+1):               "limit of 1 MiB",
		"items: [" + strings.Repeat("x,", 999) + "]": "stopped after 500 problems",
	} {
		if err := Decode("f", []byte(source), &sample{}).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q\nwant: %s\ngot: %.300v", source, want, err)
		}
	}
}

func TestSpellings(t *testing.T) {
	const clean = "name: 1.10\nmode:\nitems: [{id: é, size: 2}]\nnamed: {z: {id: é, size: 3}}\nenv: {A: b}\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := sample{Name: "1.10", Mode: "safe", Items: []item{{"é", 2}}, Named: Map[item]{{"z", item{"é", 3}}}, Env: map[string]string{"A": "b"}}
	for _, source := range []string{
		clean, string(wide), "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n",
		"env: {A: b, B: null}\nitems: [&i {id: é, size: 2}]\nnamed: {z: {<<: *i, size: 3}}\nname: '1.10' # note",
	} {
		got := sample{Mode: "safe"}
		if err := Decode("f", []byte(source), &got).Err(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", source, got, err)
		}
	}
}

func TestCallersProblems(t *testing.T) {
	var s sample
	doc := Options{AllowUnknown: true, LineOffset: 10}.Decode("f", []byte("foreign: 1\nitems:\n  - id: a\nratio: x"), &s)
	doc.Errorf(&s.Ratio, "a second message for one slip")
	doc.Errorf(&s.Items[0].ID, "given")
	doc.Errorf(&s.Items[0].Size, "absent")
	got, _ := errors.AsType[*Error](doc.Err())
	want := []Problem{{"f", 13, 5, "absent"}, {"f", 13, 9, "given"}, {"f", 14, 8, `ratio must be a number, not the text "x"`}}
	if !reflect.DeepEqual(got.Problems, want) {
		t.Errorf("got %v", got)
	}
}

func TestReadFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "f")
	if _, err := ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if err := os.WriteFile(path, make([]byte, MaxSize+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{dir: "not a regular file", path: "1 MiB"} {
		if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("name: a\non: yes\nitems: [&i {id: a, size: 2}]\nnamed: {z: {<<: [*i]}}\nenv: {a: b}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, ok := errors.AsType[*Error](Decode("f", data, &sample{}).Err()); ok {
			for _, p := range got.Problems {
				if p.Line < 1 || p.Column < 1 || strings.ContainsAny(p.Message, "\n\x1b") {
					t.Errorf("unusable problem %q", p)
				}
			}
		}
	})
}
