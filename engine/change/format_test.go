package change

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

// A new type of event needs a new fixture, and its line in the manual.
func TestEveryEventIsInAFixture(t *testing.T) {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile(filepath.Join(root, "docs", "storage.md"))
	if err != nil {
		t.Fatal(err)
	}
	bundles, err := filepath.Glob(filepath.Join(root, "cmd", "git-tenon", "testdata", "format*", "*.bundle"))
	if err != nil {
		t.Fatal(err)
	}
	var stored []string
	for _, bundle := range bundles {
		repo := testenv.Repo(t)
		repo.Git("fetch", "--quiet", bundle, "refs/tenon/*:refs/tenon/*")
		stored = append(stored, strings.Fields(repo.Git("log", "--all", "--format=%(trailers:key=Event,valueonly)"))...)
	}
	for _, payload := range payloads() {
		if !slices.Contains(stored, payload.Type()) {
			t.Errorf("no fixture has an event of type %s", payload.Type())
		}
		if !strings.Contains(string(manual), "`"+payload.Type()+"`") {
			t.Errorf("docs/storage.md does not name %s", payload.Type())
		}
	}
}
