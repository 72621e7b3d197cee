package gitstate

import (
	"errors"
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
	return r.NotesAt(ref, tip), err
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
	if err := n.content.readAhead(each(commits, func(commit ID) string { return string(commit[:2]) })); err != nil {
		return nil, err
	}
	// The commits of one visit mostly share their note.
	noted := map[string][]ID{}
	for _, commit := range commits {
		note, err := n.locate(commit)
		if err != nil {
			return nil, err
		}
		if note.ID != "" {
			noted[string(note.ID)] = append(noted[string(note.ID)], commit)
		}
	}
	notes, blobs := map[ID][]string{}, slices.Collect(maps.Keys(noted))
	return notes, n.repo.Each(blobs, func(i int, blob Object) {
		for _, commit := range noted[blobs[i]] {
			notes[commit] = strings.FieldsFunc(string(blob.Data), func(r rune) bool { return r == '\n' })
		}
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

// NotesAt opens the notes as one commit has them, to be added to under ref's name.
func (r *Repo) NotesAt(ref string, tip ID) *Notes {
	return &Notes{repo: r, ref: ref, Tip: tip, content: r.ContentOf(tip)}
}

// ErrMalformedNotes means that a notes ref holds something other than notes.
var ErrMalformedNotes = errors.New("it holds something that is not a note, or one of over 1 MiB")

// Beyond returns the lines that n has and other lacks.
func (n *Notes) Beyond(other *Notes) (map[ID][]string, error) {
	changes, err := n.repo.DiffTrees(other.Tip, n.Tip)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(change FileChange) bool { return change.New == "" })
	blobs, err := n.repo.Stat(each(changes, func(change FileChange) string { return string(change.New) })...)
	if err != nil {
		return nil, err
	}
	commits := make([]ID, len(changes))
	for i, change := range changes {
		commits[i] = ID(strings.ReplaceAll(change.Path, "/", ""))
		if !commits[i].Valid() || !change.NewMode.IsRegular() || blobs[i].Size > 1<<20 {
			return nil, ErrMalformedNotes
		}
	}
	beyond, err1 := n.Read(commits)
	known, err2 := other.Read(commits)
	for commit, lines := range beyond {
		beyond[commit] = slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(known[commit], line) })
	}
	maps.DeleteFunc(beyond, func(_ ID, lines []string) bool { return len(lines) == 0 })
	return beyond, errors.Join(err1, err2)
}
