package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/store"
	"git-tenon/engine/testenv"
	"git-tenon/gitstate"
)

func TestVerify(t *testing.T) { runScripts(t, "verify", withTeam) }

func TestVerifySignatures(t *testing.T) {
	testenv.Need(t, "ssh-keygen")
	testenv.Need(t, "gpg")
	runScripts(t, "signatures", withTeam, withSetup(func(env *testscript.Env) error {
		// The agent's socket lies in this folder, and a socket's path must be short.
		home, err := os.MkdirTemp("", "gpg")
		env.Setenv("GNUPGHOME", home)
		env.Defer(func() {
			_ = exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()
			_ = os.RemoveAll(home)
		})
		return err
	}))
}

func withTeam(params *testscript.Params) {
	params.Cmds["as"], params.Cmds["ci"], params.Cmds["handwrite"] = scriptAs, scriptCI, scriptHandwrite
}

// as NAME: goes on as NAME <NAME@example.com>.
func scriptAs(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("GIT_CONFIG_VALUE_0", args[0])
	ts.Setenv("GIT_CONFIG_VALUE_1", args[0]+"@example.com")
}

// ci BRANCH: publishes the branch, main and the state, and enters a fresh clone as
// CI has it: detached, with no local branch, and without what a rebase left behind.
func scriptCI(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := os.MkdirTemp(ts.Getenv("WORK"), "ci")
	ts.Check(err)
	git := func(args ...string) { scriptGit(ts, false, args) }
	git("push", "--quiet", "--no-verify", "origin", "main", "+"+args[0], "refs/tenon/*:refs/tenon/*")
	git("clone", "--quiet", "--no-local", filepath.Join(ts.Getenv("WORK"), "project.git"), dir)
	ts.Check(ts.Chdir(dir))
	git("switch", "--quiet", "--detach", "origin/"+args[0])
	git("branch", "--quiet", "-D", "main")
	git("fetch", "--quiet", "origin", "refs/tenon/*:refs/tenon/*")
}

// handwrite CHANGE EVENT [floor=REV] [tip=gone] [hide=PATH]: appends a well-formed
// exit that no evaluator has seen, with a snapshot of HEAD that may be false.
func scriptHandwrite(ts *testscript.TestScript, _ bool, args []string) {
	options := map[string]string{"floor": "main"}
	for _, option := range args[2:] {
		name, value, _ := strings.Cut(option, "=")
		options[name] = value
	}
	scriptGit(ts, false, []string{"config", "user.name", "Test"})
	scriptGit(ts, false, []string{"config", "user.email", "test@example.com"})
	repo, err := gitstate.Open(ts.MkAbs("."))
	ts.Check(err)
	defer repo.Close()
	ids, err := repo.Commits("HEAD", options["floor"])
	ts.Check(err)
	work, err := delta.Measure(repo, delta.Scope{Floor: ids[1:]}, delta.Source{Tip: ids[0]}, repo.ContentOf(ids[0]))
	ts.Check(err)
	changes := store.New(repo)
	c, err := changes.Find(args[0])
	ts.Check(err)
	snapshot, err := work.Snapshot(&delta.Snapshot{}, delta.Label{Visit: c.Visit.Number, Step: c.Step})
	ts.Check(err)
	snapshot.Entries = slices.DeleteFunc(snapshot.Entries, func(entry delta.Entry) bool { return string(entry.Path) == options["hide"] })
	if options["tip"] == "gone" {
		snapshot.Tip = gitstate.ID(strings.Repeat("1", len(snapshot.Tip)))
	}
	edge, err := c.Edge(c.Plan, args[1])
	ts.Check(err)
	ts.Check(changes.Update(func(tx *store.Tx) (err error) {
		exit := &change.Transition{Event: edge.Event, To: edge.To, Closing: change.Closing{Visit: c.Visit.ID, From: c.Step, Number: c.Visit.Number}}
		if exit.Work, err = tx.Mark(snapshot); err != nil {
			return err
		}
		if exit.Record, err = tx.PutRecord(&store.Record{Number: c.Visit.Number, Step: c.Step, Event: edge.Event, Previous: c.LastRecord}); err != nil {
			return err
		}
		return tx.Append(c, exit)
	}))
}

func TestMarkdownIsOnlyText(t *testing.T) {
	got := markdown("a|b <img> [x](y) `c`\n# @all")
	if want := styled("a\\|b \\<img\\> \\[x\\](y) \\`c\\`<br>\\# \\@all"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
