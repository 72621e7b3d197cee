//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/agent/agenttest"
	"git-tenon/engine/jira/jiratest"
)

// With this variable the test binary is the stand-in for Codex, before TestMain builds anything.
var _ = func() bool {
	if os.Getenv("CODEX_STAND_IN") != "" {
		agenttest.Main()
		os.Exit(0)
	}
	return true
}()

// afkWorkflow has a Track for each kind of test, all of them eligible but manual.
const afkWorkflow = `name: night
tracks:
  quick:
    automation: {eligible: true}
    steps:
      - id: build
        guards: [{type: required-output, path: "out/{change}.txt"}, {type: not-afk-queued, enforce: commit}]
        transitions: [{event: built, to: done}]
      - id: done
  gated:
    automation: {eligible: true, enqueue_after_spec: true}
    steps:
      - id: spec
        prompt: Write the plan.
        guards: [{type: required-output, path: plan.md}]
        transitions: [{event: planned, to: build}]
      - id: build
        prompt: Follow the plan.
        guards: [{type: required-output, path: "out/{change}.txt"}]
        transitions: [{event: built, to: verify}]
      - id: verify
        gate: review
        transitions: [{event: accepted, to: done}, {event: rejected, to: build}]
      - id: done
  tested:
    automation: {eligible: true}
    steps:
      - id: build
        tests: [{id: greets, command: 'grep -q hello out.txt || { echo no greeting there$TENON_JIRA_TOKEN; exit 1; }'}]
  manual:
    steps: [{id: work}]
`

// eventually waits for something that another process is about to do.
func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

func TestAFK(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "afk", withSetup(func(env *testscript.Env) error {
		site := jiratest.New(jiratest.Cloud)
		env.Defer(site.Close)
		env.Values["jira"] = site
		env.Vars = append(append(env.Vars, site.Env()...), "TENON_TRUST=1", "CODEX=CODEX_STAND_IN=1 exec "+self)
		dir := filepath.Join(env.WorkDir, ".home", ".config", "tenon", "workflows")
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "night.yaml"), []byte(afkWorkflow), 0o644)
	}), func(params *testscript.Params) {
		params.Cmds["queue"], params.Cmds["await"], params.Cmds["issue"] = scriptQueue, scriptAwait, scriptIssue
	})
}

// queue NAME TRACK: starts and queues a Change on a branch that is not checked out.
func scriptQueue(ts *testscript.TestScript, _ bool, args []string) {
	scriptGit(ts, false, []string{"tenon", "init", args[0], "--workflow", "night", "--track", args[1], "--branch", args[0]})
	scriptGit(ts, false, []string{"switch", "--quiet", "main"})
	scriptGit(ts, false, []string{"tenon", "afk", "enqueue", args[0]})
}

// await PATTERN SCRIPT: runs a shell script until its output matches.
func scriptAwait(ts *testscript.TestScript, _ bool, args []string) {
	wanted := regexp.MustCompile(args[0])
	if !eventually(func() bool {
		_ = ts.Exec("sh", "-c", args[1]) // what it looks at may not exist yet
		return wanted.MatchString(ts.ReadFile("stdout"))
	}) {
		ts.Fatalf("%s never printed %s", args[1], args[0])
	}
}

// issue KEY STATUS TITLE: puts an issue on the stand-in for Jira.
func scriptIssue(ts *testscript.TestScript, _ bool, args []string) {
	ts.Value("jira").(*jiratest.Server).Put(jiratest.Issue{
		Key: args[0], Status: args[1], Title: strings.Join(args[2:], " "), Description: "Described in Jira.",
	})
}
