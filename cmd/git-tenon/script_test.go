package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/testenv"
)

// binDir holds the real binary, built once for all tests.
var binDir string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "tenon-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	// Others than the owner must be able to run it, for the tests of permissions.
	if err := os.Chmod(dir, 0o755); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	info, _ := debug.ReadBuildInfo()
	race := info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", filepath.Join(dir, "git-tenon"), ".").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%s%v\n", out, err)
		return 1
	}
	binDir = dir
	return m.Run()
}

// withBinary puts the binary first on an environment's PATH.
func withBinary(env []string) []string {
	for i, pair := range env {
		if path, ok := strings.CutPrefix(pair, "PATH="); ok {
			env[i] = "PATH=" + binDir + string(os.PathListSeparator) + path
		}
	}
	// Under go test -race, a race ends the binary at once, whatever it would have exited with.
	return append(env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
}

// scratchRepo is a repository in which `git tenon` runs, for tests written in Go.
func scratchRepo(t *testing.T, initArgs ...string) *testenv.Repository {
	t.Helper()
	repo := testenv.Repo(t, initArgs...)
	repo.Env = withBinary(repo.Env)
	return repo
}

// runScripts runs the scripts in testdata/<dir>. Each starts in an empty $WORK,
// with a scratch HOME and the commands of script_commands_test.go. $SHARED has
// files that several scripts use.
func runScripts(t *testing.T, dir string, adjust ...func(*testscript.Params)) {
	t.Helper()
	shared, err := filepath.Abs(filepath.Join("testdata", "shared"))
	if err != nil {
		t.Fatal(err)
	}
	params := testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds:                scriptCommands(),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars, withBinary(testenv.Env(home))...)
			env.Vars = append(env.Vars, "SHARED="+shared, "GIT_EDITOR=true", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
			return os.MkdirAll(home, 0o755)
		},
	}
	for _, change := range adjust {
		change(&params)
	}
	testscript.Run(t, params)
}

// withSetup adds to what runScripts does before each script.
func withSetup(more func(*testscript.Env) error) func(*testscript.Params) {
	return func(params *testscript.Params) {
		first := params.Setup
		params.Setup = func(env *testscript.Env) error {
			if err := first(env); err != nil {
				return err
			}
			return more(env)
		}
	}
}

func TestCore(t *testing.T) { runScripts(t, "core") }

func TestHistory(t *testing.T) { runScripts(t, "history") }
