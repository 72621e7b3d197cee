package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

var historySeeds = flag.Int("history-seeds", 8, "how many random histories to try")

// TestRandomHistories does random things to a branch, and after each compares
// every visit's files with a model that knows nothing of git.
func TestRandomHistories(t *testing.T) {
	for seed := range uint64(*historySeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, seed)
			actions := h.actions()
			for range 25 {
				action := actions[h.rand.IntN(len(actions))]
				h.done = append(h.done, action.name)
				action.do()
				h.compare()
			}
		})
	}
}

const circleWorkflow = `name: circle
steps:
  - {id: a, transitions: [{event: on, to: b}]}
  - {id: b, transitions: [{event: on, to: a}]}
`

// history is a repository and its model. Own files are named own-N and the base's
// base-N. Both sides edit the shared-N, each its own line, so nothing conflicts.
type history struct {
	*testing.T
	repo *testenv.Repository
	rand *rand.Rand
	done []string
	// own maps each path to what the Change has written there, and atEntry is own
	// as the open visit found it.
	own, atEntry map[string]string
	visit        int
	closed, lost []string
	serial       int
	// squashed says that the open visit has squashed, and blurred that an amend or
	// an expired reflog has also hidden what it did before.
	squashed, blurred bool
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{T: t, repo: scratchRepo(t), rand: rand.New(rand.NewPCG(seed, 1)), own: map[string]string{}, visit: 1}
	h.repo.Write(".pipeline/workflows/circle.yaml", circleWorkflow)
	for i := range 3 {
		h.repo.Write(fmt.Sprint("shared-", i), "own\n1\n2\n3\n4\n5\n6\nbase\n")
	}
	h.repo.Commit("Start")
	h.repo.Git("tenon", "init", "it", "--workflow", "circle", "--branch", "it")
	h.commit()
	return h
}

type historyAction struct {
	name string
	do   func()
}

func (h *history) actions() []historyAction {
	git := func(args string) func() { return func() { h.repo.Git(strings.Fields(args)...) } }
	return []historyAction{
		{"commit", h.commit},
		{"commit", h.commit},
		{"exit", h.exit},
		{"exit", h.exit},
		{"upstream", h.upstream},
		{"upstream", h.upstream},
		{"merge", git("merge --quiet --no-edit main")},
		{"rebase", git("rebase --quiet --empty=keep main")},
		{"amend", h.amend},
		{"reword", func() { h.repo.Git("commit", "--quiet", "--allow-empty", "--amend", "-m", h.unique()) }},
		{"squash", h.squash},
		{"gc", func() {
			h.blurred = true
			git("reflog expire --expire=now --all")()
			git("gc --quiet --prune=now")()
		}},
	}
}

func (h *history) unique() string {
	h.serial++
	return fmt.Sprint("text ", h.serial)
}

func (h *history) setLine(path string, line int, text string) {
	lines := strings.Split(h.repo.Git("show", "HEAD:"+path), "\n")
	lines[line] = text
	h.repo.Write(path, strings.Join(lines, "\n")+"\n")
}

// edit adds, changes or deletes one of the Change's files.
func (h *history) edit() {
	path, text := fmt.Sprint("own-", h.rand.IntN(5)), h.unique()
	_, exists := h.own[path]
	switch choice := h.rand.IntN(4); {
	case choice == 0:
		path = fmt.Sprint("shared-", h.rand.IntN(3))
		h.setLine(path, 0, text)
	case choice == 1 && exists && len(h.own) > 2:
		h.repo.Git("rm", "--quiet", path)
		delete(h.own, path)
		return
	default:
		h.repo.Write(path, text+"\n")
	}
	h.own[path] = text
}

func (h *history) commit() {
	h.edit()
	h.repo.Commit(h.unique())
}

func (h *history) amend() {
	// A rebase drops a merge, and with it whatever was amended into it.
	if strings.Contains(h.repo.Git("log", "-1", "--format=%P"), " ") {
		return
	}
	h.blurred = true
	h.edit()
	h.repo.Git("add", "--all")
	h.repo.Git("commit", "--quiet", "--amend", "--allow-empty", "--no-edit")
}

// squash makes one commit of all steps' commits, as a new one or into the first.
func (h *history) squash() {
	h.squashed = true
	base := h.repo.Git("merge-base", "main", "HEAD")
	first, _, _ := strings.Cut(h.repo.Git("rev-list", "--reverse", "--no-merges", "main..HEAD"), "\n")
	h.repo.Git("reset", "--quiet", "--soft", base)
	message := []string{"-m", h.unique()}
	if h.rand.IntN(2) == 0 {
		message = []string{"-C", first}
	}
	h.repo.Git(append([]string{"commit", "--quiet", "--allow-empty"}, message...)...)
}

func (h *history) upstream() {
	h.repo.Git("switch", "--quiet", "main")
	h.setLine(fmt.Sprint("shared-", h.rand.IntN(3)), 7, h.unique())
	h.repo.Write(fmt.Sprint("base-", h.rand.IntN(3)), h.unique())
	h.repo.Commit(h.unique())
	h.repo.Git("switch", "--quiet", "it")
}

func (h *history) exit() {
	h.repo.Git("tenon", "transition", "on")
	h.closed = append(h.closed, h.open()...)
	h.atEntry, h.visit = maps.Clone(h.own), h.visit+1
	h.squashed, h.blurred, h.lost = false, false, nil
}

// open lists the open visit's files according to the model.
func (h *history) open() []string {
	var files []string
	paths := slices.Concat(slices.Collect(maps.Keys(h.own)), slices.Collect(maps.Keys(h.atEntry)))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		status := "modified"
		switch then, now := h.atEntry[path], h.own[path]; {
		case then == now, now == "" && slices.Contains(h.lost, path):
			continue
		case now == "":
			status = "deleted"
		case then == "" && strings.HasPrefix(path, "own-"):
			status = "added"
		}
		files = append(files, fmt.Sprint(h.visit, " ", path, " ", status))
	}
	return files
}

func (h *history) compare() {
	var report struct {
		Outputs []struct {
			Visit        int
			Path, Status string
		}
		Lost []string
	}
	if err := json.Unmarshal([]byte(h.repo.Git("tenon", "document", "status", "--json")), &report); err != nil {
		h.Fatal(err)
	}
	var got []string
	for _, file := range report.Outputs {
		got = append(got, fmt.Sprint(file.Visit, " ", file.Path, " ", file.Status))
	}
	// Deleting an earlier step's file and squashing leaves what a reset would leave.
	// With no witness left, and only then, it may be called lost.
	if h.lost = nil; h.squashed && h.blurred {
		h.lost = slices.DeleteFunc(slices.Clone(report.Lost), func(path string) bool { return h.atEntry[path] == "" || h.own[path] != "" })
	}
	if want := slices.Concat(h.closed, h.open()); !slices.Equal(got, want) || len(report.Lost) > len(h.lost) {
		h.Fatalf("after %v\n got %q, lost %q\nwant %q\n%s", h.done, got, report.Lost, want,
			h.repo.Git("log", "--graph", "--name-status", "--format=%h %s", "it"))
	}
}
