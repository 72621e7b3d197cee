package gitstate

import (
	"maps"
	"slices"
	"strings"
)

// Notes is a notes ref at one moment. Each note is a set of lines, so two
// versions of it merge by union.
type Notes struct {
	repo *Repo
	ref  string
	// Tip is the ref's commit, or "" if there are no notes yet.
	Tip     ID
	content *Content
}

// Notes opens a notes ref.
func (r *Repo) Notes(ref string) (*Notes, error) {
	tip, err := r.Resolve(ref)
	return &Notes{repo: r, ref: ref, Tip: tip, content: r.ContentOf(tip)}, err
}

// locate finds a commit's note at whatever depth git has fanned the tree out
// to. A new note goes as deep as there are folders for it, and at least one.
func (n *Notes) locate(commit ID) (TreeEntry, error) {
	dir, rest := "", string(commit)
	for {
		note, err := n.content.committed(dir + rest)
		if err != nil || note.Mode.IsRegular() {
			return TreeEntry{Name: dir + rest, Mode: ModeFile, ID: note.ID}, err
		}
		folder, err := n.content.committed(dir + rest[:2])
		if err != nil || dir != "" && (folder.Mode != ModeTree || len(rest) <= 2) {
			return TreeEntry{Name: dir + rest, Mode: ModeFile}, err
		}
		dir, rest = dir+rest[:2]+"/", rest[2:]
	}
}

// Read returns the lines of those commits that have a note.
func (n *Notes) Read(commits []ID) (map[ID][]string, error) {
	var noted []ID
	var blobs []string
	for _, commit := range commits {
		note, err := n.locate(commit)
		if err != nil {
			return nil, err
		}
		if note.ID != "" {
			noted, blobs = append(noted, commit), append(blobs, string(note.ID))
		}
	}
	notes := make(map[ID][]string, len(noted))
	if len(noted) == 0 {
		return notes, nil
	}
	return notes, n.repo.Each(blobs, func(i int, blob Object) {
		notes[noted[i]] = strings.FieldsFunc(string(blob.Data), func(r rune) bool { return r == '\n' })
	})
}

// Add writes a commit in which each note has gained the given lines, with any
// further parents, and returns the update that publishes it. There is none when
// nothing is new.
func (n *Notes) Add(additions map[ID][]string, author Person, parents ...ID) ([]RefUpdate, error) {
	existing, err := n.Read(slices.Collect(maps.Keys(additions)))
	if err != nil {
		return nil, err
	}
	var edits []TreeEntry
	for commit, added := range additions {
		if !slices.ContainsFunc(added, func(line string) bool { return !slices.Contains(existing[commit], line) }) {
			continue
		}
		union := slices.Compact(slices.Sorted(slices.Values(slices.Concat(existing[commit], added))))
		note, err := n.locate(commit)
		if err != nil {
			return nil, err
		}
		if note.ID, err = n.repo.WriteBlob([]byte(strings.Join(union, "\n") + "\n")); err != nil {
			return nil, err
		}
		edits = append(edits, note)
	}
	if len(edits) == 0 && len(parents) == 0 {
		return nil, nil
	}

	commit := NewCommit{Parents: parents, Author: author, Message: "Notes added by git tenon\n"}
	if n.Tip != "" {
		commit.Parents = append([]ID{n.Tip}, parents...)
	}
	root, err := n.content.root()
	if err != nil {
		return nil, err
	}
	if commit.Tree, err = n.repo.EditTree(root, edits); err != nil {
		return nil, err
	}
	tip, err := n.repo.WriteCommit(commit)
	return []RefUpdate{{Name: n.ref, Old: n.Tip, New: tip}}, err
}
