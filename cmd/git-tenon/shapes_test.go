package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/testenv"
)

// TestShapes runs the same scripts in every kind of repository, on the system's
// git and on the newest. A shape is a script in testdata/shapes that the `repo`
// command runs in the repository that it has made.
func TestShapes(t *testing.T) {
	initFlags := map[string]string{"sha256": "--object-format=sha256", "reftable": "--ref-format=reftable"}
	scripts := []string{"core/main_job", "core/commit_content", "core/push", "history/rewrite"}
	shapes, err := filepath.Glob(filepath.Join("testdata", "shapes", "*.sh"))
	if err != nil || len(shapes) == 0 {
		t.Fatalf("no shapes: %v", err)
	}
	for _, git := range []string{"system", "newest"} {
		for _, shape := range shapes {
			name := strings.TrimSuffix(filepath.Base(shape), ".sh")
			if name == "reftable" && git == "system" {
				continue // it came with git 2.45
			}
			t.Run(git+"/"+name, func(t *testing.T) {
				t.Parallel()
				path := ""
				if git == "newest" {
					path = testenv.NeedEnv(t, "TENON_NEWEST_GIT") + string(os.PathListSeparator)
				}
				shape, err := filepath.Abs(shape)
				if err != nil {
					t.Fatal(err)
				}
				runScripts(t, "", onlyScripts(scripts), withSetup(func(env *testscript.Env) error {
					env.Setenv("PATH", path+env.Getenv("PATH"))
					env.Setenv("INIT_FLAGS", initFlags[name])
					env.Setenv("SHAPE", shape)
					return nil
				}))
			})
		}
	}
}

func onlyScripts(names []string) func(*testscript.Params) {
	return func(params *testscript.Params) {
		params.Dir = ""
		for _, name := range names {
			params.Files = append(params.Files, filepath.Join("testdata", name+".txtar"))
		}
	}
}
