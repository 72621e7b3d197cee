package gitstate

import (
	"bytes"
	"encoding/hex"
	"errors"
)

// ErrMalformedTree means that an object is no tree as git writes them.
var ErrMalformedTree = errors.New("a tree is malformed")

// ParseTree lists a tree that came from someone else. Unlike [Repo.ReadTree] it
// tidies no mode, refuses a repeated name, and starts no process under SHA-256.
func ParseTree(tree Object) ([]TreeEntry, error) {
	if tree.Type != "tree" {
		return nil, ErrMalformedTree
	}
	var entries []TreeEntry
	seen := map[string]bool{}
	for rest, idSize := tree.Data, len(tree.ID)/2; len(rest) > 0; rest = rest[idSize:] {
		var head []byte
		head, rest, _ = bytes.Cut(rest, []byte{0})
		octal, name, _ := bytes.Cut(head, []byte{' '})
		entry := TreeEntry{Name: string(name)}
		if len(rest) < idSize || entry.Mode.UnmarshalText(octal) != nil || seen[entry.Name] {
			return nil, ErrMalformedTree
		}
		entry.ID, seen[entry.Name] = ID(hex.EncodeToString(rest[:idSize])), true
		entries = append(entries, entry)
	}
	return entries, nil
}
