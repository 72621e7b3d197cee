package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"git-tenon/engine/testenv"
)

func TestTests(t *testing.T) { runScripts(t, "tests", withGo(t)) }

// TestProcess takes Changes through the Workflow default, in a Go project that
// each script finds in $WORK/project.
func TestProcess(t *testing.T) {
	project, err := txtar.ParseFile(filepath.Join("testdata", "shared", "go-project.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "process", withGo(t), withSetup(func(env *testscript.Env) error {
		env.Setenv("CORPUS", os.Getenv("TENON_CORPUS"))
		return txtar.Write(project, filepath.Join(env.WorkDir, "project"))
	}), func(params *testscript.Params) {
		params.Cmds["follow"] = scriptFollow
		params.Condition = func(name string) (bool, error) { return name == "corpus" && os.Getenv("TENON_CORPUS") != "", nil }
	})
}

// withGo lets scripts run go on this machine's build cache, and off the network.
func withGo(t *testing.T) func(*testscript.Params) {
	t.Helper()
	cache, err := exec.Command(testenv.Need(t, "go"), "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return withSetup(func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(cache)), "GOTOOLCHAIN=local", "GOPROXY=off", "CGO_ENABLED=0")
		// Otherwise go leaves a process behind that writes to the scratch home.
		off := &txtar.Archive{Files: []txtar.File{{Name: "mode", Data: []byte("off")}}}
		return txtar.Write(off, filepath.Join(env.Getenv("XDG_CONFIG_HOME"), "go", "telemetry"))
	})
}

// follow LIMIT [STEP]: runs the first command that status offers, again and again,
// until the Change has finished or reached STEP. It prints the commands, of which
// at most LIMIT may be git tenon's.
func scriptFollow(ts *testscript.TestScript, _ bool, args []string) {
	limit, err := strconv.Atoi(args[0])
	ts.Check(err)
	var ran []string
	for ours := 0; ; {
		var status struct {
			State string
			Step  struct{ ID string }
			Next  []string
		}
		scriptGit(ts, false, []string{"tenon", "status", ts.Getenv("CHANGE"), "--json"})
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &status))
		if status.State == "finished" || slices.Contains(args[1:], status.Step.ID) {
			break
		}
		command := status.Next[0]
		if ran = append(ran, command); strings.HasPrefix(command, "git tenon ") {
			ours++
		}
		if ours > limit || len(ran) > 2*limit {
			ts.Fatalf("too many commands: %q", ran)
		}
		if command == "git tenon trust" {
			command += " --yes" // in place of the answer at a terminal
		}
		ts.Check(ts.Exec("sh", "-c", command))
	}
	_, err = ts.Stdout().Write([]byte(strings.Join(ran, "\n") + "\n"))
	ts.Check(err)
}
