package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// check holds a commit's tree to its parent's and what its event attaches. other
// is the commit that a merge or an undo takes files from.
func (t *treeReader) check(event Folded, other gitstate.ID) error {
	parent := cmp.Or(event.Commit.Parents...)
	before, err1 := t.list(parent)
	files, err2 := t.list(event.Commit.ID)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	attached, err := t.attachments(event.Payload, event.Before, other, event.After.State)
	if err != nil {
		return err
	}
	want := maps.Clone(before)
	maps.Copy(want, attached)
	maps.DeleteFunc(want, func(_, id string) bool { return id == "" })
	want[eventFile], want[stateFile] = files[eventFile], files[stateFile]
	if parent == "" {
		want[formatFile], want[planFile] = files[formatFile], files[planFile]
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(files)), slices.Collect(maps.Keys(want))) {
		if files[path] != want[path] {
			return damaged(t.key, fmt.Sprintf("in commit %s, %q is not what the events put there", event.Commit.ID.Short(), path))
		}
	}
	for path, id := range attached {
		// Leaving a step puts one snapshot in both places.
		twin := path == change.EntryPath && id == attached[change.SeenPath] && id != before[change.SeenPath]
		if id != "" && id != before[path] && !twin {
			if err := t.checkAttachment(path, id, event, other == ""); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *treeReader) checkAttachment(path, id string, event Folded, own bool) error {
	if path == change.JournalPath {
		return t.checkJournal(id)
	}
	if !own || !strings.HasPrefix(path, "delta/") && !strings.HasPrefix(path, visitsDir) {
		return t.measure([]string{path}, []string{id})
	}
	blobs, err := t.read([]string{path}, []string{id})
	if err != nil {
		return err
	}
	if !strings.HasPrefix(path, visitsDir) {
		err = checkSnapshot(blobs[0].Data)
	} else if err = errors.New("no visit has been open"); event.Before != nil {
		err = checkRecord(blobs[0].Data, event.Before)
	}
	if err != nil {
		return damaged(t.key, fmt.Sprintf("in commit %s, %s is invalid: %s", event.Commit.ID.Short(), path, err))
	}
	return nil
}

func (t *treeReader) checkJournal(tree string) error {
	files, err := t.walk(tree, "")
	if err != nil {
		return err
	}
	var paths, ids []string
	for name, id := range files {
		paths, ids = append(paths, change.JournalPath+name), append(ids, id)
	}
	return t.measure(paths, ids)
}

// attachments returns what an event changes in the tree of ours. A merge or an undo
// makes it fit the new state; what else that names stays reachable through history.
func (t *treeReader) attachments(payload change.Payload, ours *Change, other gitstate.ID, state *change.State) (listing, error) {
	if other == "" {
		edits := listing{}
		if attacher, ok := payload.(change.Attacher); ok {
			maps.Copy(edits, attacher.Attachments())
		}
		return edits, nil
	}
	edits := listing{change.SeenPath: state.Seen.Snapshot, change.EntryPath: state.Visit.Entry.Snapshot, change.JournalPath: state.Journal.Tree}
	if state.LastRecord == ours.LastRecord {
		return edits, nil
	}
	for _, commit := range []gitstate.ID{ours.Tip, other} {
		files, err := t.list(commit)
		if err != nil {
			return nil, err
		}
		for path, id := range files {
			if !strings.HasPrefix(path, visitsDir) {
				continue
			}
			if edits[path] = ""; commit == other {
				edits[path] = id
			}
		}
	}
	return edits, nil
}
