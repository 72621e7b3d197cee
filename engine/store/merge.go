package store

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/lines"
	"git-tenon/gitstate"
)

// merge adds the event that joins theirs to c, unless there are conflicts and no
// side to keep.
func (tx *Tx) merge(p *past, c *Change, theirs gitstate.ID, keep change.Side) ([]change.Conflict, error) {
	sides, err := p.divergence(c.Tip, theirs)
	if err != nil {
		return nil, err
	}
	trees := &treeMerge{treeReader: tx.treeReader(c.Key), keep: keep}
	_, conflicts := sides.Join(c.Plan, keep, trees.merge)
	if trees.err != nil || len(conflicts) > 0 && keep == "" {
		return conflicts, trees.err
	}
	merge := &change.Merge{Conflicts: conflicts, Tree: trees.result, Of: sides}
	if merge.Newer, err = tx.newerRecord(sides); err != nil {
		return nil, err
	}
	return conflicts, tx.write(c, draft{payload: merge, other: theirs})
}

// newerRecord chooses between two concurrent records of the work. Where the code's
// history does not order them the clocks do, as no verdict rests on the choice.
func (s *Store) newerRecord(sides *change.Divergence) (change.Side, error) {
	ours, theirs := recordedAt(sides.Ours), recordedAt(sides.Theirs)
	if ours.IsZero() || theirs.IsZero() || sides.Ours.Seen.Tip == sides.Theirs.Seen.Tip {
		return "", nil
	}
	tips := IDs(sides.Ours.Seen.Tip, sides.Theirs.Seen.Tip)
	here, err := s.repo.Describe(tips...)
	if len(here) == 2 {
		tips, err = s.repo.Newest(tips)
	}
	if len(tips) == 1 && string(tips[0]) == sides.Theirs.Seen.Tip || len(tips) == 2 && theirs.After(ours) {
		return change.Theirs, err
	}
	return change.Ours, err
}

func recordedAt(line change.Line) time.Time {
	for _, event := range slices.Backward(line.Events) {
		_, merges := event.Payload.(*change.Merge)
		if !merges && event.After.Seen.Snapshot == line.Seen.Snapshot && event.Before.Seen.Snapshot != line.Seen.Snapshot {
			return event.Time
		}
	}
	return time.Time{}
}

// treeMerge is the [change.TreeMerger] that writes: path by path, and texts by lines.
type treeMerge struct {
	*treeReader
	keep   change.Side
	result string
	err    error
}

func (m *treeMerge) merge(bases []string, ours, theirs string) (string, []change.Conflict) {
	var conflicts []change.Conflict
	m.result, conflicts, m.err = m.mergeTrees(bases, ours, theirs)
	return m.result, conflicts
}

func (m *treeMerge) mergeTrees(bases []string, ours, theirs string) (string, []change.Conflict, error) {
	var trees []listing
	paths := listing{}
	for _, tree := range append([]string{ours, theirs}, bases...) {
		files := listing{}
		if tree != "" {
			var err error
			if files, err = m.walk(tree, ""); err != nil {
				return "", nil, err
			}
		}
		trees = append(trees, files)
		maps.Copy(paths, files)
	}
	edits := listing{}
	var conflicts []change.Conflict
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		var blobs []string
		for _, files := range trees {
			blobs = append(blobs, files[path])
		}
		merged, conflict, err := m.mergeFile(slices.Compact(blobs[2:]), blobs[0], blobs[1])
		if err != nil {
			return "", nil, err
		}
		if conflict == nil && merged != "" && merged != blobs[0] && clashes(path, trees[0], trees[1]) {
			conflict = &change.Conflict{Ours: "a file or folder in its way", Theirs: "added it"}
			if m.keep != change.Theirs {
				merged = ""
			}
		}
		if conflict != nil {
			conflict.What = change.JournalPath + path
			conflicts = append(conflicts, *conflict)
		}
		if merged != blobs[0] {
			edits[path] = merged
		}
	}
	tree, err := m.repo.EditTree(gitstate.ID(ours), edits.edits())
	return string(tree), conflicts, err
}

// clashes reports whether ours has a file where their path needs a folder, or the reverse.
func clashes(path string, ours, theirs listing) bool {
	within := func(inner, outer string) bool { return len(inner) > len(outer) && inner[:len(outer)+1] == outer+"/" }
	for own := range ours {
		if theirs[own] == "" && (within(own, path) || within(path, own)) {
			return true
		}
	}
	return false
}

func (m *treeMerge) mergeFile(bases []string, ours, theirs string) (string, *change.Conflict, error) {
	switch {
	case ours == theirs, slices.Equal(bases, []string{theirs}):
		return ours, nil, nil
	case slices.Equal(bases, []string{ours}):
		return theirs, nil, nil
	}
	var texts [3][]byte
	for i, blob := range []string{bases[0], ours, theirs} {
		if blob != "" {
			var err error
			if texts[i], err = m.repo.Blob(gitstate.ID(blob)); err != nil {
				return "", nil, err
			}
		}
	}
	if ours != "" && theirs != "" && len(bases) == 1 && !bytes.Contains(slices.Concat(texts[:]...), []byte{0}) {
		if text, clean := lines.Merge(string(texts[0]), string(texts[1]), string(texts[2])); clean && len(text) <= maxFile {
			blob, err := m.repo.WriteBlob([]byte(text))
			return string(blob), nil, err
		}
	}
	kept := ours
	if m.keep == change.Theirs {
		kept = theirs
	}
	return kept, &change.Conflict{Ours: version(ours), Theirs: version(theirs)}, nil
}

func version(blob string) string {
	if blob == "" {
		return "deleted it"
	}
	return fmt.Sprintf("edited it (git show %s)", cmp.Or(IDs(blob)...).Short())
}
