package gitstate

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"golang.org/x/sync/errgroup"
)

// looseStore encodes objects with go-git and writes them as loose files. The
// files of one commit go to disk side by side, so it waits for the disk once.
type looseStore struct {
	repo *Repo

	mu        sync.Mutex
	pending   *errgroup.Group
	unflushed map[ID]bool
	// failed stays set, so that no ref can ever come to name a lost object.
	failed error
}

func (s *looseStore) writeBlob(data []byte) (ID, error) {
	return s.put(inMemory(plumbing.BlobObject, data))
}

func (s *looseStore) writeTree(entries []TreeEntry) (ID, error) {
	tree := object.Tree{Entries: make([]object.TreeEntry, len(entries))}
	for i, entry := range entries {
		tree.Entries[i] = object.TreeEntry{Name: entry.Name, Mode: filemode.FileMode(entry.Mode), Hash: entry.ID.Hash()}
	}
	sort.Sort(object.TreeEntrySorter(tree.Entries))
	return s.encode(&tree)
}

func (s *looseStore) writeCommit(c NewCommit) (ID, error) {
	who := object.Signature{Name: c.Author.Name, Email: c.Author.Email, When: c.Author.When}
	commit := object.Commit{Author: who, Committer: who, Message: c.Message, TreeHash: c.Tree.Hash()}
	for _, parent := range c.Parents {
		commit.ParentHashes = append(commit.ParentHashes, parent.Hash())
	}
	return s.encode(&commit)
}

// Hash converts the id for go-git, which keeps the first 20 bytes.
func (id ID) Hash() plumbing.Hash { return plumbing.NewHash(string(id)) }

func inMemory(kind plumbing.ObjectType, data []byte) *plumbing.MemoryObject {
	encoded := &plumbing.MemoryObject{}
	encoded.SetType(kind)
	_, _ = encoded.Write(data) // memory takes everything
	return encoded
}

func (s *looseStore) encode(o object.Object) (ID, error) {
	encoded := &plumbing.MemoryObject{}
	if err := o.Encode(encoded); err != nil {
		return "", err
	}
	return s.put(encoded)
}

func (s *looseStore) put(encoded *plumbing.MemoryObject) (ID, error) {
	id := ID(encoded.Hash().String())
	path := filepath.Join(s.repo.objectsDir, string(id[:2]), string(id[2:]))
	s.mu.Lock()
	defer s.mu.Unlock()
	// A fresh time keeps a concurrent `git prune` off an object that is already here.
	if now := time.Now(); s.unflushed[id] || os.Chtimes(path, now, now) == nil {
		return id, nil
	}
	// One after another, all objects share a compressor, which is costly to make.
	data, err := compress(encoded)
	if err != nil {
		return "", err
	}
	if s.pending == nil {
		s.pending, s.unflushed = &errgroup.Group{}, map[ID]bool{}
		s.pending.SetLimit(16)
	}
	s.unflushed[id] = true
	s.pending.Go(func() error { return s.persist(path, data) })
	return id, nil
}

func (s *looseStore) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending != nil {
		s.failed = cmp.Or(s.failed, s.pending.Wait())
		s.pending, s.unflushed = nil, nil
	}
	return s.failed
}

func (s *looseStore) await(revs []string) error {
	size := len(s.repo.emptyTree())
	s.mu.Lock()
	needed := slices.ContainsFunc(revs, func(rev string) bool { return s.unflushed[ID(rev[:min(len(rev), size)])] })
	s.mu.Unlock()
	if needed {
		return s.flush()
	}
	return nil
}

func (s *looseStore) persist(path string, data []byte) error {
	dirMode, err := makeDirLike(filepath.Dir(path), s.repo.objectsDir)
	if err != nil {
		return err
	}
	// git knows this prefix: fsck passes over it and gc removes it.
	file, err := os.CreateTemp(filepath.Dir(path), "tmp_obj_")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(dirMode&0o444), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func compress(encoded *plumbing.MemoryObject) ([]byte, error) {
	source, err := encoded.Reader()
	if err != nil {
		return nil, err
	}
	var plain, packed bytes.Buffer
	if _, err := plain.ReadFrom(source); err != nil {
		return nil, err
	}
	w := objfile.NewWriter(&packed)
	if err := w.WriteHeader(encoded.Type(), encoded.Size()); err != nil {
		return nil, err
	}
	_, err = w.Write(plain.Bytes())
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}

// makeDirLike creates dir with the permissions of model, which git has set up
// for core.sharedRepository, and returns them.
func makeDirLike(dir, model string) (fs.FileMode, error) {
	info, err := os.Stat(model)
	if err != nil {
		return 0, err
	}
	mode := info.Mode() & (fs.ModePerm | fs.ModeSetgid)
	if err := os.Mkdir(dir, mode); errors.Is(err, fs.ErrExist) {
		return mode, nil
	} else if err != nil {
		return 0, err
	}
	return mode, os.Chmod(dir, mode)
}
