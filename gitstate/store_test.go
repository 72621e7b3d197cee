package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"git-tenon/engine/testenv"
)

// eachFormat runs one test against both object stores.
func eachFormat(t *testing.T, test func(*testing.T, *testenv.Repository, *Repo)) {
	t.Helper()
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			scratch := testenv.Repo(t, "--object-format="+format)
			repo := must(open(runner{dir: scratch.Dir, env: scratch.Env}))(t)
			t.Cleanup(repo.Close)
			test(t, scratch, repo)
		})
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

var author = Person{Name: "Zoë", Email: "zoe@example.com", When: time.Unix(1700000000, 0).In(time.FixedZone("", 5400))}

func TestObjectsAreGits(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		// These names sort differently as files and as folders.
		var edits []TreeEntry
		for _, path := range []string{"a.b", "a/b", "a0", "a/c/new\nline", "empty"} {
			scratch.Write(path, strings.TrimPrefix(path, "empty"))
			edits = append(edits, TreeEntry{Name: path, Mode: ModeFile, ID: must(repo.WriteBlob([]byte(strings.TrimPrefix(path, "empty"))))(t)})
		}
		tree := must(repo.EditTree("", edits))(t)
		commit := must(repo.WriteCommit(NewCommit{Tree: tree, Author: author, Message: "Subject\n"}))(t)
		equal(t, repo.UpdateRefs("test", RefUpdate{Name: "refs/x", New: commit}), nil)

		scratch.Git("fsck", "--strict")
		equal(t, scratch.Git("log", "--format=%an %ae %ad %s", "--date=raw", "refs/x"), "Zoë zoe@example.com 1700000000 +0130 Subject")
		scratch.Git("add", ".")
		equal(t, string(tree), scratch.Git("write-tree"))

		smaller := must(repo.EditTree(tree, []TreeEntry{{Name: "a/c/new\nline"}, {Name: "a0"}}))(t)
		scratch.Git("rm", "--quiet", "--force", "-r", "a/c", "a0")
		equal(t, string(smaller), scratch.Git("write-tree"))

		// A question with a line break in it does not throw the next answer off.
		objects := must(repo.Read(string(commit)+":no\nsuch missing\n", string(commit)+":a/b"))(t)
		equal(t, objects[0].ID, "")
		equal(t, string(objects[1].Data), "a/b")
	})
}

func TestUpdateRefsIsAllOrNothing(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		scratch.Write("file", "1")
		first := ID(scratch.Commit("First"))
		scratch.Write("file", "2")
		second := ID(scratch.Commit("Second"))
		equal(t, repo.UpdateRefs("test", RefUpdate{Name: "refs/x", New: first}), nil)
		scratch.Git("pack-refs", "--all")

		for _, stale := range []ID{"", second} {
			err := repo.UpdateRefs("test", RefUpdate{Name: "refs/y", New: first}, RefUpdate{Name: "refs/x", Old: stale, New: second})
			equal(t, errors.Is(err, ErrRefMoved), true)
		}
		equal(t, scratch.Git("for-each-ref", "--format=%(objectname)", "refs/x", "refs/y"), string(first))

		scratch.Write(".git/refs/x.lock", "")
		locked, _ := errors.AsType[*LockedRefError](repo.UpdateRefs("test", RefUpdate{Name: "refs/x", Old: first, New: second}))
		equal(t, locked.Path, scratch.Path(".git/refs/x.lock"))

		scratch.Write(".git/refs/broken", "nonsense\n")
		if _, err := repo.Refs("refs/broken"); err == nil {
			t.Error("a broken ref was read as absent")
		}
	})
}

func TestNotesAreGits(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		scratch.Write("file", "1")
		first := ID(scratch.Commit("First"))
		scratch.Write("file", "2")
		second := ID(scratch.Commit("Second"))
		scratch.Git("notes", "--ref=test", "add", "--message", "by git", string(first))

		add := func() []RefUpdate {
			notes := must(repo.Notes("refs/notes/test"))(t)
			return must(notes.Add(map[ID][]string{first: {"one"}, second: {"two"}}, author))(t)
		}
		equal(t, repo.UpdateRefs("test", add()...), nil)
		equal(t, scratch.Git("notes", "--ref=test", "show", string(first)), "by git\none")
		equal(t, scratch.Git("notes", "--ref=test", "show", string(second)), "two")
		equal(t, len(add()), 0)
	})
}

func TestStagedContentIsAFileSystem(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		for _, path := range []string{"kept/file", "emptied/deep/file", "becomes-folder", "becomes-file/inside"} {
			scratch.Write(path, "old")
		}
		head := ID(scratch.Commit("First"))
		for _, path := range []string{"emptied", "becomes-folder", "becomes-file"} {
			equal(t, os.RemoveAll(scratch.Path(path)), nil)
		}
		staged := []string{"kept/file", "new/deep/file", "becomes-folder/inside", "becomes-file"}
		for _, path := range staged {
			scratch.Write(path, "new")
		}
		scratch.Git("add", "--all")
		scratch.Write("kept/file", "unstaged")

		content := repo.StagedContent(head)
		equal(t, fstest.TestFS(content, staged...), nil)
		equal(t, string(must(fs.ReadFile(content, "kept/file"))(t)), "new")
		_, err := fs.Stat(content, "emptied")
		equal(t, errors.Is(err, fs.ErrNotExist), true)
	})
}

// git takes a packed-refs with the same size, inode and second for the same file.
func TestLockSeesRefsThatWerePackedAgain(t *testing.T) {
	scratch := testenv.Repo(t)
	first, second := scratch.Commit("First"), scratch.Commit("Second")
	path := scratch.Path(".git/packed-refs")
	pack := func(id string, at time.Time) {
		must(0, os.WriteFile(path, []byte(id+" refs/tenon/it\n"), 0o644))(t)
		must(0, os.Chtimes(path, at, at))(t)
	}
	// git also compares the second of the change time, so both writes must fall into one.
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + 20*time.Millisecond)))
	then := time.Unix(1_700_000_000, 0)
	pack(first, then)
	repo := must(open(runner{dir: scratch.Dir, env: scratch.Env}))(t)
	defer repo.Close()
	equal(t, must(repo.Resolve("refs/tenon/it"))(t), ID(first))
	pack(second, then.Add(time.Millisecond))
	defer must(repo.Lock())(t)()
	equal(t, must(repo.Resolve("refs/tenon/it"))(t), ID(second))
}
