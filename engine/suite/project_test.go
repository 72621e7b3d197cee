package suite

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-tenon/engine/command"
	"git-tenon/engine/suite/catalog"
)

// project is a folder with a catalog, and the Results recorded for it.
type project struct {
	*testing.T
	runner  Runner
	work    Work
	results []Result
	output  strings.Builder
}

func newProject(t *testing.T, catalogBody string, changed ...string) *project {
	p := &project{T: t}
	gate := &command.Gate{Store: command.NewStore(t.TempDir()), TrustAll: true}
	p.runner = Runner{Gate: gate, Root: t.TempDir(), Output: &p.output}
	p.work = Work{Content: os.DirFS(p.runner.Root), Change: "login", Changed: changed}
	for _, name := range changed {
		p.write(name, "")
	}
	p.write(catalog.Path, "schema: tenon-test-catalog/v1\n"+catalogBody)
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, content string) {
	name = filepath.Join(p.runner.Root, name)
	p.must(os.MkdirAll(filepath.Dir(name), 0o777))
	p.must(os.WriteFile(name, []byte(content), 0o666))
}

func (p *project) read(name string) string {
	data, _ := fs.ReadFile(p.work.Content, name)
	return string(data)
}

func (p *project) plan(level string) *Plan {
	p.Helper()
	plan, err := NewPlan(level, p.work)
	p.must(err)
	return plan
}

// run stores each Result as JSON, as the engine does.
func (p *project) run(level string) *project {
	p.Helper()
	plan := p.plan(level)
	p.must(p.runner.Run(p.Context(), plan, plan.Needs, func(r Result) error {
		data, err := json.Marshal(r)
		if err != nil {
			return err
		}
		if strings.Contains(string(data), p.runner.Root) {
			p.Errorf("the Result names the checkout: %s", data)
		}
		p.results = append(p.results, Result{})
		return json.Unmarshal(data, &p.results[len(p.results)-1])
	}))
	return p
}

// expect takes a part of each problem's message, in order.
func (p *project) expect(level string, want ...string) {
	p.Helper()
	got := p.plan(level).Judge(p.results).Problems
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		ok = strings.Contains(got[i].Message, want[i]) && got[i].Hint != ""
	}
	if !ok {
		p.Errorf("at %s\n got %q\nwant %q\n%s", level, got, want, &p.output)
	}
}
