package store

import (
	"slices"
	"strings"

	"git-tenon/gitstate"
)

// How much is read ahead at a time. What does not fit is read when it is needed.
const (
	aheadCommits = 256
	aheadBytes   = 8 << 20
	aheadLevels  = 3
)

// readAhead fetches the files of many commits in a few round trips to git, where
// checking each by itself takes ten. It judges nothing, and answers only what git
// would. The nil readAhead knows nothing.
type readAhead struct {
	repo *gitstate.Repo
	// queue has the commits in the order in which they will be wanted, and place says where.
	queue []gitstate.ID
	place map[gitstate.ID]int
	// objects has the current batch, by revision.
	objects map[string]gitstate.Object
}

func treeAt(commit gitstate.ID) string { return string(commit) + "^{tree}" }

func (a *readAhead) expect(commits []gitstate.ID) {
	for _, id := range commits {
		if _, queued := a.place[id]; !queued {
			a.place[id], a.queue = len(a.queue), append(a.queue, id)
		}
	}
}

// advance reads the next batch once an expected commit is past the current one.
func (a *readAhead) advance(commit gitstate.ID) {
	if _, read := a.objects[treeAt(commit)]; read {
		return
	}
	rest := a.queue[a.place[commit]:]
	commits := rest[:min(len(rest), aheadCommits)]
	a.objects = map[string]gitstate.Object{}
	var revs []string
	for _, id := range commits {
		revs = append(revs, treeAt(id))
	}
	room := int64(aheadBytes)
	for range aheadLevels {
		revs = a.load(revs, &room)
	}
	for _, id := range commits {
		// git may not find a name in a tree that is out of order.
		entries, _ := gitstate.ParseTree(a.objects[treeAt(id)])
		if slices.IsSortedFunc(entries, func(a, b gitstate.TreeEntry) int { return strings.Compare(a.Name, b.Name) }) {
			for _, entry := range entries {
				a.objects[fileAt(id, entry.Name)] = a.objects[string(entry.ID)]
			}
		}
	}
}

// load reads those of the objects for which there is room, and returns what the trees
// among them hold. Faults are left for the check to find, when it asks git itself.
func (a *readAhead) load(revs []string, room *int64) (below []string) {
	sizes, err := a.repo.Stat(revs...)
	if err != nil {
		return nil
	}
	var names, ids []string
	for i, object := range sizes {
		if a.objects[revs[i]] = (gitstate.Object{}); object.ID != "" && object.Size <= *room {
			names, ids, *room = append(names, revs[i]), append(ids, string(object.ID)), *room-object.Size
		}
	}
	_ = a.repo.Each(ids, func(i int, object gitstate.Object) {
		if a.objects[names[i]] = object; object.Type != "tree" {
			return
		}
		entries, _ := gitstate.ParseTree(object)
		for _, entry := range entries {
			if _, asked := a.objects[string(entry.ID)]; !asked {
				a.objects[string(entry.ID)], below = gitstate.Object{}, append(below, string(entry.ID))
			}
		}
	})
	return below
}

// or returns the objects if all of them have been read, and else asks.
func (a *readAhead) or(ask func(...string) ([]gitstate.Object, error), revs []string) ([]gitstate.Object, error) {
	objects := make([]gitstate.Object, len(revs))
	for i, rev := range revs {
		if a == nil || a.objects[rev].ID == "" {
			return ask(revs...)
		}
		objects[i] = a.objects[rev]
	}
	return objects, nil
}
