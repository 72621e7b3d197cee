package coverage

import (
	"bytes"
	"os"
	"reflect"
	"testing"
)

// The fixtures were written by go test and Vitest 4.
var fixtures = []struct {
	file, format string
	want         map[string]Count
}{
	{"go.cover", "go-cover", map[string]Count{Lines: {3, 6}, Statements: {1, 2}}},
	{"lcov.info", "lcov", map[string]Count{Lines: {1, 3}, Functions: {1, 2}, Branches: {0, 2}}},
	{"cobertura.xml", "cobertura", map[string]Count{Lines: {1, 3}, Functions: {1, 2}, Branches: {0, 2}}},
	{"summary.json", "istanbul-summary", map[string]Count{Lines: {1, 3}, Functions: {1, 2}, Branches: {0, 2}, Statements: {1, 4}}},
}

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRealFiles(t *testing.T) {
	for _, f := range fixtures {
		data := fixture(t, f.file)
		for _, variant := range [][]byte{data, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))} {
			if p, err := Read(f.format, bytes.NewReader(variant)); err != nil || !reflect.DeepEqual(p.Totals, f.want) {
				t.Errorf("%s: got %+v, %v", f.file, p, err)
			}
		}
		for _, n := range []int{0, len(data) - 6} {
			if _, err := Read(f.format, bytes.NewReader(data[:n])); err == nil {
				t.Errorf("%s cut at %d was read", f.file, n)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, fix := range fixtures {
		f.Add(fixture(f, fix.file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range Formats() {
			if p, err := Read(format, bytes.NewReader(data)); err == nil && p.Totals[Lines].Total == 0 {
				t.Errorf("%s: accepted with no lines", format)
			}
		}
	})
}
