package gitstate

import (
	"crypto/sha1" //nolint:gosec // git's object names
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"
)

// ID returns the id that the content's tree has, or will have once committed.
// Unlike git write-tree it stores nothing, and reads only the changed folders.
func (c *Content) ID() (ID, error) {
	changes, err := c.overlay()
	if err != nil {
		return "", err
	} else if len(changes) == 0 {
		return c.root()
	}
	return c.folderID("")
}

// WrittenContent returns the staged files if git has written their tree, as it has in a
// commit's hook, and otherwise nil. It is read without a diff, and so has no overlay.
func (r *Repo) WrittenContent() *Content {
	if tree := r.stagedTree(); tree != "" {
		return r.ContentOf(tree)
	}
	return nil
}

func (c *Content) folderID(dir string) (ID, error) {
	entries, err := c.List(dir)
	if err != nil {
		return "", err
	}
	slices.SortFunc(entries, func(a, b TreeEntry) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	var tree []byte
	for _, entry := range entries {
		if entry.Mode == ModeTree && entry.ID == "" {
			if entry.ID, err = c.folderID(path.Join(dir, entry.Name)); err != nil {
				return "", err
			}
		}
		if tree, err = hex.AppendDecode(fmt.Appendf(tree, "%o %s\x00", entry.Mode, entry.Name), []byte(entry.ID)); err != nil {
			return "", err
		}
	}
	return c.repo.objectID("tree", tree), nil
}

// BlobID returns the id that data has as a blob, and stores nothing.
func (r *Repo) BlobID(data []byte) ID { return r.objectID("blob", data) }

func (r *Repo) objectID(kind string, data []byte) ID {
	sum := sha1.New() //nolint:gosec // git's object names
	if r.sha256 {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "%s %d\x00%s", kind, len(data), data)
	return ID(hex.EncodeToString(sum.Sum(nil)))
}

func (e TreeEntry) sortKey() string {
	if e.Mode == ModeTree {
		return e.Name + "/"
	}
	return e.Name
}
