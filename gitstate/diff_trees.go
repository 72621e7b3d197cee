package gitstate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// DiffTrees compares two trees or commits, either of which may be "" for nothing.
//
// It reads the folders that differ through the running cat-file, in one round trip
// for each level. Only where many differ is `git diff-tree` worth its process,
// which also leaves cat-file free for other questions.
func (r *Repo) DiffTrees(from, to ID) ([]FileChange, error) {
	if from == to {
		return nil, nil
	}
	if r.scratch.inUse() { // which cat-file cannot see
		return r.diffTree(from, to)
	}
	d := treeDiff{folders: []FileChange{{Old: from, New: to}}}
	for len(d.folders) > 0 {
		if len(d.folders) > manyFolders {
			return r.diffTree(from, to)
		}
		if err := d.descend(r); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(d.files, byPath)
	return d.files, nil
}

const manyFolders = 32

func (r *Repo) diffTree(from, to ID) ([]FileChange, error) {
	return r.diff(r.withoutIndex(), rawDiff("diff-tree", r.orEmpty(from), r.orEmpty(to)))
}

func byPath(a, b FileChange) int { return strings.Compare(a.Path, b.Path) }

// treeDiff has the differences found so far. A folder's path ends in a slash.
type treeDiff struct{ files, folders []FileChange }

// descend replaces each folder by what differs in it.
func (d *treeDiff) descend(r *Repo) error {
	level := d.folders
	d.folders = nil
	var revs []string
	for _, folder := range level {
		peel := ""
		if folder.Path == "" {
			peel = "^{tree}"
		}
		revs = append(revs, r.orEmpty(folder.Old)+peel, r.orEmpty(folder.New)+peel)
	}
	var old Object
	var failed error
	err := r.Each(revs, func(i int, tree Object) {
		switch {
		case failed != nil:
		case tree.Type != "tree":
			failed = &MissingError{Name: strings.TrimSuffix(revs[i], "^{tree}")}
		case i%2 == 0:
			old = tree
		default:
			failed = d.compare(level[i/2].Path, rawTreeOf(old), rawTreeOf(tree))
		}
	})
	return cmp.Or(err, failed)
}

// compare walks two trees side by side, in git's order.
func (d *treeDiff) compare(dir string, before, after rawTree) error {
	for len(before.data)+len(after.data) > 0 {
		if size := before.firstSize(); size > 0 && bytes.HasPrefix(after.data, before.data[:size]) {
			before.data, after.data = before.data[size:], after.data[size:]
			continue
		}
		was, restBefore, err1 := before.sortable()
		is, restAfter, err2 := after.sortable()
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		switch {
		case is.ID == "" || was.ID != "" && was.Name < is.Name:
			is, restAfter = TreeEntry{}, after
		case was.ID == "" || is.Name < was.Name:
			was, restBefore = TreeEntry{}, before
		}
		before, after = restBefore, restAfter
		change := FileChange{Path: dir + cmp.Or(was.Name, is.Name), OldMode: was.Mode, NewMode: is.Mode, Old: was.ID, New: is.ID}
		switch {
		case was == is:
		case was.Mode == ModeTree || is.Mode == ModeTree:
			d.folders = append(d.folders, change)
		default:
			d.files = append(d.files, change)
		}
	}
	return nil
}

// sortable is [rawTree.first] with the name that git sorts by, and with no entry at the end.
func (t rawTree) sortable() (TreeEntry, rawTree, error) {
	if len(t.data) == 0 {
		return TreeEntry{}, t, nil
	}
	entry, rest, err := t.first()
	entry.Mode = entry.Mode.canonical()
	entry.Name = entry.sortKey()
	return entry, rest, err
}
