package gitstate

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"git-tenon/engine/testenv"
)

func TestStagedTreeIsRightOrAbsent(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		equal(t, repo.stagedTree(), "")
		// Enough folders to put the root's record beyond the first read.
		for i := range 900 {
			scratch.Write(fmt.Sprintf("folder-with-a-long-name-%dTREE/TREE", i), "text")
		}
		scratch.Write("a/b\n1 0/c/file", "text")
		scratch.Write("a/d/file", "text")
		scratch.Commit("First")
		for _, shape := range []string{"--index-version=2", "--index-version=4", "--untracked-cache"} {
			scratch.Git("update-index", shape)
			scratch.Write("file", shape)
			scratch.Git("add", "file")
			equal(t, repo.stagedTree(), "")
			want := ID(scratch.Git("write-tree"))
			scratch.Git("status")
			equal(t, repo.stagedTree(), want)
			listed := append(records([]byte(scratch.Git("ls-tree", "-r", "-d", "-z", "--name-only", string(want))), "\x00"), ".")
			folders := readCacheTree(repo.indexFile, len(want)/2).folders()
			if slices.Sort(folders); !slices.Equal(folders, slices.Sorted(slices.Values(listed))) {
				t.Errorf("the folders are %q", folders)
			}
		}
		scratch.Write("promised", "text")
		scratch.Git("add", "--intent-to-add", "promised")
		scratch.Git("write-tree")
		equal(t, repo.stagedTree(), "")
	})
}

func FuzzCacheTree(f *testing.F) {
	id := bytes.Repeat([]byte{7}, 20)
	f.Add(fmt.Appendf(nil, "DIRC\x00\x00\x00\x02\x00\x00\x00\x00TREE\x00\x00\x00\x19\x000 0\n%s%s", id, id))
	f.Fuzz(func(t *testing.T, index []byte) {
		unflagged(bytes.NewReader(index), 20) // it must end, and not panic
		tree := findCacheTree(bytes.NewReader(index), int64(len(index)), 20)
		if root := tree.root(); root != "" && !root.Valid() || root == "" && tree.folders() != nil {
			t.Errorf("%q is no id", root)
		}
	})
}
