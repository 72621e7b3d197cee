package gitstate

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Mode is the kind of a tree entry. Zero stands for no entry.
type Mode uint32

// The modes that git knows.
const (
	ModeTree       Mode = 0o040000
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000
	ModeSubmodule  Mode = 0o160000
)

func parseMode(octal string) Mode {
	mode, _ := strconv.ParseUint(octal, 8, 32) // git printed it
	return Mode(mode)
}

// canonical is the mode that git takes a stored one for; old trees have others, such as 100664.
func (m Mode) canonical() Mode {
	const kind, regular, ownerRuns = 0o170000, 0o100000, 0o100
	switch {
	case m&kind == ModeTree || m&kind == ModeSymlink:
		return m & kind
	case m&kind != regular:
		return ModeSubmodule
	case m&ownerRuns != 0:
		return ModeExecutable
	}
	return ModeFile
}

// IsRegular reports whether the entry is a file, executable or not.
func (m Mode) IsRegular() bool { return m == ModeFile || m == ModeExecutable }

// MarshalText writes the mode in octal, as git shows it.
func (m Mode) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(m), 8), nil }

// UnmarshalText reads what MarshalText wrote.
func (m *Mode) UnmarshalText(octal []byte) error {
	mode, err := strconv.ParseUint(string(octal), 8, 32)
	*m = Mode(mode)
	return err
}

// TreeEntry is a name in a tree.
type TreeEntry struct {
	Name string
	Mode Mode
	ID   ID
}

// EditTree writes a copy of the tree root in which each edit's Name, a path,
// holds its ID, or is gone if that is empty. It reads and writes only the trees
// on those paths.
func (r *Repo) EditTree(root ID, edits []TreeEntry) (ID, error) {
	id, err := r.editTree(root, edits)
	if id == "" && err == nil {
		return r.store.writeTree(nil)
	}
	return id, err
}

// editTree returns "" for a tree that ends up empty.
func (r *Repo) editTree(root ID, edits []TreeEntry) (ID, error) {
	listed, err := r.ReadTree(root)
	if err != nil {
		return "", err
	}
	entries := make(map[string]TreeEntry, len(listed)+len(edits))
	for _, entry := range listed {
		entries[entry.Name] = entry
	}
	below := map[string][]TreeEntry{}
	for _, edit := range edits {
		if dir, rest, nested := strings.Cut(edit.Name, "/"); nested {
			edit.Name = rest
			below[dir] = append(below[dir], edit)
		} else {
			entries[edit.Name] = edit
		}
	}
	for dir, edits := range below {
		var subtree ID
		if entries[dir].Mode == ModeTree {
			subtree = entries[dir].ID
		}
		if subtree, err = r.editTree(subtree, edits); err != nil {
			return "", err
		}
		entries[dir] = TreeEntry{Name: dir, Mode: ModeTree, ID: subtree}
	}
	maps.DeleteFunc(entries, func(_ string, entry TreeEntry) bool { return entry.ID == "" })
	if len(entries) == 0 {
		return "", nil
	}
	return r.store.writeTree(slices.Collect(maps.Values(entries)))
}
