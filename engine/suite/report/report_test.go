package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
)

const three = "calc › adds=passed, calc › is wrong=failed, calc › later=skipped"

// The fixtures were written by go test, node 20, Vitest 4, Jest and Playwright.
var fixtures = []struct{ file, format, want string }{
	{"go.jsonl", GoJSON, "TestAdd/two_numbers=passed, TestAdd=passed, TestWrong=failed, TestLater=skipped"},
	{"node.tap", "tap", three},
	{"node.xml", "junit", three},
	{"vitest.xml", "junit", three + ", calc › wobbles=passed"},
	{"vitest.tap", "tap", strings.ReplaceAll(three+", calc › wobbles=passed", "calc", "calc.test.mjs › calc")},
	{"vitest.json", "vitest-json", three + ", calc › wobbles=flaky"},
	{"jest.json", "jest-json", three + ", calc › wobbles=flaky"},
	{"playwright.json", Playwright, three + ", calc › wobbles=flaky"},
}

func read(format string, data []byte) (string, error) {
	cases, err := Read(format, bytes.NewReader(data), io.Discard)
	var shown []string
	for _, c := range cases {
		shown = append(shown, c.Name+"="+string(c.Status))
	}
	return strings.Join(shown, ", "), err
}

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRealReports(t *testing.T) {
	for _, f := range fixtures {
		data := fixture(t, f.file)
		for _, variant := range [][]byte{data, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))} {
			if got, err := read(f.format, variant); err != nil || got != f.want {
				t.Errorf("%s: got %q, %v", f.file, got, err)
			}
		}
		for n := 0; n < len(data); n += 1 + len(data)/1500 {
			if got, err := read(f.format, data[:n]); err == nil && strings.Contains(got, "=passed") && got != f.want {
				t.Fatalf("%s cut at %d reads as %q", f.file, n, got)
			}
		}
	}
}

func TestFailuresOutsideCases(t *testing.T) {
	for _, c := range [][2]string{
		{GoJSON, `{"Action":"start","Package":"p"}` + "\n" + `{"Action":"fail","Package":"p"}`},
		{"jest-json", `{"testResults":[{"name":"a.js","status":"failed","assertionResults":[]}]}`},
		{Playwright, `{"suites":[],"errors":[{"message":"x"}]}`},
		{"junit", `<testsuite><error/><testcase name="a"/></testsuite>`},
		{"tap", "    ok 1 - a\n    1..1\nnot ok 1 - group\n1..1"},
	} {
		if got, err := read(c[0], []byte(c[1])); err != nil || !strings.Contains(got, "=failed") {
			t.Errorf("%s: got %q, %v", c[0], got, err)
		}
	}
}

func TestSamples(t *testing.T) {
	got, err := Samples(strings.NewReader(`{"a":1,"b":null,"c":"x","metrics":{"d":[2,3],"e":[null]}}`))
	if want := (map[string][]float64{"a": {1}, "d": {2, 3}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func BenchmarkRead(b *testing.B) {
	for format, parts := range map[string][3]string{
		"junit":     {"<testsuite>", `<testcase classname="pkg/a.test.ts" name="case %d"><system-out>text</system-out></testcase>`, "</testsuite>"},
		"tap":       {"", "ok - case %d\n", "1..%d\n"},
		GoJSON:      {"", `{"Action":"pass","Package":"p","Test":"Test%d"}` + "\n", `{"Action":"pass","Package":"p"}`},
		"jest-json": {`{"testResults":[{"assertionResults":[`, `{"title":"case %d","status":"passed"},`, `{}]}]}`},
		Playwright:  {`{"suites":[{"specs":[`, `{"title":"case %d","tests":[{"status":"expected"}]},`, `{}]}]}`},
	} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(format, "/", n), func(b *testing.B) {
				data := []byte(parts[0])
				for i := range n {
					data = fmt.Appendf(data, parts[1], i)
				}
				data = append(data, strings.ReplaceAll(parts[2], "%d", fmt.Sprint(n))...)
				for b.Loop() {
					if cases, err := Read(format, bytes.NewReader(data), io.Discard); len(cases) < n {
						b.Fatal(len(cases), err)
					}
				}
			})
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, fix := range fixtures {
		f.Add(fixture(f, fix.file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range Formats() {
			cases, _ := Read(format, bytes.NewReader(data), io.Discard)
			for _, c := range cases {
				if c.Status == "" {
					t.Errorf("%s: %+v has no status", format, c)
				}
			}
		}
	})
}
