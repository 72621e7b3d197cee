package engine

import (
	"slices"
	"testing"

	"git-tenon/engine/delta"
	"git-tenon/engine/testenv"
)

func TestArchivingIsToldFromOtherEdits(t *testing.T) {
	repo := testenv.Repo(t)
	repo.Enter()
	with := func(use func(*Engine) error) {
		t.Helper()
		e, err := Open(t.Context(), repo.Path("."), Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		if err := use(e); err != nil {
			t.Fatal(err)
		}
	}
	repo.Write(".pipeline/workflows/w.yaml", "name: w\nopenspec: true\nsteps: [{id: write, prompt: Write.}]\n")
	repo.Write("openspec/changes/c/from-base.md", "Older than the Change.\n")
	repo.Commit("Start")
	with(func(e *Engine) error {
		_, err := e.Start(StartOptions{Name: "c", Workflow: "w", Branch: "c"})
		return err
	})
	repo.Write("openspec/changes/c/specs/x/spec.md", "A spec.\n")
	repo.Write("openspec/changes/c/design.md", "A design.\n")
	repo.Git("add", "openspec/changes/c/specs", "openspec/changes/c/design.md") // the skeleton stays untracked
	repo.Git("commit", "--message", "Write")

	with(func(e *Engine) error {
		_, err := e.Finish("c")
		return err
	})
	with(func(e *Engine) error {
		c, err := e.find("c")
		if err != nil {
			return err
		}
		archive := archivesOf(c)[0]
		want := []string{"code", archive + "/design.md", archive + "/new.md"}
		for _, path := range want {
			repo.Write(path, "Written after the end.\n")
		}
		repo.Commit("Archive")

		wrote, err := e.openSpecWrote(c)
		if err != nil {
			return err
		}
		s, err := e.examine(c)
		if err != nil {
			return err
		}
		files, err := s.differences(c.Final)
		all := len(files)
		if got := delta.Paths(slices.DeleteFunc(files, wrote)); all != 9 || !slices.Equal(got, want) {
			t.Errorf("of %d differences, those not from archiving are %q; want %q of 9", all, got, want)
		}
		return err
	})
}
