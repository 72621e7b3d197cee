package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// Among many Changes, verify and why read only those that a clue leads to. The
// scripts about finding Changes must not notice.
func TestVerifyAmongMany(t *testing.T) {
	runScripts(t, "verify", withTeam, func(params *testscript.Params) {
		for _, name := range []string{"archives", "clues", "handwritten", "history", "missing", "several", "why"} {
			params.Files = append(params.Files, filepath.Join(params.Dir, name+".txtar"))
		}
		params.Dir = ""
		for _, name := range []string{"git", "exits"} {
			run := params.Cmds[name]
			params.Cmds[name] = func(ts *testscript.TestScript, neg bool, args []string) {
				if slices.Contains(args, "verify") || slices.Contains(args, "why") {
					defer crowd(ts)()
				}
				run(ts, neg, args)
			}
		}
	})
}

// crowd keeps the clues of the clone's Changes, and adds enough refs for them to be used.
func crowd(ts *testscript.TestScript) (disperse func()) {
	repo, err := gitstate.Open(ts.MkAbs("."))
	ts.Check(err)
	defer repo.Close()
	refs, err := repo.Refs(store.ChangesDir)
	ts.Check(err)
	if len(refs) == 0 {
		return func() {}
	}
	tips := map[string]gitstate.ID{}
	for _, ref := range refs {
		tips[strings.TrimPrefix(ref.Name, store.ChangesDir+"/")] = ref.ID
	}
	stateless, err := repo.Resolve("HEAD")
	ts.Check(err)
	files := []string{filepath.Join(repo.LocalDir(), "clues")}
	ts.Check(os.MkdirAll(filepath.Join(repo.CommonDir, store.ChangesDir), 0o755))
	for n := range store.Few {
		key := fmt.Sprint("filler-", n)
		tips[key], files = stateless, append(files, filepath.Join(repo.CommonDir, store.Ref(key)))
		ts.Check(os.WriteFile(files[n+1], []byte(stateless+"\n"), 0o644))
	}
	store.New(repo).KeepClues(tips)
	return func() {
		for _, file := range files {
			ts.Check(os.Remove(file))
		}
	}
}
