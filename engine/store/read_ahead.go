package store

import (
	"slices"
	"strings"
	"sync"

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
	queue   []gitstate.ID
	place   map[gitstate.ID]int
	current batch
	// next waits for the batch that starts at nextFrom, which git reads meanwhile.
	next     func() batch
	nextFrom gitstate.ID
}

// batch has objects by revision.
type batch map[string]gitstate.Object

func treeAt(commit gitstate.ID) string { return string(commit) + "^{tree}" }

func (a *readAhead) expect(commits []gitstate.ID) {
	for _, id := range commits {
		if _, queued := a.place[id]; !queued {
			a.place[id], a.queue = len(a.queue), append(a.queue, id)
		}
	}
}

// advance takes up the next batch once an expected commit is past the current one.
func (a *readAhead) advance(commit gitstate.ID) {
	if _, read := a.current[treeAt(commit)]; read {
		return
	}
	if commit != a.nextFrom {
		a.begin(a.place[commit])
	}
	a.current = a.next()
	if following := a.place[commit] + aheadCommits; following < len(a.queue) {
		a.begin(following)
	}
}

func (a *readAhead) begin(place int) {
	commits := a.queue[place:min(len(a.queue), place+aheadCommits)]
	a.next, a.nextFrom = sync.OnceValue(func() batch { return readBatch(a.repo, commits) }), commits[0]
	go a.next()
}

func readBatch(repo *gitstate.Repo, commits []gitstate.ID) batch {
	b := batch{}
	var revs []string
	for _, id := range commits {
		revs = append(revs, treeAt(id))
	}
	room := int64(aheadBytes)
	for range aheadLevels {
		revs = b.load(repo, revs, &room)
	}
	for _, id := range commits {
		// git may not find a name in a tree that is out of order.
		entries, _ := gitstate.ParseTree(b[treeAt(id)])
		if slices.IsSortedFunc(entries, func(a, b gitstate.TreeEntry) int { return strings.Compare(a.Name, b.Name) }) {
			for _, entry := range entries {
				b[fileAt(id, entry.Name)] = b[string(entry.ID)]
			}
		}
	}
	return b
}

// load reads those of the objects for which there is room, and returns what the trees
// among them hold. Faults are left for the check to find, when it asks git itself.
func (b batch) load(repo *gitstate.Repo, revs []string, room *int64) (below []string) {
	sizes, err := repo.Stat(revs...)
	if err != nil {
		return nil
	}
	var names, ids []string
	for i, object := range sizes {
		if b[revs[i]] = (gitstate.Object{}); object.ID != "" && object.Size <= *room {
			names, ids, *room = append(names, revs[i]), append(ids, string(object.ID)), *room-object.Size
		}
	}
	_ = repo.Each(ids, func(i int, object gitstate.Object) {
		if b[names[i]] = object; object.Type != "tree" {
			return
		}
		entries, _ := gitstate.ParseTree(object)
		for _, entry := range entries {
			if _, asked := b[string(entry.ID)]; !asked {
				b[string(entry.ID)], below = gitstate.Object{}, append(below, string(entry.ID))
			}
		}
	})
	return below
}

// or returns the objects if all of them have been read, and else asks.
func (a *readAhead) or(ask func(...string) ([]gitstate.Object, error), revs []string) ([]gitstate.Object, error) {
	objects := make([]gitstate.Object, len(revs))
	for i, rev := range revs {
		if a == nil || a.current[rev].ID == "" {
			return ask(revs...)
		}
		objects[i] = a.current[rev]
	}
	return objects, nil
}
