package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestSync(t *testing.T)     { runScripts(t, "sync", withTeamCommands) }
func TestRecovery(t *testing.T) { runScripts(t, "recovery", withTeamCommands) }

func withTeamCommands(params *testscript.Params) {
	// as NAME: enters $WORK/NAME, and acts under that name. The first time, it clones
	// what `repo ann` made.
	params.Cmds["as"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Chdir(ts.Getenv("WORK")))
		if ts.Chdir(args[0]) != nil {
			scriptGit(ts, false, []string{"clone", "--quiet", "ann.git", args[0]})
			ts.Check(ts.Chdir(args[0]))
		}
		ts.Setenv("GIT_AUTHOR_NAME", args[0])
	}
}
