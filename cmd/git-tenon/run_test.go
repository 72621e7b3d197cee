//go:build unix

package main

import (
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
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
	fmt.Fprintln(terminal, args[0])
	_, _ = io.Copy(ts.Stdout(), terminal) // a terminal ends with an error
	if err := cmd.Wait(); strconv.Itoa(cmd.ProcessState.ExitCode()) != args[1] {
		ts.Fatalf("ended with %v, want status %s", err, args[1])
	}
}
