package gitstate

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Content is a whole set of files: a commit's, with changes laid over it.
type Content struct {
	repo    *Repo
	root    func() (ID, error)
	overlay func() ([]FileChange, error)

	mu    sync.Mutex
	trees map[ID][]TreeEntry
}

// ContentOf returns the files of a commit, after any changes, which are sorted by path.
func (r *Repo) ContentOf(commit ID, changes ...FileChange) *Content {
	return r.content(commit, func() ([]FileChange, error) { return changes, nil })
}

// StagedContent returns the files that a commit on top of head would hold.
func (r *Repo) StagedContent(head ID) *Content {
	return r.content(head, sync.OnceValues(func() ([]FileChange, error) { return r.DiffIndex(head) }))
}

func (r *Repo) content(commit ID, overlay func() ([]FileChange, error)) *Content {
	root := sync.OnceValues(func() (ID, error) { return r.TreeOf(commit) })
	return &Content{repo: r, root: root, overlay: overlay, trees: map[ID][]TreeEntry{}}
}

// Overlay lists how the content differs from its commit.
func (c *Content) Overlay() ([]FileChange, error) { return c.overlay() }

func changesFrom(changes []FileChange, path string) []FileChange {
	i, _ := slices.BinarySearchFunc(changes, path, func(c FileChange, path string) int { return strings.Compare(c.Path, path) })
	return changes[i:]
}

// Stat returns the entry at path, whose Mode is zero if there is none. A folder has no ID.
func (c *Content) Stat(path string) (TreeEntry, error) {
	changes, err := c.overlay()
	if err != nil {
		return TreeEntry{}, err
	}
	entry, err := c.committed(path)
	if err != nil {
		return TreeEntry{}, err
	}
	if rest := changesFrom(changes, path); len(rest) > 0 && rest[0].Path == path {
		entry = TreeEntry{Mode: rest[0].NewMode, ID: rest[0].New}
	}
	if rest := changesFrom(changes, path+"/"); len(rest) > 0 && strings.HasPrefix(rest[0].Path, path+"/") {
		if children, err := c.List(path); err != nil {
			return TreeEntry{}, err
		} else if len(children) > 0 {
			entry.Mode = ModeTree
		} else if entry.Mode == ModeTree {
			entry.Mode = 0
		}
	}
	if entry.Name = path; entry.Mode == ModeTree || entry.Mode == 0 {
		entry.ID = ""
	}
	return entry, nil
}

// List returns the entries of a folder by name; "" is the root.
func (c *Content) List(dir string) ([]TreeEntry, error) {
	changes, err := c.overlay()
	if err != nil {
		return nil, err
	}
	folder, err := c.committed(dir)
	if err != nil {
		return nil, err
	}
	entries := map[string]TreeEntry{}
	if folder.Mode == ModeTree {
		listed, err := c.tree(folder.ID)
		if err != nil {
			return nil, err
		}
		for _, entry := range listed {
			entries[entry.Name] = entry
		}
	}

	prefix := strings.TrimPrefix(dir+"/", "/")
	subfolders := map[string]bool{}
	for _, change := range changesFrom(changes, prefix) {
		rest, inside := strings.CutPrefix(change.Path, prefix)
		if !inside {
			break
		}
		if name, _, nested := strings.Cut(rest, "/"); nested {
			subfolders[name] = true
		} else {
			entries[name] = TreeEntry{Name: name, Mode: change.NewMode, ID: change.New}
		}
	}
	for name := range subfolders {
		entry, err := c.Stat(prefix + name)
		if err != nil {
			return nil, err
		}
		entry.Name = name
		entries[name] = entry
	}
	maps.DeleteFunc(entries, func(_ string, entry TreeEntry) bool { return entry.Mode == 0 })
	return slices.SortedFunc(maps.Values(entries), byName), nil
}

func byName(a, b TreeEntry) int { return strings.Compare(a.Name, b.Name) }

// committed looks a path up beneath the overlay.
func (c *Content) committed(path string) (TreeEntry, error) {
	root, err := c.root()
	entry := TreeEntry{Mode: ModeTree, ID: root}
	if err != nil || path == "" {
		return entry, err
	}
	for name := range strings.SplitSeq(path, "/") {
		if entry.Mode != ModeTree {
			return TreeEntry{}, nil
		}
		entries, err := c.tree(entry.ID)
		if err != nil {
			return TreeEntry{}, err
		}
		i, found := slices.BinarySearchFunc(entries, TreeEntry{Name: name}, byName)
		if !found {
			return TreeEntry{}, nil
		}
		entry = entries[i]
	}
	return entry, nil
}

func (c *Content) tree(id ID) ([]TreeEntry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entries, ok := c.trees[id]; ok {
		return entries, nil
	}
	entries, err := c.repo.ReadTree(id)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, byName)
	c.trees[id] = entries
	return entries, nil
}

// readAhead reads the committed folders at these paths in one round trip.
func (c *Content) readAhead(dirs []string) error {
	var ids []ID
	for _, dir := range dirs {
		if folder, err := c.committed(dir); err != nil {
			return err
		} else if folder.Mode == ModeTree {
			ids = append(ids, folder.ID)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.repo.Each(Strings(distinct(ids)), func(_ int, tree Object) {
		// What is amiss is reported when the folder is asked for.
		if entries, err := listTree(tree); err == nil && tree.Type == "tree" {
			c.trees[tree.ID] = slices.SortedFunc(slices.Values(entries), byName)
		}
	})
}
