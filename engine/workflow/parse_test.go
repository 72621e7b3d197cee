package workflow

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

var update = flag.Bool("update", false, "rewrite the golden files and docs/schemas/workflow.json")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func golden(t *testing.T, path string, got []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(got, must(os.ReadFile(path))) {
		t.Errorf("%s differs; if that is meant, run go test ./engine/workflow -update\n%s", path, got)
	}
}

func parseUnnamed(file string, data []byte) (*Workflow, error) { return parse(file, data, "") }

func everyKey() *Plan { return must(ParseFile("testdata/every-key.yaml")).Tracks[0].Plan }

func flat(steps string) string { return "name: w\nsteps: [" + steps + "]" }

func TestRefusals(t *testing.T) {
	step := func(keys string) string { return flat("{id: a, " + keys + "}") }
	guard := func(keys string) string { return step("guards: [{" + keys + "}]") }
	many := func(n int) (list string) {
		for i := range n {
			list += fmt.Sprintf("{id: s%d},", i)
		}
		return list
	}
	// Each file has one slip, and must get one message.
	for source, want := range map[string]string{
		"name: w":                           "1:1: the Workflow has neither",
		"name: w\nstep: []":                 `2:1: unknown key "step"; did you mean "steps"`,
		"name: w\ntrack: {}":                `did you mean "tracks"`,
		"name: w\ntracks: {}":               "2:9: tracks is empty",
		"name: w\ntracks: {t: }":            `"t" must be a mapping`,
		"name: ../w\nsteps: [{id: a}]":      "1:7: \"../w\" is no valid Workflow name",
		flat(""):                            "no way to start or end",
		flat("a"):                           "2:9: an item of steps must be a mapping",
		flat("{id: a}, {id: a}"):            `2:23: duplicate step id "a"`,
		flat("{id: a}, {id: b}"):            `2:23: step "b" is unreachable`,
		flat(many(501)):                     "limit of 500 steps",
		step("gate: reviw"):                 `did you mean "review"`,
		step("max_rounds: 21"):              "from 1 to 20",
		step("max_rounds: 3"):               "only on a step with gate: review",
		step("outputs: [{field: x}]"):       `2:17: the key "outputs" was removed; documents`,
		step("test_policy: {a: b}"):         `"test_policy" of step "a" was removed; write test:`,
		step("review_lanes: [x]"):           "agents.reviewers",
		step("skills: [{id: ../x}]"):        "no valid skill name",
		step("skills: [" + many(101) + "]"): "limit of 100 skills",
		step("tests: [{id: t}]"):            "has no command",

		flat("{id: a}") + "\ntracks: {t: {steps: [{id: a}]}}":                                         "3:1: a Workflow has steps or tracks",
		flat("{id: a}") + "\ndocument_contract: {}":                                                   "required-output",
		flat("{id: a}") + "\njournal: ../x":                                                           "no valid Journal name",
		flat("{id: a}") + "\nroute: {keywords: [' ']}":                                                "keyword is empty",
		"name: w\nroute: {}\ntracks: {t: {steps: [{id: a}]}}":                                         "2:1: only a flat Workflow",
		"name: w\ntracks: {t: {automation: {enqueue_after_spec: true}, steps: [{id: a}]}}":            "eligible: true",
		flat("{id: a, transitions: [{event: e, to: prov}]}, {id: prove}"):                             `2:46: unknown step "prov"; did you mean "prove"`,
		step("transitions: [{event: e, to: a}, {event: e, to: a}]"):                                   "duplicate event",
		step("transitions: [{event: archived, to: a}]"):                                               "built in",
		step("transitions: [{event: e, to: a, actions: [{type: archive-rnu}]}]"):                      `did you mean "archive-run"`,
		step("transitions: [{event: e, to: a, guards: [{type: skills-ran, enforce: exit}]}]"):         "remove enforce",
		step("skills: [{id: x, depends_on: [z]}]"):                                                    `2:47: unknown skill in depends_on: "z"`,
		step("skills: [{id: x, depends_on: [y]}, {id: y}]"):                                           "cycle: x -> y -> x",
		step("agents: {reviewers: [{agent: r, reads_tests: [t]}]}"):                                   "reads_tests",
		step("tests: [{id: t, command: x, cwd: a/../..}]"):                                            "not inside the repository",
		step("tests: [{id: t, command: x, pass: {metrics: [{name: m}]}}]"):                            "no bound",
		step("tests: [{id: t, command: x, pass: {metrics: [{name: m, min: 2, max: 1}]}}]"):            "below min",
		step("tests: [{id: t, direction: code-size, pass: {metrics: [{name: line_added, max: 1}]}}]"): `did you mean "lines_added"`,

		guard("type: nonempty-output"):                  "was removed",
		guard("type: require-output, path: a"):          `did you mean "required-output"`,
		guard("type: required-output"):                  `needs the key "path"`,
		guard("type: required-output, pth: a"):          `did you mean "path"`,
		guard("type: required-output, path: /a"):        "2:56: \"/a\": the pattern is absolute",
		guard("type: allowed-paths, paths: [a, ../b]"):  "2:59: ",
		guard("type: allowed-paths, paths: []"):         "paths is empty",
		guard("type: skills-ran, path: a"):              `has no key "path"`,
		guard("type: file-exists, path: a, field: b"):   "exactly one of field and path",
		guard(`type: field-nonempty, field: "a\tb"`):    "no valid field name",
		guard("type: build-head-unchanged, field: x"):   "only in the field build_sha",
		guard("type: skills-ran, when: {}"):             "exactly one of track_in",
		guard("type: chain, when: {track_in: [other]}"): `needs the key "ref"`,
		"name: w\ntracks: {backend: {steps: [{id: a, guards: [{type: skills-ran, when: {track_in: [backnd]}}]}]}}": `did you mean "backend"`,
	} {
		_, err := parseUnnamed("w.yaml", []byte(source))
		got, ok := errors.AsType[*yamlfile.Error](err)
		if !ok || len(got.Problems) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\nwant one problem with: %s\ngot: %v", source, want, err)
		}
	}
}

func TestEncodingIsStable(t *testing.T) {
	plan := everyKey()
	golden(t, "testdata/every-key.json", plan.Encode())
	const empty = "v1:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	if Fingerprint(nil) != empty {
		t.Errorf("Fingerprint(nil) = %s", Fingerprint(nil))
	}
	source := string(must(os.ReadFile("testdata/every-key.yaml")))
	for name, variant := range map[string]string{
		"CRLF and BOM":     "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"),
		"comments":         "# first\n---\n" + source + "# last",
		"another route":    strings.Replace(source, "keywords: [main]", "priority: 4", 1),
		"written defaults": strings.Replace(source, "inputs: []", "gate: null\n        label: make", 1),
	} {
		if must(parseUnnamed("w", []byte(variant))).Tracks[0].Plan.Fingerprint() != plan.Fingerprint() {
			t.Errorf("%s changed the fingerprint", name)
		}
	}
}

func TestFetchedPlans(t *testing.T) {
	encoded := string(everyKey().Encode())
	for _, edit := range [][2]string{
		{`"to": "check"`, `"to": "gone"`},
		{`"id": "check"`, `"id": "make"`},
		{`"chain"`, `"newer"`},
		{`"freeze-build-sha"`, `"newer"`},
		{`"README.md"`, `"../x"`},
		{`"gate": "review"`, `"gate": ""`},
		{`"push"`, `"never"`},
		{`"max_rounds": 2`, `"max_rounds": 0`},
		{`"ref"`, `"newer"`},
		{`"n": 2`, `"n": -2`},
		{`"openspec"`, `"other"`},
		{`"cwd": "app"`, `"cwd": "/"`},
		{"\n}\n", "\n}{}"},
		{encoded, "{}"},
	} {
		plan, err := DecodePlan([]byte(strings.Replace(encoded, edit[0], edit[1], 1)))
		if err == nil {
			err = plan.Validate()
		}
		if !fault.Is(err, "invalid-plan") {
			t.Errorf("with %s: got %v", edit[1], err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/every-key.yaml")))
	f.Add(must(os.ReadFile("../../templates/workflows/default.yaml")))
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := parseUnnamed("w", data)
		if err != nil {
			return
		}
		for _, track := range w.Tracks {
			plan := must(DecodePlan(track.Plan.Encode()))
			if err := plan.Validate(); err != nil || plan.Fingerprint() != track.Plan.Fingerprint() {
				t.Fatalf("the Plan does not survive storage: %v", err)
			}
			inertSVG(t, plan.SVG(SVGOptions{}))
		}
	})
}

func FuzzDecodePlan(f *testing.F) {
	f.Add(everyKey().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if plan, err := DecodePlan(data); err == nil && plan.Validate() == nil {
			inertSVG(t, plan.SVG(SVGOptions{}))
		}
	})
}
