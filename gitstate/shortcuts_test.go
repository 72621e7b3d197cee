package gitstate

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

// Each way in which we spare a process has to give what that process would.

func TestDiffTreesAgreesWithGit(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		random := rand.New(rand.NewPCG(3, 4))
		trees := []ID{""}
		for range 12 {
			for range 3 {
				scratch.EditAtRandom(random)
			}
			trees = append(trees, ID(scratch.Commit("Edit")))
		}
		for n := range manyFolders + 1 {
			scratch.Write(fmt.Sprintf("wide/%d/file", n), "text")
		}
		trees = append(trees, ID(scratch.Commit("Widen")))
		// Only plumbing makes a submodule without one, an empty folder, or the mode of old gits.
		blob := must(repo.WriteBlob([]byte("text")))(t)
		must(0, repo.store.flush())(t)
		for _, mode := range []string{"100644", "100664"} {
			listing := fmt.Sprintf("%s blob %s\tz\n160000 commit %s\ta.b\n040000 tree %s\ta\n", mode, blob, trees[1], repo.emptyTree())
			trees = append(trees, ID(must(repo.git.input([]byte(listing)).line("mktree"))(t)))
		}
		for _, from := range trees {
			for _, to := range trees {
				want := must(repo.diff(repo.git, rawDiff("diff-tree", repo.orEmpty(from), repo.orEmpty(to))))(t)
				if got := must(repo.DiffTrees(from, to))(t); !slices.Equal(got, want) {
					t.Fatalf("%s to %s:\n got %v\nwant %v", from, to, got, want)
				}
			}
		}
		if _, err := repo.DiffTrees("", ID(strings.Repeat("1", len(blob)))); err == nil {
			t.Error("a missing commit passed for an empty one")
		}
	})
}

func TestKnownRangeAgreesWithGit(t *testing.T) {
	eachFormat(t, func(t *testing.T, _ *testenv.Repository, repo *Repo) {
		random := rand.New(rand.NewPCG(5, 6))
		authors := []string{"A B <a@example.com> 1700000000 +0130", "Zoë  <> 1 -0000", " <a> 2 +0000", "A <b> <c> 3 +0000", "A <a> -4 +0000"}
		endings := []string{"\nPlain\n", "\nA body\n\nfollows\n", "\nTwo\nlines\n", "\n\n Late \n", "\n", "encoding ISO-8859-1\n\nÃ©\n", "\nCRLF\r\n\r\nBody", "gpgsig a\n \n b\n\nSigned"}
		usually := func(from []string) string { return from[max(random.IntN(4*len(from))-3*len(from), 0)] }
		var commits []ID
		for n := range 60 {
			raw := fmt.Sprintf("tree %s\n", repo.emptyTree())
			for range min(n, 1+random.IntN(10)/9) {
				raw += fmt.Sprintf("parent %s\n", commits[max(n-1-random.IntN(8)/6*random.IntN(3), 0)])
			}
			raw += fmt.Sprintf("author %s\ncommitter C <c> %d +0000\n%s", usually(authors), 1_700_000_000+n, usually(endings))
			commits = append(commits, must(writeObject(repo.git, []byte(raw), "hash-object", "-w", "--literally", "-t", "commit", "--stdin"))(t))
		}
		for _, id := range append(commits, repo.emptyTree(), ID(strings.Repeat("1", len(commits[0])))) {
			if got, want := must(repo.Describe(id))(t), must(repo.revList(idLines([]ID{id}), "--no-walk"))(t); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s:\n got %v\nwant %v", id, got, want)
			}
		}
		nearTo := func(at int) ID { return commits[min(max(at, 0), len(commits)-1)] }
		recalled := 0
		for range 60 {
			at := random.IntN(len(commits))
			var exclude []ID
			for range 1 + random.IntN(3) {
				exclude = append(exclude, nearTo(at+1-random.IntN(12)))
			}
			// The branch mostly grows, and is sometimes amended or reset.
			for range 8 {
				at += random.IntN(5) - 1
				tip := nearTo(at)
				revs := string(tip) + "\n^" + strings.Join(Strings(exclude), "\n^") + "\n"
				if got, grown, found := repo.recallRange(tip, distinct(exclude)); found && len(got) > grown {
					recalled++
				}
				got := must(repo.GrowingRange([]ID{tip}, exclude))(t).Commits
				if want := must(repo.revList([]byte(revs), "--topo-order", "--reverse"))(t); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s got %v\nwant %v", revs, got, want)
				}
			}
		}
		if recalled < 50 {
			t.Errorf("only %d ranges were recalled", recalled)
		}
	})
}

func TestKnownRangeIsNotBelievedBlindly(t *testing.T) {
	eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
		var commits []ID
		for range newCommits + 3 {
			scratch.Git("commit", "--allow-empty", "-m", "Work")
			commits = append(commits, must(repo.Resolve("HEAD"))(t))
		}
		tip, base, absent := commits[len(commits)-1:], commits[:1], ID(strings.Repeat("1", len(commits[0])))
		if must(repo.GrowingRange(tip, []ID{base[0], absent}))(t); exists(repo.rangeFile()) {
			t.Error("kept a range that a fetch could change")
		}
		want := must(repo.GrowingRange(tip, base))(t)
		whole := must(os.ReadFile(repo.rangeFile()))(t)
		for size := range len(whole) {
			if must(0, os.WriteFile(repo.rangeFile(), whole[:size], 0o600))(t); repo.remembered(base) != nil {
				t.Fatalf("believed the first %d bytes", size)
			}
		}
		must(0, os.WriteFile(repo.rangeFile(), whole, 0o600))(t)
		must(0, os.WriteFile(repo.CommonDir+"/shallow", []byte(commits[3]+"\n"), 0o600))(t)
		if got := must(repo.Range(tip, base))(t); len(got.Commits) != len(want.Commits)-2 {
			t.Errorf("a shallow clone has %d of the %d commits", len(got.Commits), len(want.Commits))
		}
	})
}

func TestPlainDiscoveryAgreesWithGit(t *testing.T) {
	for _, c := range []struct {
		setUp, env string
		plain      bool
	}{
		{setUp: "true", plain: true},
		{setUp: "git commit --allow-empty -m 1 && git switch -c a/b && git pack-refs --all", plain: true},
		{setUp: "true", env: "GIT_INDEX_FILE=.git/index.lock", plain: true},
		{setUp: "mv .git/hooks tracked && ln -s ../tracked .git/hooks", plain: true},
		{setUp: "rm -r .git/hooks && ln -s nowhere .git/hooks"},
		{setUp: "true", env: "GIT_DIR=.git"},
		{setUp: "git commit --allow-empty -m 1 && git switch --detach"},
		{setUp: "git commit --allow-empty -m 1 && git symbolic-ref refs/heads/alias refs/heads/main && git symbolic-ref HEAD refs/heads/alias"},
		{setUp: "git config --global core.hooksPath hooks"},
		{setUp: "git config core.worktree ../.git/refs"},
		{setUp: "git config core.bare true"},
		{setUp: "mv .git/objects objects && ln -s ../objects .git/objects"},
		{setUp: "mv .git store && echo gitdir: store >.git"},
		{setUp: "rm -r .git && git init --object-format=sha256"},
	} {
		t.Run(c.setUp+c.env, func(t *testing.T) {
			t.Parallel()
			scratch := testenv.Repo(t)
			scratch.Run("sh", "-c", c.setUp)
			link := scratch.Home + "/link"
			must(0, os.Symlink(scratch.Dir, link))(t)
			git := runner{dir: link, env: append(scratch.Env, strings.Fields(c.env)...)}
			quick, asked := &Repo{git: git}, &Repo{git: git}
			if plain := quick.discoverPlain(); plain != c.plain {
				t.Fatalf("plain is %v", plain)
			}
			must(0, asked.askGit())(t)
			facts := func(r *Repo) string {
				return fmt.Sprintln(r.GitDir, r.CommonDir, r.WorkTree, r.Prefix, r.HooksDir, r.Bare, r.Branch, r.objectsDir, r.indexFile, r.sha256)
			}
			if c.plain && facts(quick) != facts(asked) {
				t.Errorf(" got %swant %s", facts(quick), facts(asked))
			}
		})
	}
}

func TestUnflaggedAgreesWithGit(t *testing.T) {
	for setUp, want := range map[string]bool{
		"true":                                  true,
		"git update-index --assume-unchanged z": false,
		"git update-index --skip-worktree a":    false,
		"git update-index --assume-unchanged z && git update-index --split-index": false,
		"git update-index --assume-unchanged z --index-version 4":                 false,
		"git ls-files -s z | sed 's/ 0\t/ 2\t/' | git update-index --index-info":  false,
	} {
		t.Run(setUp, func(t *testing.T) {
			eachFormat(t, func(t *testing.T, scratch *testenv.Repository, repo *Repo) {
				for length := range 17 { // every padding
					scratch.Write(strings.Repeat("a", length+1), "text")
				}
				scratch.Write("z", "text")
				scratch.Commit("Start")
				scratch.Run("sh", "-c", setUp)
				equal(t, !regexp.MustCompile(`(?m)^[^H]`).MatchString(scratch.Git("ls-files", "-v")), want)
				equal(t, (&Checkout{indexFile: repo.indexFile, root: repo.emptyTree()}).indexUnflagged(), want)
			})
		})
	}
}
