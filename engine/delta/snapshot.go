// Package delta owns the question "what has this Change's own work done?". It
// measures that from commit ranges, records it in a form that outlives the
// commits, and compares the two. It imports gitstate, lines, memo and text, and knows no Workflow.
package delta

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Status is what happened to a path.
type Status string

// The statuses. A rename is a deletion and an addition.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
)

func statusOf(before, after gitstate.ID) Status {
	switch {
	case after == "":
		return Deleted
	case before == "":
		return Added
	default:
		return Modified
	}
}

// Snapshot is a Change's own work at one moment. It holds hashes only, and is
// still good for comparing after its commits have been rewritten and pruned.
type Snapshot struct {
	Tip gitstate.ID `json:"tip,omitempty"`
	// Floor has the newest commits beneath all own commits.
	Floor []gitstate.ID `json:"floor,omitempty"`
	// Settled has commits of the base whose history holds no own commit but
	// those listed here, so that nobody need ask about it again.
	Settled []gitstate.ID `json:"settled,omitempty"`
	// Commits are the own commits, oldest first.
	Commits []Commit `json:"commits,omitempty"`
	// Entries are sorted by path.
	Entries []Entry `json:"entries,omitempty"`
}

// Entry is what the work did to one path.
type Entry struct {
	Path   text.RawPath `json:"path"`
	Status Status       `json:"status"`
	// Base is the blob that the work started from, and New what it made of it.
	BaseMode gitstate.Mode `json:"base_mode,omitzero"`
	Base     gitstate.ID   `json:"base,omitempty"`
	Mode     gitstate.Mode `json:"mode,omitzero"`
	New      gitstate.ID   `json:"new,omitempty"`
	// Lines hashes the removed and added lines of a modified text, and Spans says
	// where in Base they are. Of a text that the work added and went on editing
	// after others had, it is the blob that it would be without them.
	Lines string       `json:"lines,omitempty"`
	Spans []lines.Span `json:"spans,omitempty"`
	// By is the last commit that touched the path.
	By gitstate.ID `json:"by,omitempty"`

	// earlier has own edits that others' edits separate from this one, and
	// parted says that hashing has found them clear of the others'.
	earlier []Entry
	parted  bool
}

func entryOf(change gitstate.FileChange) Entry {
	return Entry{
		Path: text.RawPath(change.Path), Status: statusOf(change.Old, change.New),
		BaseMode: change.OldMode, Base: change.Old, Mode: change.NewMode, New: change.New,
	}
}

func find(entries []Entry, path text.RawPath) *Entry {
	i, found := slices.BinarySearchFunc(entries, path, func(e Entry, path text.RawPath) int {
		return strings.Compare(string(e.Path), string(path))
	})
	if !found {
		return nil
	}
	return &entries[i]
}

// cursor is [find] for paths that are asked for in order, at one pass over the entries.
type cursor []Entry

func (c *cursor) find(path text.RawPath) *Entry {
	for len(*c) > 0 && (*c)[0].Path < path {
		*c = (*c)[1:]
	}
	if len(*c) == 0 || (*c)[0].Path != path {
		return nil
	}
	return &(*c)[0]
}

// Entry returns what the work did to path, or nil.
func (s *Snapshot) Entry(path string) *Entry { return find(s.Entries, text.RawPath(path)) }

// Label says which visit a commit belongs to. The zero Label marks a commit
// that was on the branch before the Change started.
type Label struct {
	Visit int    `json:"visit,omitempty"`
	Step  string `json:"step,omitempty"`
}

// Commit is one of a Change's own commits.
type Commit struct {
	ID gitstate.ID `json:"id"`
	// Key recognises the commit after a rebase or an amend.
	Key string `json:"key"`
	// Shape changes when the commit's own changes do.
	Shape string `json:"shape,omitempty"`
	Label
}

// Key hashes what rewriting a commit leaves alone: author, author date and subject.
func Key(commit gitstate.Commit) string {
	return shortHash(fmt.Sprintf("%s\x00%d\x00%s", commit.Author.Email, commit.Author.When.Unix(), commit.Subject))
}

func shapeOf(changes []gitstate.FileChange) string {
	var all strings.Builder
	for _, change := range changes {
		fmt.Fprintf(&all, "%s\x00%s %s %o\x00", change.Path, change.Old, change.New, change.NewMode)
	}
	return shortHash(all.String())
}

func shortHash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}

// Recognise pairs commits with the recorded ones that they are, or were
// rewritten from. Each recorded commit is used once, and ids go before keys.
func Recognise(commits []gitstate.Commit, recorded []Commit) map[gitstate.ID]Commit {
	present := make(map[gitstate.ID]bool, len(commits))
	for _, commit := range commits {
		present[commit.ID] = true
	}
	pairs := make(map[gitstate.ID]Commit, len(recorded))
	spare := map[string][]Commit{}
	for _, old := range recorded {
		if present[old.ID] {
			pairs[old.ID] = old
		} else {
			spare[old.Key] = append(spare[old.Key], old)
		}
	}
	if len(spare) == 0 {
		return pairs
	}
	for _, commit := range commits {
		if _, paired := pairs[commit.ID]; paired {
			continue
		}
		if key := Key(commit); len(spare[key]) > 0 {
			pairs[commit.ID], spare[key] = spare[key][0], spare[key][1:]
		}
	}
	return pairs
}
