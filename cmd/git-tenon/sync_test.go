package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/testenv"
)

func TestSync(t *testing.T)     { runScripts(t, "sync", withTeamCommands) }
func TestRecovery(t *testing.T) { runScripts(t, "recovery", withTeamCommands) }

func TestSyncInNewFormats(t *testing.T) {
	path := testenv.NeedEnv(t, "TENON_NEWEST_GIT") + string(os.PathListSeparator)
	runScripts(t, "", onlyScripts([]string{"sync/compatible", "sync/publish"}), withTeamCommands, withSetup(func(env *testscript.Env) error {
		env.Setenv("PATH", path+env.Getenv("PATH"))
		env.Setenv("GIT_DEFAULT_HASH", "sha256")
		env.Setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
		return nil
	}))
}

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
