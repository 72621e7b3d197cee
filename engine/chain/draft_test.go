package chain_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/chain"
	"git-tenon/engine/fault"
)

const draftFile = ".warden/workflows/a.yaml"

func writer(root *os.Root) func(file, content string) error {
	return func(file, content string) error { return root.WriteFile(file, []byte(content), 0o644) }
}

func opened(t *testing.T, content string) (*os.Root, chain.Library, chain.Draft) {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	library := chain.Library{Project: root.FS()}
	if err := root.MkdirAll(".warden/workflows", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := root.WriteFile(draftFile, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	draft, err := library.Open("a")
	if err != nil {
		t.Fatal(err)
	}
	return root, library, draft
}

func TestSaveKeepsComments(t *testing.T) {
	const before = "# About.\nname: a\nsteps:\n  # First.\n  - kind: command\n    ref: one # why\n  # Second.\n  - {kind: command, ref: 'two', required: false}\n"
	const after = "# About.\nname: a\nsteps:\n  # Second.\n  - {kind: command, ref: 'two'}\n  # First.\n  - kind: command\n    ref: \"true\" # why\n"
	for _, ending := range []string{"\n", "\r\n"} {
		root, library, draft := opened(t, strings.ReplaceAll(before, "\n", ending))
		draft.Steps[0].Ref, draft.Steps[1].Required = "true", true
		draft.Steps[0], draft.Steps[1] = draft.Steps[1], draft.Steps[0]
		saved, err := library.Save(draft, writer(root))
		if got, _ := root.ReadFile(draftFile); err != nil || string(got) != strings.ReplaceAll(after, "\n", ending) {
			t.Fatalf("%v\n%s", err, got)
		}
		if _, err := library.Save(draft, writer(root)); !fault.Is(err, "changed-on-disk") {
			t.Errorf("a stale draft gave %v", err)
		}
		if _, err := library.Save(saved, writer(root)); err != nil {
			t.Errorf("the saved draft gave %v", err)
		}
	}
}

func TestRefusedSaveLeavesTheFile(t *testing.T) {
	const content = "steps: [{kind: command, ref: one}]\n"
	for code, spoil := range map[string]func(*chain.Draft){
		"invalid-name": func(d *chain.Draft) { d.Name = "../a" },
		"chain-exists": func(d *chain.Draft) { d.Version = "" },
		"invalid-file": func(d *chain.Draft) { d.Steps[0].Kind, d.Steps[0].Ref = chain.KindChain, "a" },
	} {
		root, library, draft := opened(t, content)
		spoil(&draft)
		_, err := library.Save(draft, writer(root))
		if got, _ := root.ReadFile(draftFile); !fault.Is(err, code) || string(got) != content {
			t.Errorf("want %s, got %v and\n%s", code, err, got)
		}
	}
}

func TestSaveChangesOnlyWhatWasEdited(t *testing.T) {
	const before = "\ufeff---\n" + `description: >
    Folded
    text.

steps:
    - &lint
      kind: command
      ref: lint   # quick
      required: true

    - *lint   # again

    - <<: *lint
      ref: test
      output: inherit
`
	for name, c := range map[string]struct {
		edit     func(*chain.Draft)
		old, new string
	}{
		"nothing":        {func(*chain.Draft) {}, "", ""},
		"beside a merge": {func(d *chain.Draft) { d.Steps[2].Ref = "check" }, "ref: test", "ref: check"},
		"a removed step": {func(d *chain.Draft) { d.Steps = slices.Delete(d.Steps, 1, 2) }, "    - *lint   # again\n\n", ""},
		"a new step": {func(d *chain.Draft) {
			d.Steps = append(d.Steps, chain.DraftStep{Kind: chain.KindCommand, Ref: "x", TimeoutS: 5})
		}, "inherit\n", "inherit\n\n    - kind: command\n      ref: x\n      required: false\n      timeout_s: 5\n"},
	} {
		root, library, draft := opened(t, before)
		c.edit(&draft)
		_, err := library.Save(draft, writer(root))
		if got, _ := root.ReadFile(draftFile); err != nil || string(got) != strings.Replace(before, c.old, c.new, 1) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}

	root, library, draft := opened(t, before)
	draft.Steps[0].Ref = "vet"
	saved, err := library.Save(draft, writer(root))
	if err != nil || !slices.Equal(saved.Steps, draft.Steps) {
		t.Errorf("editing an anchored step gave %v, %v", saved.Steps, err)
	}
}
