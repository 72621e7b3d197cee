package gitstate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
	"git-tenon/gitstate"
)

// Random edits, among them files and folders taking each other's place, must give the
// tree that git gives: as an id, in place and in a scratch checkout.
func TestContentAgreesWithGit(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		scratch := testenv.Repo(t, "--object-format="+format)
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 8 {
			for range 4 {
				scratch.EditAtRandom(random)
			}
			scratch.Git("add", "--all")
			checkContent(t, scratch)
			scratch.Git("commit", "--quiet", "--allow-empty", "--message", fmt.Sprint(round))
		}
	}
}

func checkContent(t *testing.T, scratch *testenv.Repository) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	repo, err := gitstate.Open(scratch.Dir)
	check(err)
	defer repo.Close()
	head, err := repo.Resolve("HEAD")
	check(err)
	content := repo.StagedContent(head)
	id, err := content.ID()
	check(err)
	here, err := content.Checkout(head)
	check(err)
	defer here.Release()
	copied, err := content.ScratchCheckout(head)
	check(err)
	defer copied.Release()
	scratch.Git("-C", copied.Dir, "add", "--all")
	there := strings.TrimSpace(scratch.Git("-C", copied.Dir, "write-tree"))
	if want := strings.TrimSpace(scratch.Git("write-tree")); string(id) != want || there != want || here.Scratch {
		t.Fatalf("git has %s; the id is %s and the copy %s; not in place because %q", want, id, there, here.Why)
	}
}

func TestDisturbed(t *testing.T) {
	for script, want := range map[string]bool{
		"true":                                 false,
		"touch a/b/litter":                     false,
		"git update-index --force-write-index": false,
		"echo other >a/b/file":                 true,
		"rm top":                               true,
		"chmod +x top":                         true,
		"echo more >top && git add top":        true,
		"mv a .git/a && mv .git/substitute a ": true,
		"sleep 0.05 && echo other >top && git checkout top": true,
	} {
		// With 450 long names the index is large enough for the folders to be watched.
		for _, padding := range []int{0, 450} {
			if got := disturbs(t, script, padding); got != want {
				t.Errorf("after %q, with %d more files: %v", script, padding, got)
			}
		}
	}
}

func disturbs(t *testing.T, script string, padding int) bool {
	t.Helper()
	scratch := testenv.Repo(t)
	scratch.Write("top", "top")
	scratch.Write("a/b/file", "file")
	scratch.Write(".git/substitute/b/file", "substitute")
	for i := range padding {
		scratch.Write(strings.Repeat(strings.Repeat("d", 200)+"/", 3)+strings.Repeat("f", 240)+fmt.Sprint(i), "")
	}
	scratch.Commit("Start")
	repo, err := gitstate.Open(scratch.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	here, err := repo.ContentOf("HEAD").Checkout("")
	if err != nil || here.Scratch {
		t.Fatal(here, err)
	}
	defer here.Release()
	scratch.Run("sh", "-c", script)
	disturbed, err := here.Disturbed()
	if err != nil {
		t.Fatal(err)
	}
	return disturbed
}
