// Package scenario owns a Change's test-plan.yaml, which maps its spec scenarios and
// tasks to tests. It may import tasklist, text, yamlfile and suite's report.
package scenario

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-tenon/engine/suite/report"
	"git-tenon/engine/tasklist"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

type planFile struct {
	Schema string `yaml:"schema" enum:"tenon-test-plan/v1"`
	Change string `yaml:"change"`
	Cases  []struct {
		Covers string   `yaml:"covers" required:"true"`
		Tests  []string `yaml:"tests" required:"true"`
	} `yaml:"cases"`
}

// Mapping is a test plan, checked against the Change's documents.
type Mapping struct {
	// Path is where the plan is, or would be.
	Path string
	// Tests lists each test that the plan names, once.
	Tests []Test
	// Unmapped lists the spec scenarios that have no test.
	Unmapped []string
}

// Test is a reference to a test, and what it was first listed for.
type Test struct{ File, Name, Covers string }

func (t Test) String() string { return t.File + report.Separator + t.Name }

// Load reads the plan of the Change whose documents are in dir. No plan maps nothing.
func Load(content fs.FS, dir string) (*Mapping, error) {
	scenarios, err := specScenarios(content, path.Join(dir, "specs"))
	if err != nil {
		return nil, err
	}
	m := &Mapping{Path: path.Join(dir, "test-plan.yaml"), Unmapped: scenarios}
	for _, name := range []string{m.Path, path.Join(dir, "test-plan.yml")} {
		data, err := yamlfile.ReadFS(content, name, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		tasks, err := fs.ReadFile(content, path.Join(dir, "tasks.md"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		m.Path = name
		return m, m.read(data, tasklist.Parse(tasks))
	}
	return m, nil
}

func (m *Mapping) read(data []byte, tasks []tasklist.Task) error {
	targets := slices.Clone(m.Unmapped)
	for _, task := range tasks {
		if task.Number != "" {
			targets = append(targets, "task:"+task.Number)
		}
	}
	mapped := make(map[string]bool, len(targets))
	for _, target := range targets {
		mapped[target] = false
	}
	var plan planFile
	doc := yamlfile.Decode(m.Path, data, &plan)
	seen := map[string]bool{}
	for i := 0; i < len(plan.Cases) && !doc.Full(); i++ {
		c := &plan.Cases[i]
		covers := tidy(c.Covers)
		if _, known := mapped[covers]; !known {
			doc.Errorf(&c.Covers, "the Change has no scenario or task %s; %s", yamlfile.Quote(c.Covers), text.Choices(covers, targets))
			continue
		}
		for j, reference := range c.Tests {
			file, name, _ := strings.Cut(strings.ReplaceAll(reference, " > ", report.Separator), "›")
			test := Test{File: strings.TrimPrefix(strings.TrimSpace(file), "./"), Name: strings.TrimSpace(name), Covers: covers}
			if test.File == "" || test.Name == "" {
				doc.Errorf(&c.Tests[j], "write a test as <file> › <test name>")
			} else if !seen[test.String()] {
				seen[test.String()], m.Tests = true, append(m.Tests, test)
			}
			mapped[covers] = true
		}
	}
	m.Unmapped = slices.DeleteFunc(m.Unmapped, func(s string) bool { return mapped[s] })
	return doc.Err()
}

// specScenarios lists the "Scenario:" headings of each <capability>/spec.md, apart
// from those of removed requirements.
func specScenarios(content fs.FS, specs string) (scenarios []string, err error) {
	err = fs.WalkDir(content, specs, func(name string, _ fs.DirEntry, err error) error {
		if name == specs && errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil || path.Base(name) != "spec.md" {
			return err
		}
		markdown, err := fs.ReadFile(content, name)
		capability, removed := strings.TrimPrefix(path.Dir(name), specs+"/"), false
		for _, heading := range tasklist.Headings(markdown) {
			switch label, title, _ := strings.Cut(heading, ":"); strings.ToLower(tidy(label)) {
			case "removed requirements":
				removed = true
			case "added requirements", "modified requirements", "renamed requirements":
				removed = false
			case "scenario":
				if !removed {
					scenarios = append(scenarios, "spec:"+capability+"/"+tidy(title))
				}
			}
		}
		return err
	})
	return scenarios, err
}

// tidy drops what a title copied from Markdown has and its plain text lacks.
func tidy(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, "`", "")), " ") }
