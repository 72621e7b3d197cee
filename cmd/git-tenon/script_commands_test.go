package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// scriptCommands are what scripts can say besides testscript's own commands.
func scriptCommands() map[string]scriptCommand {
	return map[string]scriptCommand{
		"git":    scriptGit,
		"exits":  scriptExits,
		"json":   scriptJSON,
		"write":  scriptWrite,
		"commit": scriptCommit,
		"repo":   scriptRepo,
		"keep":   scriptKeep,
		"digest": scriptDigest,
	}
}

// git ARGS: runs git, which must succeed, or after ! fail.
func scriptGit(ts *testscript.TestScript, negated bool, args []string) {
	if err := ts.Exec("git", args...); (err != nil) != negated {
		ts.Fatalf("git ended with: %v", err)
	}
}

// exits STATUS PROGRAM ARGS: runs a program that must end with that status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// json PATH WANT: stdout is one JSON value, with WANT at the gjson PATH. A string
// is compared bare, and anything else as compact JSON.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	stdout := ts.ReadFile("stdout")
	if !json.Valid([]byte(stdout)) {
		ts.Fatalf("stdout is not one JSON value")
	}
	result := gjson.Get(stdout, args[0])
	got := gjson.Get(result.Raw, "@ugly").Raw
	if result.Type == gjson.String {
		got = result.Str
	}
	if !result.Exists() || (got == args[1]) == negated {
		ts.Fatalf("%s is %s, and the script says %s", args[0], got, args[1])
	}
}

// write FILE LINES: writes a file and its folders.
func scriptWrite(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(strings.Join(args[1:], "\n")+"\n"), 0o644))
}

// commit FILE LINES: writes a file and commits it, hooks and all.
func scriptCommit(ts *testscript.TestScript, negated bool, args []string) {
	scriptWrite(ts, false, args)
	scriptGit(ts, false, []string{"add", "--", args[0]})
	scriptGit(ts, negated, []string{"commit", "--quiet", "--message", "Write " + strings.Join(args, " ")})
}

// repo DIR: makes DIR a repository on main and enters it. Its one commit has the
// script's files in DIR, a README and the Workflows in $SHARED/workflows. The bare
// $WORK/DIR.git is its origin. $INIT_FLAGS go to both `git init`, and the
// script $SHAPE then runs in DIR; it may print NAME=VALUE lines to set variables.
func scriptRepo(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[0])
	flags := append([]string{"init", "--quiet"}, strings.Fields(ts.Getenv("INIT_FLAGS"))...)
	scriptGit(ts, false, append(flags, "--bare", dir+".git"))
	scriptGit(ts, false, append(flags, dir))
	ts.Check(ts.Chdir(dir))
	ts.Check(os.CopyFS(filepath.Join(dir, ".pipeline", "workflows"), os.DirFS(filepath.Join(ts.Getenv("SHARED"), "workflows"))))
	scriptWrite(ts, false, []string{"README", "A project."})
	for _, command := range []string{"add .", "commit --quiet --message Start", "remote add origin " + dir + ".git", "push --quiet --set-upstream origin main"} {
		scriptGit(ts, false, strings.Fields(command))
	}
	if shape := ts.Getenv("SHAPE"); shape != "" {
		ts.Check(ts.Exec("sh", "-eu", shape))
		for line := range strings.Lines(ts.ReadFile("stdout")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			ts.Setenv(name, value)
		}
	}
}

// keep NAME [PATH]: sets a variable to stdout, or to the JSON value at PATH in it.
func scriptKeep(ts *testscript.TestScript, _ bool, args []string) {
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) > 1 {
		value = gjson.Get(value, args[1]).String()
	}
	if value == "" {
		ts.Fatalf("there is nothing to keep")
	}
	ts.Setenv(args[0], value)
}

// digest DIR: prints every file below DIR with a hash, to show that nothing was written.
func scriptDigest(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		fmt.Fprintf(ts.Stdout(), "%x %s\n", sha256.Sum256(data), path)
		return err
	}))
}
