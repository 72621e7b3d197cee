package risk

import (
	"reflect"
	"strings"
	"testing"
)

func TestDiffRisk(t *testing.T) {
	for file, want := range map[File]string{
		{Path: "blog/author.go"}:                            "files_changed",
		{Path: "api/JWTParser.ts"}:                          "files_changed auth_files",
		{Path: "src/useAuth.tsx"}:                           "files_changed auth_files",
		{Path: "oauth2/client.go"}:                          "files_changed auth_files",
		{Path: "api/user.proto"}:                            "files_changed contract_files",
		{Path: "web/Cargo.lock"}:                            "files_changed dependency_files",
		{Path: "requirements-dev.txt"}:                      "files_changed dependency_files",
		{Path: "db/migrations/1.sql"}:                       "files_changed migration_files",
		{Path: "a_test.go", Status: Deleted}:                "files_changed deleted_tests",
		{Path: "latest.go", Status: Deleted}:                "files_changed",
		{Path: "a_test.go"}:                                 "files_changed",
		{Path: "./docs/auth.png"}:                           "",
		{Path: "auth/README.MD"}:                            "",
		{Path: ".tenon/tests/catalog.yaml", Status: Added}:  "",
		{Path: ".tenon/tests/catalog.yaml"}:                 "protected_test_files",
		{Path: ".pipeline/workflows/a.yaml", Status: Added}: "protected_test_files",
		{Path: ".tenon/tests/baselines/b/linux-amd64.json"}: "protected_test_files",
	} {
		metrics, _ := Measure(DiffRisk, []File{file, file})
		var got []string
		for _, m := range metrics {
			if m.Value == 1 && m.Paths[0] == file.Path {
				got = append(got, m.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v: got %q, want %q", file, got, want)
		}
	}
}

func TestCodeSize(t *testing.T) {
	metrics, _ := Measure(CodeSize, []File{{"a.go", Added, 10, 0}, {"b.go", Modified, 30, 4}, {"README.md", Modified, 99, 9}})
	want := map[string]float64{"files_changed": 2, "lines_added": 40, "lines_deleted": 4, "largest_added_lines": 30}
	if !reflect.DeepEqual(metrics.Values(), want) {
		t.Errorf("got %v", metrics.Values())
	}
}
