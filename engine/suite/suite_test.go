package suite

import (
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/testenv"
)

func unit(script, keys string) string {
	return fmt.Sprintf("suites: [{id: u, kind: unit, command: %q, %s}]\n", script, keys)
}

func TestLevels(t *testing.T) {
	const suites = `suites:
- {id: near, kind: unit, command: x, cwd: web, covers: ["src/**"]}
- {id: far, kind: coverage, command: x, covers: ["api/**"]}
- {id: lint, kind: lint, command: x}
- {id: smoke, kind: smoke, command: x, covers: ["web/**"]}
- {id: e2e, kind: e2e, command: x, files: ["e2e/**"]}
- {id: own, kind: custom, command: x}
`
	for _, c := range [][3]string{
		{"plan", "", ""},
		{"changed", "", "near lint"},
		{"full", "", "near far lint smoke"},
		{"changed", "levels: {changed: {touched: [integration]}}", "near smoke"},
		{"full", "levels: {full: {required: [e2e], touched: []}}", "near far e2e"},
		{"full", "not_applicable: [unit, {kind: typecheck, reason: untyped}]", "lint smoke"},
	} {
		var got []string
		for _, need := range newProject(t, suites+c[1], "web/src/a.ts").plan(c[0]).Needs {
			got = append(got, need.Suite.ID)
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
	newProject(t, "").expect("plan", "class unit")
	newProject(t, "not_applicable: [unit]").expect("full")
}

func TestBadReportsNeverPass(t *testing.T) {
	const good = `<testsuite><testcase name="a"/></testsuite>`
	for script, want := range map[string]string{
		"true":                        "wrote no report",
		"head -c 31 good > r.xml":     "cannot be read",
		"echo '<testsuite/>' > r.xml": "executed no test case",
		"cp good r.xml; exit 3":       "status 3",
		`echo '<testsuite><testcase name="a"><failure/></testcase></testsuite>' > r.xml`: "failed: a",
	} {
		p := newProject(t, unit(script, "report: {format: junit, path: r.xml}"))
		p.write("good", good)
		p.write("r.xml", good)
		p.run("full").expect("full", want)
		if p.read("r.xml") == "" || p.read("r.xml"+asideSuffix) != "" {
			t.Errorf("%s: the earlier report was lost or left aside", script)
		}
	}
}

func TestSelection(t *testing.T) {
	p := newProject(t, unit("true", `cwd: t, files: ["*.t"], select: {files: "printf '<%s>' {files}"}`), "t/$(echo x) y.t", "t/-z.t")
	p.runner.Gate.TrustAll = false
	plan := p.plan("changed")
	if err := p.runner.Run(t.Context(), plan, plan.Needs, nil); !fault.Is(err, command.CodeHeld) {
		t.Fatalf("untrusted: %v", err)
	}
	p.must(p.runner.Gate.Store.Trust(plan.Catalog.Commands()...))
	p.run("changed").expect("changed")
	if got := p.output.String(); got != "<$(echo x) y.t><./-z.t>" {
		t.Errorf("arguments: %s", got)
	}
	p.expect("full", "only in part")
	p.results = nil
	p.run("full").expect("changed")
	p.write(catalog.Path, strings.Replace(p.read(catalog.Path), `"true"`, `":"`, 1))
	p.expect("full", "defined differently")
}

func TestRetries(t *testing.T) {
	p := newProject(t, unit("echo 1..1; test -e once || printf 'not '; echo ok 1 - a; touch once", "retries: 1, report: {format: tap}")+
		"levels: {full: {flaky: {max: 0}}}")
	p.run("changed").expect("changed")
	p.expect("full", "1 test passed only on a retry, and the limit is 0: a")
	p.write(catalog.Path, strings.Replace(p.read(catalog.Path), "max: 0", "fail_on_new: true", 1))
	p.expect("full", "tests of this Change")
}

func TestSetupAndParallel(t *testing.T) {
	newProject(t, `setup: mkdir d
suites:
- {id: a, kind: unit, parallel: true, timeout_s: 20, command: "touch d/a; until test -e d/b; do sleep 0.01; done"}
- {id: b, kind: unit, parallel: true, timeout_s: 20, env: {F: b}, command: "touch d/$F; until test -e d/a; do sleep 0.01; done"}
`).run("full").expect("full")
}

func TestServices(t *testing.T) {
	service := func(keys string) *project {
		return newProject(t, unit("touch ran", "services: [s]")+"services: [{id: s, stop: echo x > stopped, "+keys+"}]")
	}
	p := service("start: echo up; sleep 60, ready: {log: up}")
	p.run("full").expect("full")
	never := service("start: sleep 60, ready: {log: up, timeout_s: 1}")
	never.run("full").expect("full", "not ready after 1 s")
	if p.read("stopped") == "" || never.read("stopped") == "" || isFile(never.work.Content, "ran") {
		t.Error("a service was not stopped, or the suite ran without it")
	}
	service("start: exit 4, ready: {log: up}").run("full").expect("full", "status 4")

	var web *project
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !isFile(web.work.Content, "up") {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	web = service("start: touch up; sleep 60, ready: {url: 'http://" + server.Listener.Addr().String() + "'}")
	server.Start()
	defer server.Close()
	web.run("full").expect("full")
	service(fmt.Sprintf("start: sleep 60, ready: {port: %d}", server.Listener.Addr().(*net.TCPAddr).Port)).
		run("full").expect("full", "already answers")
}

func TestBenchmark(t *testing.T) {
	p := newProject(t, unit(`cp sample "$TENON_REPORT"`, "report: {format: benchmark-json}, "+
		"benchmark: {runs: 2, warmup: 1, metrics: [{name: ms, max: 50, max_regression_pct: 10}]}")+"levels: {full: {require_baseline: true}}")
	sample := func(values string) *project {
		p.write("sample", `{"metrics":{`+values+`}}`)
		return p.run("full")
	}
	sample(`"ms":[9,10,900]`).expect("full", "no baseline")
	name, data, err := p.results[0].Baseline()
	p.must(err)
	p.write(name, string(data))
	sample(`"ms":11`).expect("full")
	sample(`"ms":60`).expect("full", "above the maximum of 50", "from 10 to 60")
	sample(`"other":1`).expect("full", "ms is missing")
}

func TestGoCoverageAndScenarios(t *testing.T) {
	p := newProject(t, unit(`go test -json -coverprofile="$TENON_COVERAGE" ./...`, "report: {format: go-json}, coverage: {format: go-cover}")+
		"levels: {plan: {scenarios: required}, full: {scenarios: passing, coverage: {statements: 50, changed_lines: 80}}}")
	p.write("go.mod", "module example.test/m\ngo 1.22\n")
	p.write("calc/calc.go", "package calc\nfunc A() int { return 1 }\nfunc B() int { return 2 }\n")
	p.write("calc/calc_test.go", "package calc\nimport \"testing\"\nfunc TestA(t *testing.T) { A() }\nfunc TestB(t *testing.T) { t.Skip() }\n")
	p.work.ChangedLines = func() (map[string][]int, error) { return map[string][]int{"calc/calc.go": {1, 2, 3}}, nil }
	const dir = "openspec/changes/login/"
	p.write(dir+"specs/auth/spec.md", "## ADDED Requirements\n#### Scenario: Signs in\n## REMOVED Requirements\n#### Scenario: Old\n")
	p.write(dir+"tasks.md", "- [ ] 1.1 a\n")
	p.expect("plan", "spec:auth/Signs in has no test")
	p.write(dir+"test-plan.yaml", "cases: [{covers: 'task:9', tests: [a › b]}]")
	p.expect("plan", "no scenario or task")
	p.write(dir+"test-plan.yaml", `cases:
- {covers: "spec:auth/Signs in", tests: [calc/calc_test.go › TestA]}
- {covers: "task:1.1", tests: [calc/calc_test.go › TestB, nowhere_test.go › TestA]}`)
	p.expect("plan")
	p.run("changed").expect("changed")
	p.expect("full", "50% coverage of changed_lines (1 of 2)")
	p.write(catalog.Path, strings.Replace(p.read(catalog.Path), "80", "50", 1))
	p.expect("full", "TestB, was skipped", "nowhere_test.go › TestA, is in no suite's report")
}

func TestUnloadedFileIsUncovered(t *testing.T) {
	p := newProject(t, unit(`printf 'SF:src/a.js\nDA:1,1\nend_of_record\n' > c/l`, "coverage: {format: lcov, path: c/l}")+
		"levels: {full: {coverage: {changed_lines: 50, branches: 1}}}", "src/a.js", "src/b.js")
	p.work.ChangedLines = func() (map[string][]int, error) {
		return map[string][]int{"src/a.js": {1}, "src/b.js": {1, 2}, "src/a.test.js": {1}}, nil
	}
	p.run("full").expect("full", "floor on branches", "(1 of 3)")
}

func TestStepTests(t *testing.T) {
	limit := 5.0
	for _, c := range [][3]string{
		{`echo hi; echo '{"n":5}'; echo warning >&2`, "", ""},
		{`echo '{"n":6}'`, "", "n is 6, above the maximum of 5"},
		{`echo '{"m":1}'`, "", "n is missing"},
		{`echo hi`, "", "printed no metrics"},
		{`echo '{"n":1}'; false`, "", "status 1"},
		{`echo '{"n":1}' > m.json`, "m.json", ""},
		{`true`, "m.json", "wrote no metrics file"},
	} {
		p := newProject(t, "")
		p.write("m.json", `{"n":1}`)
		test := StepTest{ID: "size", Script: c[0], MetricsPath: c[1], Bounds: []Bound{{Name: "n", Max: &limit}}}
		result, err := p.runner.RunStep(t.Context(), test)
		p.must(err)
		_, got := test.Judge([]StepResult{result})
		_, unrun := test.Judge(nil)
		if (len(got) == 0) != (c[2] == "") || !strings.Contains(fmt.Sprint(got), c[2]) || len(unrun) != 1 {
			t.Errorf("%s: got %v", c[0], got)
		}
	}
}

func TestDraftsRunAndLeaveNothing(t *testing.T) {
	for program, files := range map[string]map[string]string{
		"go": {"go.mod": "module m\n", "a_test.go": "package m\nimport \"testing\"\nfunc TestA(*testing.T) {}\n"},
		"npm": {
			"package.json": `{"scripts":{"test":"node --test a.test.js"}}`,
			"a.test.js":    "require('node:test').test('a', () => {})",
		},
	} {
		t.Run(program, func(t *testing.T) {
			testenv.Need(t, program)
			p := newProject(t, "")
			p.runner.Env = []string{"npm_config_update_notifier=false", "npm_config_cache=" + t.TempDir()}
			for name, content := range files {
				p.write(name, content)
			}
			draft, _, err := catalog.Draft(p.work.Content)
			p.must(err)
			p.write(catalog.Path, string(draft))
			before, _ := fs.Glob(p.work.Content, "*")
			p.run("full").expect("full")
			if after, _ := fs.Glob(p.work.Content, "*"); !slices.Equal(before, after) || p.results[0].Passed != 1 {
				t.Errorf("left %q; %+v", after, p.results)
			}
		})
	}
}
