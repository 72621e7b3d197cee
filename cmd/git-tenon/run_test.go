//go:build unix

package main

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine"
)

func TestRun(t *testing.T) {
	runScripts(t, "run", withSetup(func(env *testscript.Env) error {
		env.Setenv("TMPDIR", t.TempDir()) // its own, to show what is left behind
		env.Values["env"] = env.Vars
		return nil
	}), func(params *testscript.Params) { params.Cmds["typing"] = scriptTyping })
}

// typing LINE STATUS PROGRAM ARGS: runs a program on a terminal where LINE is typed. It
// must end with that status, and the screen becomes stdout.
func scriptTyping(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command(args[2], args[3:]...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env, _ = ts.Value("env").([]string)
	cmd.Env = append(cmd.Env, "CODEX_THREAD_ID="+ts.Getenv("CODEX_THREAD_ID"))
	terminal, err := pty.Start(cmd)
	ts.Check(err)
	defer terminal.Close()
	fmt.Fprint(terminal, args[0], "\n\x04") // a second question gets the end of input
	_, _ = io.Copy(ts.Stdout(), terminal)   // a terminal ends with an error
	if err := cmd.Wait(); strconv.Itoa(cmd.ProcessState.ExitCode()) != args[1] {
		ts.Fatalf("ended with %v, want status %s", err, args[1])
	}
}

func TestAfterEdit(t *testing.T) {
	repo := scratchRepo(t)
	t.Setenv("HOME", repo.Home)
	t.Setenv("XDG_CONFIG_HOME", repo.Home)
	t.Setenv("TENON_TRUST", "1")
	repo.Write(".tenon/config.yaml", "automations: [{on: after-edit, paths: ['**/*.go'], chain: note}]\n")
	repo.Write(".warden/workflows/note.yaml", `steps: [{kind: command, ref: 'echo "$TENON_EDITED" >>edited'}]`)
	e, err := engine.Open(t.Context(), repo.Dir, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	for _, paths := range [][]string{{"README"}, {"a/$(b).go", "c.md"}} {
		if _, err := e.AfterEdit(paths); err != nil {
			t.Fatal(err)
		}
	}
	if got := strings.TrimSpace(repo.Run("cat", "edited")); got != "a/$(b).go\nc.md" {
		t.Errorf("the Chain ran for %q", got)
	}
}
