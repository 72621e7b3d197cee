package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const head = "schema: tenon-test-catalog/v1\n"

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("TENON_CORPUS")
	if corpus == "" {
		t.Skip("TENON_CORPUS is not set")
	}
	data, err := os.ReadFile(filepath.Join(corpus, "catalogs", "catalog.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := Parse("catalog.yaml", data)
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Commands()) <= len(c.Suites) || c.Suite("dashboard-e2e").Kind.Class() != E2E {
		t.Errorf("%d commands for %d suites", len(c.Commands()), len(c.Suites))
	}
}

func TestRefusals(t *testing.T) {
	suite := func(keys string) string { return "suites: [{id: a, kind: unit, command: x, " + keys + "}]" }
	const onlyE2E = "suites: [{id: a, kind: e2e, command: x, coverage: {format: lcov, path: c}}]\n"
	for source, want := range map[string]string{
		"suites: [{id: a, kind: unti, command: x}]":            `c.yaml:2:24: kind: "unti" is no kind of test; did you mean "unit"?`,
		"suites: [{id: ../a, kind: unit, command: x}]":         "not usable",
		suite("}, {id: a, kind: unit, command: y"):             "used twice",
		suite("retrys: 1"):                                     `did you mean "retries"`,
		suite("cwd: ../x"):                                     "stay inside",
		suite("services: [db]"):                                "unknown",
		suite("env: 3"):                                        "mapping",
		suite("browsers: [webkit]"):                            "playwright-json",
		suite("report: {format: junit}"):                       `"path" is missing`,
		suite("report: {format: junt, path: a}"):               `did you mean "junit"`,
		suite("report: {format: junit, path: /a}"):             "stay inside",
		suite("select: {files: x}"):                            "no {files}",
		suite(`select: {files: "sh -c 'x {files}'"}`):          "inside quotes",
		suite("benchmark: {metrics: [{name: a}]}"):             "needs a report",
		"levels: {full: {coverage: {lines: 80}}}":              "measures coverage",
		onlyE2E + "levels: {changed: {coverage: {lines: 80}}}": "the level changed runs",
		"levels: {plan: {flaky: {max: 0}}}":                    "nothing runs",
		"levels: {full: {required: [custom]}}":                 "only by name",
		"not_applicable: [{kind: unit, why: x}]":               "unknown key",
		"services: [{id: a, start: x, ready: {}}]":             "exactly one",
		"services: [{id: a, start: x, ready: {url: x}}]":       "localhost",
	} {
		if _, err := Parse("c.yaml", []byte(head+source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestDraft(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"go.mod", "module m", "go test"},
		{"package.json", `{"scripts":{"test":"vitest"}}`, "--watch=false"},
		{"package.json", `{"scripts":{"test":"tsc && jest"}}`, "'npm test'"},
		{"package.json", `{}`, "# - id"},
		{"pyproject.toml", "", "pytest"},
		{"Cargo.toml", "", "--target-dir"},
	} {
		draft, _, err := Draft(fstest.MapFS{c.file: {Data: []byte(c.content)}})
		if err == nil {
			_, err = Parse(Path, draft)
		}
		if err != nil || !strings.Contains(string(draft), c.want) {
			t.Errorf("%s: %v\n%s", c.content, err, draft)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(head + "not_applicable: [e2e]\nsuites: [{id: a, kind: unit, command: x, env: [A], services: [s]}]\nservices: [{id: s, start: x, ready: {port: 1}}]")
	f.Fuzz(func(t *testing.T, source string) {
		if c, err := Parse(Path, []byte(source)); err == nil {
			for i, s := range c.Suites {
				if s.Kind.Class() == "" || len(c.ServicesOf(&c.Suites[i])) != len(s.Services) {
					t.Errorf("accepted %+v", s)
				}
			}
		}
	})
}
