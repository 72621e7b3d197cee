package chain_test

import (
	"os"
	"strings"
	"testing"

	"git-tenon/engine/chain"
	"git-tenon/engine/fault"
)

const draftFile = ".warden/workflows/a.yaml"

func opened(t *testing.T, content string) (*os.Root, chain.Library, chain.Draft) {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	library := chain.Library{Project: root.FS()}
	if _, err := library.Save(root, chain.Draft{Name: "a", Steps: []chain.DraftStep{{Kind: chain.KindCommand, Ref: "x"}}}); err != nil {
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
		saved, err := library.Save(root, draft)
		if got, _ := root.ReadFile(draftFile); err != nil || string(got) != strings.ReplaceAll(after, "\n", ending) {
			t.Fatalf("%v\n%s", err, got)
		}
		if _, err := library.Save(root, draft); !fault.Is(err, "changed-on-disk") {
			t.Errorf("a stale draft gave %v", err)
		}
		if _, err := library.Save(root, saved); err != nil {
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
		_, err := library.Save(root, draft)
		if got, _ := root.ReadFile(draftFile); !fault.Is(err, code) || string(got) != content {
			t.Errorf("want %s, got %v and\n%s", code, err, got)
		}
	}
}
