//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const walkWorkflow = `name: walk
tracks:
  all:
    automation: {eligible: true}
    steps:
      - id: plan
        skills: [{id: planner}]
        guards: [{type: required-output, path: "plans/{change}.md"}]
        transitions: [{event: planned, to: build}]
      - id: build
        test: full
        agents: {reviewers: [{agent: security}]}
        guards: [{type: protected-paths, paths: [law]}]
        transitions: [{event: built, to: verify, actions: [{type: freeze-build-sha}]}]
      - id: verify
        gate: review
        guards: [{type: build-head-unchanged, field: build_sha}]
`

const walkCatalog = `schema: tenon-test-catalog/v1
suites:
  - {id: unit, kind: unit, command: "true"}
`

const walkBenchmark = `  - id: speed
    kind: benchmark
    command: echo '{"ms":1}' >"$TENON_REPORT"
    report: {format: benchmark-json}
    benchmark: {metrics: [{name: ms}]}
`

// walk takes one Change after another through every command, and keeps the times.
type walk struct {
	*repo
	// start is where each Change's branch begins.
	start string
	hub   *repo
	json  bool
	order []string
	times map[timing][]time.Duration
}

type timing struct {
	command string
	json    bool
}

// newWalk adds what the commands need to main, and to the branch work, which is on it.
func newWalk(r *repo) *walk {
	r.tenon("task", "terminate", "--yes")
	r.stage(".pipeline/workflows/walk.yaml", walkWorkflow)
	r.stage(".tenon/tests/catalog.yaml", walkCatalog)
	r.stage(".warden/workflows/one.yaml", "steps: [{kind: command, ref: 'true'}]\n")
	r.stage("WORKFLOW.md", "---\nagent: {command: 'true'}\n---\nWork on {{ change }}.\n")
	r.git("commit", "--quiet", "--message", "Configure")
	r.git("branch", "--force", "main")
	r.tenon("init", "work", "--workflow", "bench")
	r.tenon("trust", "--yes")
	return &walk{repo: r, start: r.git("rev-parse", "HEAD"), times: map[timing][]time.Duration{}}
}

// connect gives the clone a server of its own, with all that it has so far.
func (w *walk) connect(folder string) {
	w.hub = &repo{dir: filepath.Join(folder, "hub.git"), env: w.env}
	w.git("clone", "--quiet", "--mirror", "--config", "receive.autogc=false", ".", w.hub.dir)
	w.hub.git("symbolic-ref", "HEAD", "refs/heads/main")
	w.git("remote", "set-url", "origin", w.hub.dir)
	w.git("fetch", "--quiet", "origin", "main")
	w.tenon("sync")
}

// time runs each line, which is a command and then, after two spaces, its arguments.
func (w *walk) time(lines ...string) {
	for _, line := range lines {
		w.feed(w.repo, line, "")
	}
}

func (w *walk) feed(r *repo, line, input string) {
	cmd := r.command("git-tenon", w.args(line)...)
	cmd.Stdin = strings.NewReader(input)
	elapsed, _ := measure(cmd)
	name, _, _ := strings.Cut(line, "  ")
	w.record(name, elapsed)
}

func (w *walk) args(line string) []string {
	if w.json {
		line += " --json"
	}
	return strings.Fields(line)
}

func (w *walk) record(name string, elapsed time.Duration) {
	if !slices.Contains(w.order, name) {
		w.order = append(w.order, name)
	}
	w.times[timing{name, w.json}] = append(w.times[timing{name, w.json}], elapsed)
}

func (w *walk) round(n, events int) {
	w.json = n%2 == 1
	name := fmt.Sprint("walk", n)
	commit := func() { w.git("commit", "--quiet", "--message", "Work") }
	w.git("switch", "--quiet", "--create", name, w.start)
	w.time("init  " + name + " --workflow walk --track all")
	if events > 0 {
		w.addEvents(events)
	}
	w.time("set  colour red", "undo", "get  colour", "task add-dep  work", "task remove-dep  work",
		"afk enqueue", "afk status", "afk cancel", "afk logs", "afk run  --once", "skill list", "skill start  planner")
	w.stage("plans/"+name+".md", "The plan.\n")
	w.time("hook pre-commit", "hook pre-merge-commit")
	commit()
	w.time("skill done  planner", "status", "check", "advance", "document status", "document read  all")
	w.edit()
	commit()
	tip, none := w.git("rev-parse", "HEAD"), strings.Repeat("0", 40)
	w.feed(w.repo, "hook pre-push  origin "+w.hub.dir, fmt.Sprintf("refs/heads/%s %s refs/heads/%[1]s %[3]s\n", name, tip, none))
	w.feed(w.repo, "hook agent", fmt.Sprintf(`{"hook_event_name": "PreToolUse", "cwd": %q, "tool_name": "Edit", "tool_input": {"file_path": "code"}}`, w.dir))
	w.time("diff", "test run", "test status", "test code-size", "test diff-risk", "review report  security --clean", "run  one",
		"transition  built", "review request", "review show", "review revoke", "review acknowledge", "brief render",
		"workflow plan", "workflow graph", "task finish", "verify", "why  "+w.size.path(0)+":1", "log", "list", "report", "fsck")
	w.git("push", "--quiet", "origin", name)
	w.time("sync")
	w.feed(w.hub, "hook pre-receive", fmt.Sprintf("%s %s refs/heads/main\n", w.hub.git("rev-parse", "main"),
		w.hub.git("commit-tree", "-m", "Merge", "-p", "main", "-p", tip, w.hub.git("merge-tree", "--write-tree", "main", tip))))

	w.time("task reopen  "+name, "task rename  "+name+"-again")
	w.git("switch", "--quiet", "--create", name+"-again")
	w.time("task bind  "+name+"-again "+name+"-again", "task adopt  HEAD..HEAD", "journal open", "journal story  S-1", "journal decision  Text", "journal learning  Text",
		"journal comment  Text", "journal update  Text", "journal milestone  reported", "journal blocker  Text")
	w.syncJournal("S-1")
	w.time("journal resolve  "+w.blocker(), "journal save", "journal show", "resume", "task terminate  --yes", "journal archive")
	w.git("clean", "--quiet", "--force", "-d")
	w.setUpCommands()
}

// setUpCommands are those that need no Change.
func (w *walk) setUpCommands() {
	w.time("workflow list", "workflow validate", "workflow schema", "tracks list", "tracks show  default:lite", "route  fix a typo",
		"assess  --files README", "chain list", "chain validate", "chain export", "trust", "brief show", "brief check",
		"brief add  --file WORKFLOW.md", "brief remove", "agent install", "agent uninstall", "uninstall", "install", "doctor",
		"completion  bash", "manual", "help", "version")
	w.startDashboard()
	// Only now, as `test run` would have run it too.
	w.stage(".tenon/tests/catalog.yaml", walkCatalog+walkBenchmark)
	w.tenon("trust", "--yes")
	w.time("test baseline  --suite speed")
	w.git("rm", "--quiet", "--force", ".tenon/tests/catalog.yaml")
	w.time("test init  --no-tests")
	w.git("checkout", "--quiet", "HEAD", "--", ".tenon")
	w.git("clean", "--quiet", "--force", "-d")
}

func (w *walk) blocker() string {
	var journal struct{ Blockers []struct{ ID string } }
	check(json.Unmarshal([]byte(w.tenon("journal", "show", "--json")), &journal))
	return journal.Blockers[0].ID
}

// requireEveryCommand keeps a new command from going untimed.
func (w *walk) requireEveryCommand() {
	var commands []struct{ Name string }
	check(json.Unmarshal([]byte(w.tenon("help", "--json")), &commands))
	for _, command := range commands {
		if !slices.Contains(w.order, command.Name) {
			log.Fatalf("the walk does not time %s", command.Name)
		}
	}
}
