package tasklist

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"git-tenon/engine/text"
)

const sample = "Plan\n====\n## 1. *Build* `it`\n- [ ] 1.1 one\n  * [X] inner\n+ [x] **T002** two\n\n" +
	"```\n- [ ] fenced\n```\n<!--\n- [ ] hidden\n-->\n\nVerify\n------\n1. [ ] three\n2. [x](link) no task\n"

func TestParse(t *testing.T) {
	build := []string{"Plan", "1. Build it"}
	want := []Task{
		{Text: "1.1 one", Number: "1.1", TopLevel: true, Line: 4, Headings: build},
		{Text: "inner", Done: true, Line: 5, Headings: build},
		{Text: "**T002** two", Number: "T002", Done: true, TopLevel: true, Line: 6, Headings: build},
		{Text: "three", TopLevel: true, Line: 17, Headings: []string{"Plan", "Verify"}},
	}
	for _, source := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r")} {
		if got := Parse([]byte(source)); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
		if got := Headings([]byte(source)); !reflect.DeepEqual(got, append(build, "Verify")) {
			t.Errorf("headings: %q", got)
		}
	}
}

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("TENON_CORPUS")
	if corpus == "" {
		t.Skip("TENON_CORPUS is not set")
	}
	for name, want := range map[string][2]int{
		"Fission-AI-OpenSpec-add-change-stacking-awareness.md": {22, 22},
		"Fission-AI-OpenSpec-add-update-command.md":            {13, 0},
		"bejarcode-cornerKit.md":                               {390, 65},
	} {
		source, err := os.ReadFile(filepath.Join(corpus, "tasks", name))
		if err != nil {
			t.Fatal(err)
		}
		var got [2]int
		for _, task := range Parse(source) {
			got[0]++
			if !task.Done {
				got[1]++
			}
		}
		if got != want {
			t.Errorf("%s: all and open are %v, want %v", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, source string) {
		lines := strings.Split(text.PlainMarkdown(source), "\n")
		for _, task := range Parse([]byte(source)) {
			if !strings.Contains(lines[task.Line-1], task.Text) {
				t.Errorf("line %d does not hold %q", task.Line, task.Text)
			}
		}
	})
}
