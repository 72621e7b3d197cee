//go:build bench

package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

var (
	_ = register("reports", reports)
	_ = register("route", route)
)

// reportFormat writes a report of passing cases: head and tail around one item
// for each, with its number.
type reportFormat struct{ name, head, item, separator, tail string }

// reports times `test run` on a suite that only copies a prepared report. Four
// times the cases may take four times as long.
func reports(b *bench) {
	const cases = 100_000
	formats := []reportFormat{
		{"junit", `<testsuites><testsuite name="all">`, `<testcase classname="pkg.Module" name="handles case %d" time="0.001"/>`, "\n", "</testsuite></testsuites>"},
		{"tap", "TAP version 13\n", "ok %d - handles case %[1]d", "\n", "\n1..{cases}\n"},
		{"go-json", "", `{"Action":"run","Package":"pkg","Test":"TestCase%d"}` + "\n" +
			`{"Action":"output","Package":"pkg","Test":"TestCase%[1]d","Output":"--- PASS: TestCase%[1]d (0.00s)\n"}` + "\n" +
			`{"Action":"pass","Package":"pkg","Test":"TestCase%[1]d"}`, "\n", "\n" + `{"Action":"pass","Package":"pkg"}` + "\n"},
		{
			"jest-json", `{"success":true,"testResults":[{"name":"a.test.js","status":"passed","assertionResults":[`,
			`{"ancestorTitles":["module"],"title":"handles case %d","status":"passed","failureMessages":[]}`, ",", "]}]}",
		},
		{
			"playwright-json", `{"suites":[{"title":"a.spec.ts","file":"a.spec.ts","specs":[`,
			`{"title":"handles case %d","file":"a.spec.ts","tests":[{"projectName":"chromium","status":"expected"}]}`, ",", "]}]}",
		},
	}
	catalog := "schema: tenon-test-catalog/v1\nsuites:\n"
	for _, f := range formats {
		for _, n := range []int{cases / 4, cases} {
			catalog += fmt.Sprintf("  - {id: %s-%d, kind: unit, command: 'cp \"$REPORTS/%[1]s-%[2]d\" \"$TENON_REPORT\"', report: {format: %[1]s}}\n", f.name, n)
			f.write(filepath.Join(b.work, fmt.Sprintf("%s-%d", f.name, n)), n)
		}
	}
	r := b.clone(small)
	r.env = append(r.env, "TENON_TRUST=1", "REPORTS="+b.work)
	r.stage(".tenon/tests/catalog.yaml", catalog)
	r.git("commit", "--quiet", "--message", "Add the catalog")
	r.tenon("init", "work", "--branch", "work")

	for _, f := range formats {
		quarter, whole := fmt.Sprintf("%s-%d", f.name, cases/4), fmt.Sprintf("%s-%d", f.name, cases)
		if out := r.tenon("test", "run", "--suite", whole); !strings.Contains(out, fmt.Sprint(cases, " passed")) {
			log.Fatalf("the report was not read whole:\n%s", out)
		}
		runs := b.race(r.just("git-tenon", "test", "run", "--suite", whole), r.just("git-tenon", "test", "run", "--suite", quarter))
		scenario := "`test run`, 100,000 cases in " + f.name
		b.ratio(scenario, small, runs[0].median, figure{"25,000 cases", runs[1].median}, 4.4, 0)
		b.memory("its peak memory", small, runs[0].peak, 200)
	}
}

// write streams, since a child's peak memory starts from this program's.
func (f reportFormat) write(name string, cases int) {
	file := must(os.Create(name))
	out := bufio.NewWriter(file)
	fmt.Fprint(out, f.head)
	for i := range cases {
		if i > 0 {
			fmt.Fprint(out, f.separator)
		}
		fmt.Fprintf(out, f.item, i+1)
	}
	fmt.Fprint(out, strings.ReplaceAll(f.tail, "{cases}", fmt.Sprint(cases)))
	check(out.Flush())
	check(file.Close())
}

// route times routing among 500 Tracks, in one Workflow and in fifty.
func route(b *bench) {
	const tracks = 500
	for _, files := range []int{1, 50} {
		r := b.clone(small)
		for file := range files {
			var yaml strings.Builder
			fmt.Fprintf(&yaml, "name: w%d\ntracks:\n", file)
			for i := file; i < tracks; i += files {
				fmt.Fprintf(&yaml, "  t%d:\n    route: {keywords: [topic%[1]d, area%[1]d, two words%[1]d], priority: %[1]d}\n    steps:\n"+
					"      - {id: build, transitions: [{event: built, to: done}]}\n      - {id: done}\n", i)
			}
			r.stage(fmt.Sprintf(".pipeline/workflows/w%d.yaml", file), yaml.String())
		}
		r.git("commit", "--quiet", "--message", "Add the Tracks")
		r.tenon("init", "work", "--branch", "work")
		const request = "Look into topic499 and area499"
		if out := r.tenon("route", request); !strings.Contains(out, ":t499") {
			log.Fatalf("the last Track was not found:\n%s", out)
		}
		runs := b.race(r.just("git-tenon", "route", request), r.just("git-tenon", "status"))
		b.ratio(fmt.Sprintf("`route`, 500 Tracks, %d to a file", tracks/files), small, runs[0].median, figure{"`status`", runs[1].median}, 5, 0)
	}
}
