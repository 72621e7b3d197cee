package gitstate

import (
	"bytes"
	"encoding/hex"
	"errors"
)

// ErrMalformedTree means that an object is no tree as git writes them.
var ErrMalformedTree = errors.New("a tree is malformed")

// rawTree is the rest of a tree object. go-git cannot parse one under SHA-256, nor
// pass over an entry without decoding it.
type rawTree struct {
	data   []byte
	idSize int
}

func rawTreeOf(tree Object) rawTree { return rawTree{data: tree.Data, idSize: len(tree.ID) / 2} }

// firstSize is the length of the first entry, or zero if that is not whole.
func (t rawTree) firstSize() int {
	end := bytes.IndexByte(t.data, 0)
	if end < 0 || end+1+t.idSize > len(t.data) {
		return 0
	}
	return end + 1 + t.idSize
}

// first decodes the first entry, and returns the others.
func (t rawTree) first() (TreeEntry, rawTree, error) {
	size := t.firstSize()
	if size == 0 {
		return TreeEntry{}, t, ErrMalformedTree
	}
	octal, name, _ := bytes.Cut(t.data[:size-t.idSize-1], []byte{' '})
	entry := TreeEntry{Name: string(name), ID: ID(hex.EncodeToString(t.data[size-t.idSize : size]))}
	if entry.Mode.UnmarshalText(octal) != nil {
		return TreeEntry{}, t, ErrMalformedTree
	}
	return entry, rawTree{t.data[size:], t.idSize}, nil
}

func (t rawTree) entries() (entries []TreeEntry, err error) {
	for len(t.data) > 0 {
		var entry TreeEntry
		if entry, t, err = t.first(); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// ReadTree lists one level of a tree.
func (r *Repo) ReadTree(id ID) ([]TreeEntry, error) {
	if id == "" || id == r.emptyTree() {
		return nil, nil
	}
	tree, err := r.require(id, "tree")
	if err != nil {
		return nil, err
	}
	return listTree(tree)
}

func listTree(tree Object) ([]TreeEntry, error) {
	entries, err := rawTreeOf(tree).entries()
	for i := range entries {
		entries[i].Mode = entries[i].Mode.canonical()
	}
	return entries, err
}

// ParseTree lists a tree that came from someone else. Unlike [Repo.ReadTree] it
// tidies no mode, and refuses a repeated name.
func ParseTree(tree Object) ([]TreeEntry, error) {
	entries, err := rawTreeOf(tree).entries()
	if tree.Type != "tree" || err != nil {
		return nil, ErrMalformedTree
	}
	seen := make(map[string]bool, len(entries))
	for _, entry := range entries {
		if seen[entry.Name] {
			return nil, ErrMalformedTree
		}
		seen[entry.Name] = true
	}
	return entries, nil
}
