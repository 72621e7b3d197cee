package workflow

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"git-tenon/engine/guard"
	"git-tenon/templates"
)

func TestShippedSkillsExist(t *testing.T) {
	used := map[string]bool{}
	for _, entry := range must(Library{}.All()) {
		for _, track := range must(entry.Workflow, entry.Err).Tracks {
			for _, step := range track.Plan.Steps {
				for _, skill := range step.Skills {
					used[skill.ID] = true
				}
			}
		}
	}
	for id := range used {
		var front struct{ Name, Description string }
		head, _, _ := bytes.Cut(must(fs.ReadFile(templates.Skills(), id+"/SKILL.md")), []byte("\n---\n"))
		if err := yaml.Unmarshal(head, &front); err != nil || front.Name != id || front.Description == "" {
			t.Errorf("%s has the front matter %+v: %v", id, front, err)
		}
	}
	if shipped := must(fs.ReadDir(templates.Skills(), ".")); len(shipped) != len(used) {
		t.Errorf("%d skills ship, and %d are used", len(shipped), len(used))
	}
}

func TestDefaultAllowsWorkInProgressAndHoldsTheBuild(t *testing.T) {
	for _, track := range must(Library{}.Find(Default)).Tracks {
		plan := track.Plan
		if !plan.Forward(plan.Step("build"))[0].Has(FreezeBuildSHA) {
			t.Errorf("%s does not freeze its build", track.ID)
		}
		for i, step := range plan.Steps {
			if slices.ContainsFunc(step.Guards, func(g guard.Spec) bool { return g.Enforce != guard.Exit }) {
				t.Errorf("%s: %s blocks commits or pushes", track.ID, step.ID)
			}
			if i < plan.Index("verify") || step.ID == "done" || step.ID == "escalated" {
				continue
			}
			guards := slices.Concat(step.Guards, plan.Forward(&step)[0].Guards)
			if !slices.ContainsFunc(guards, func(g guard.Spec) bool { return g.Type == "build-head-unchanged" }) {
				t.Errorf("%s: code can change in %s", track.ID, step.ID)
			}
			if !slices.ContainsFunc(step.Transitions, func(e Transition) bool { return e.Has(MarkVerificationFailed) }) {
				t.Errorf("%s: %s has no way back", track.ID, step.ID)
			}
		}
	}
}

func schemaError(data []byte) error {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("workflow.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(Schema())))); err != nil {
		return err
	}
	var value any
	if err := yaml.Unmarshal(data, &value); err != nil {
		return err
	}
	return compiler.MustCompile("workflow.json").Validate(value)
}

func TestSchema(t *testing.T) {
	golden(t, "../../docs/schemas/workflow.json", Schema())
	for _, path := range append(must(filepath.Glob("../../templates/workflows/*")), "testdata/every-key.yaml") {
		if err := schemaError(must(os.ReadFile(path))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, keys := range []string{"gate: x", "lable: x", "inputs: [x]", "guards: [{type: chain}]", "guards: [{type: skills-ran, path: x}]"} {
		if schemaError([]byte(flat("{id: a, "+keys+"}"))) == nil {
			t.Errorf("the schema allows %s", keys)
		}
	}
}

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("TENON_CORPUS")
	if corpus == "" {
		t.Skip("TENON_CORPUS is not set")
	}
	read := func(name string) []byte { return must(os.ReadFile(filepath.Join(corpus, "workflows", name))) }
	for name, tracks := range map[string]int{"default.yaml": 4, "design-system.yaml": 1} {
		if w := must(parseUnnamed(name, read(name))); len(w.Tracks) != tracks || schemaError(read(name)) != nil {
			t.Errorf("%s has %d Tracks; the schema says %v", name, len(w.Tracks), schemaError(read(name)))
		}
	}
	for name, keys := range map[string]string{
		"default-2026-08-removed-keys.yaml": "review_budget review_lanes inputs outputs artifacts",
		"simple-2026-08.yaml":               "review_budget review_lanes review_lane kind",
	} {
		_, err := parseUnnamed(name, read(name))
		for key := range strings.FieldsSeq(keys) {
			if err == nil || !strings.Contains(err.Error(), `"`+key+`" was removed`) || schemaError(read(name)) == nil {
				t.Errorf("%s is not refused for %s: %v", name, key, err)
			}
		}
	}
	shipped := must(Library{}.Find(Default))
	for _, track := range must(parseUnnamed("w", read("default.yaml"))).Tracks {
		for _, word := range track.Route.Keywords {
			english := !strings.ContainsFunc(word, func(r rune) bool { return r > '~' })
			if english && !slices.Contains(must(shipped.Track(track.ID)).Route.Keywords, word) {
				t.Errorf("the shipped %s lacks the keyword %q", track.ID, word)
			}
		}
	}
}
