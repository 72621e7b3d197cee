package gitstate

import (
	"os"
	"strconv"
	"sync"
	"time"
)

// scratchDir takes the objects that git writes while answering a question, so
// that reading leaves the repository as it was.
type scratchDir struct {
	mu  sync.Mutex
	dir string
}

// writer returns a git that writes new objects to the scratch folder.
func (s *scratchDir) writer(r *Repo) (runner, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		dir, err := os.MkdirTemp("", "tenon-objects-")
		if err != nil {
			return runner{}, err
		}
		s.dir = dir
	}
	return withAlternate(r.git, r.objectsDir).with("GIT_OBJECT_DIRECTORY=" + s.dir), nil
}

func (s *scratchDir) inUse() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dir != ""
}

// reader returns a git that also sees the scratch folder's objects.
func (s *scratchDir) reader(git runner) runner {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		return git
	}
	return withAlternate(git, s.dir)
}

func withAlternate(git runner, dir string) runner {
	const name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
	list := strconv.Quote(dir)
	if others := os.Getenv(name); others != "" {
		list += string(os.PathListSeparator) + others
	}
	return git.with(name + "=" + list)
}

func (s *scratchDir) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir != "" {
		_ = os.RemoveAll(s.dir) // only litter is at stake
		s.dir = ""
	}
}

// Combine returns something to diff against that holds the work of all the
// commits: the commit itself if there is one, otherwise their merge, conflict
// markers and all. Only [Repo.DiffTrees] and [Repo.DiffIndex] can see that merge.
func (r *Repo) Combine(commits []ID) (ID, error) {
	if len(commits) == 0 {
		return "", nil
	}
	merged := commits[0]
	for _, next := range commits[1:] {
		git, err := r.scratch.writer(r)
		if err != nil {
			return "", err
		}
		out, err := git.run("merge-tree", "--write-tree", "--allow-unrelated-histories", "--no-messages", string(merged), string(next))
		const conflicted = 1
		if err != nil && (!exitedWith(err, conflicted) || len(out) == 0) {
			return "", err
		}
		commit := NewCommit{Tree: ID(lines(out)[0]), Parents: []ID{merged, next}, Author: Person{Name: "tenon", When: time.Unix(0, 0).UTC()}}
		if merged, err = commitTree(git, commit); err != nil {
			return "", err
		}
	}
	return merged, nil
}
