package delta

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"git-tenon/engine/memo"
	"git-tenon/gitstate"
)

// ErrShallow means that the commits beneath the work were never fetched.
var ErrShallow = errors.New("this shallow clone lacks the commit that the work started from")

// Source is the content to be judged.
type Source struct {
	// Tip is a commit, or "" before the first one.
	Tip gitstate.ID
	// Staged judges what a commit on top of Tip would hold, with MergeHeads as
	// its further parents.
	Staged     bool
	MergeHeads []gitstate.ID
}

// Scope is what is known about where a Change's own commits are.
type Scope struct {
	// Bases are the tips of the base branch, local and remote, and BaseNames its names.
	Bases     []gitstate.ID
	BaseNames []string
	// Floor has commits that were beneath the work when it was last recorded.
	Floor []gitstate.ID
	// Branch is the Change's branch, and OnBase says that this is the base itself.
	Branch string
	OnBase bool
	// Starter is who started the Change, as "name <email>".
	Starter string
	// Last loads the latest snapshot. When it is nil, whatever the base has is
	// taken to be others' work.
	Last func() (*Snapshot, error)
	// Noted says, of those commits that have a note in NotesRef, whether it names this Change.
	Noted    func([]gitstate.ID) (map[gitstate.ID]bool, error)
	NotesRef string
	// Claimed, unless nil, is the user's word on which commits are own. It settles
	// every commit that nothing else decides.
	Claimed map[gitstate.ID]bool
	// Memo, unless nil, keeps the entries of committed work for a later measurement.
	Memo *memo.Memo
}

// Work is a Change's own work as the repository shows it now.
type Work struct {
	// Commits are the own commits, oldest first.
	Commits []gitstate.Commit
	// Content is the whole of what is judged.
	Content *gitstate.Content

	repo           *gitstate.Repo
	branch         string
	source         Source
	floor, settled []gitstate.ID
	// interleaved says that others' commits lie on top of own ones, so that no
	// single commit is there to diff against.
	interleaved bool
	// recorded is set when the commits are gone and a snapshot stands in.
	recorded *Snapshot
	entries  func() ([]Entry, error)
	changes  func() (map[gitstate.ID][]gitstate.FileChange, error)
}

// ContentOf returns the files of a source without measuring anything.
func ContentOf(repo *gitstate.Repo, source Source) *gitstate.Content {
	if source.Staged {
		return repo.StagedContent(source.Tip)
	}
	return repo.ContentOf(source.Tip)
}

// Measure finds the Change's own commits beneath source, whose files content
// holds. The entries are computed when first asked for.
func Measure(repo *gitstate.Repo, scope Scope, source Source, content *gitstate.Content) (*Work, error) {
	tips := slices.DeleteFunc(append([]gitstate.ID{source.Tip}, source.MergeHeads...), func(id gitstate.ID) bool { return id == "" })
	w := &Work{repo: repo, branch: scope.Branch, source: source, Content: content}
	diff := func(floor []gitstate.ID) ([]Entry, error) {
		if source.Staged {
			return w.diffFrom(floor)
		}
		return memo.Get(scope.Memo, fmt.Sprint(floor, source.Tip), func() ([]Entry, error) { return w.diffFrom(floor) })
	}
	// The floor is nearly always where it was, so the diff starts before that is certain.
	// A commit's hook recalls its range, and has nothing to wait for.
	guess := sync.OnceValues(func() ([]Entry, error) { return diff(scope.Floor) })
	if len(scope.Floor) == 1 && !source.Staged {
		go guess() //nolint:errcheck // whoever uses the result gets the error
	}
	walk := repo.Range
	if source.Staged {
		walk = repo.GrowingRange
	}
	ahead, err := walk(tips, slices.Concat(scope.Bases, scope.Floor))
	if err != nil {
		return nil, err
	}
	if repo.Shallow() && slices.ContainsFunc(ahead.Commits, isRoot) {
		return nil, ErrShallow
	}
	beneath := ahead.Boundary
	for _, tip := range tips {
		if !slices.Contains(ahead.IDs(), tip) && !slices.Contains(beneath, tip) {
			beneath = append(beneath, tip)
		}
	}
	if beneath, err = repo.Newest(beneath); err != nil {
		return nil, err
	}

	w.Commits, w.floor, w.settled = ahead.Commits, beneath, beneath
	w.entries = sync.OnceValues(func() ([]Entry, error) {
		switch {
		case w.interleaved:
			return w.replay()
		case slices.Equal(w.floor, scope.Floor):
			return guess()
		}
		return diff(w.floor)
	})
	w.changes = sync.OnceValues(func() (map[gitstate.ID][]gitstate.FileChange, error) {
		return repo.DiffCommits(gitstate.Range{Commits: w.Commits}.IDs())
	})
	if scope.Last == nil {
		return w, nil
	}
	return w, w.attribute(scope)
}

func isRoot(commit gitstate.Commit) bool { return len(commit.Parents) == 0 }

// FromSnapshot stands a snapshot in for work whose commits are gone, laying its
// files over the commit base.
func FromSnapshot(repo *gitstate.Repo, snapshot *Snapshot, base gitstate.ID) *Work {
	overlay := make([]gitstate.FileChange, len(snapshot.Entries))
	for i, entry := range snapshot.Entries {
		overlay[i] = gitstate.FileChange{Path: string(entry.Path), NewMode: entry.Mode, New: entry.New}
	}
	return &Work{
		repo: repo, source: Source{Tip: snapshot.Tip}, Content: repo.ContentOf(base, overlay...), recorded: snapshot,
		entries: func() ([]Entry, error) { return snapshot.Entries, nil },
		changes: func() (map[gitstate.ID][]gitstate.FileChange, error) { return nil, nil },
	}
}

// Entries lists what the work did to each path, sorted by path.
func (w *Work) Entries() ([]Entry, error) { return w.entries() }

// Keeps reports whether what an earlier visit wrote is still there: as it was, or
// changed further, and not merely as the base has it.
func (w *Work) Keeps(file File) (bool, error) {
	entries, err := w.entries()
	entry := find(entries, file.Path)
	if err != nil || entry != nil && !w.interleaved { // the entry then has the file as it is now
		return err == nil && entry.New != "", err
	}
	now, err := w.Content.Stat(string(file.Path))
	return now.ID != "" && (now.ID == file.Blob || entry != nil), err
}

// Changes lists what each own commit did.
func (w *Work) Changes() (map[gitstate.ID][]gitstate.FileChange, error) { return w.changes() }

func (w *Work) diffFrom(commits []gitstate.ID) ([]Entry, error) {
	floor, err := w.repo.Combine(commits)
	if err != nil {
		return nil, err
	}
	var changes []gitstate.FileChange
	switch {
	case !w.source.Staged:
		changes, err = w.repo.DiffTrees(floor, w.source.Tip)
	case floor == w.source.Tip:
		changes, err = w.Content.Overlay()
	default:
		changes, err = w.repo.DiffIndex(floor)
	}
	entries := make([]Entry, len(changes))
	for i, change := range changes {
		entries[i] = entryOf(change)
	}
	return entries, err
}

// pending returns the staged changes that are work of their own. Those of a
// merge are the other side's, or resolve a conflict.
func (w *Work) pending() ([]gitstate.FileChange, error) {
	if !w.source.Staged || len(w.source.MergeHeads) > 0 {
		return nil, nil
	}
	return w.Content.Overlay()
}
