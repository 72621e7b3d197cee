package delta

import (
	"maps"
	"slices"

	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Trail follows a Change's work from visit to visit for someone who does not
// believe its snapshots. Agreeing is not transitive when the hashes are made up,
// so a path keeps the entry that a visit answered for until another visit does.
type Trail struct {
	inherited map[text.RawPath]Entry
	// own has what the visits answered for. approved is the same since the last
	// approval, but starts from what the approver saw.
	own, approved map[text.RawPath]link
	// blobs has each blob that a visit left.
	blobs map[gitstate.ID]bool
	// last is the snapshot that the latest visit recorded.
	last *Snapshot
}

// link is an entry with the commits that it was said to be measured from.
type link struct {
	Entry
	floor []gitstate.ID
}

// NewTrail starts before the first visit.
func NewTrail() *Trail {
	return &Trail{own: map[text.RawPath]link{}, blobs: map[gitstate.ID]bool{}, last: &Snapshot{}}
}

// Inherit says what lies beneath the Change and is not its own. Where that is
// different from before, no earlier visit answers for the path any more.
func (t *Trail) Inherit(inherited *Snapshot) {
	before := t.inherited
	t.inherited = map[text.RawPath]Entry{}
	for _, entry := range inherited.Entries {
		t.inherited[entry.Path] = entry
	}
	moved := func(path text.RawPath, _ link) bool { return before[path].New != t.inherited[path].New }
	maps.DeleteFunc(t.own, moved)
	maps.DeleteFunc(t.approved, moved)
}

// Entry is the snapshot from which to judge the next visit, whose work is w.
func (t *Trail) Entry(w *Work, commits []Commit) (*Snapshot, error) {
	entries := map[text.RawPath]Entry{}
	maps.Copy(entries, t.inherited)
	for path, link := range t.own {
		entries[path] = link.Entry
	}
	snapshot, err := w.comparable(entries)
	if err != nil {
		return nil, err
	}
	snapshot.Commits = commits
	for i, entry := range snapshot.Entries {
		if recorded := find(t.last.Entries, entry.Path); recorded != nil {
			snapshot.Entries[i].By = recorded.By
		}
	}
	return snapshot, nil
}

// comparable makes a snapshot of entries, hashing only those whose base has moved.
func (w *Work) comparable(entries map[text.RawPath]Entry) (*Snapshot, error) {
	now, err := w.entries()
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{}
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		if entry := entries[path]; entry.New != entry.Base || entry.Mode != entry.BaseMode {
			snapshot.Entries = append(snapshot.Entries, entry)
		}
	}
	var unhashed []*Entry
	for i := range snapshot.Entries {
		then := &snapshot.Entries[i]
		if current := find(now, then.Path); then.Lines == "" && (current == nil || current.Base != then.Base) {
			unhashed = append(unhashed, then)
		}
	}
	return snapshot, w.hash(unhashed)
}

// Visit takes in a visit that left the work as w, and returns its files. claimed
// is the snapshot that it recorded, and excused how its record sorts the differences.
func (t *Trail) Visit(w *Work, entry, claimed *Snapshot, excused Outcome) (Outcome, error) {
	differences, err := w.Differences(entry)
	if err != nil {
		return Outcome{}, err
	}
	if w.recorded == nil {
		if excused, err = w.Since(entry); err != nil {
			return Outcome{}, err
		}
	}
	entries, err := w.entries()
	if err != nil {
		return Outcome{}, err
	}
	resolved, lost := pathSet(excused.Resolved), pathSet(excused.Lost)
	var outcome Outcome
	for _, file := range differences {
		now := find(entries, file.Path)
		switch {
		case lost[file.Path] && (now == nil || t.blobs[now.New]):
			outcome.Lost = append(outcome.Lost, file.Path)
		case resolved[file.Path] && file.then != nil && file.OldBase != file.Base && (w.recorded == nil || w.hasBase(file)):
			outcome.Resolved = append(outcome.Resolved, file.Path)
		default:
			outcome.Files = append(outcome.Files, file)
		}
		t.follow(file, now, w)
	}
	t.last = claimed
	return outcome, nil
}

// hasBase reports whether the commit under a snapshot really holds the base's
// blob that it names.
func (w *Work) hasBase(file File) bool {
	holds, err := anyHolds(w.repo, w.recorded.Floor, file.Path, file.Base)
	return holds && err == nil // otherwise the file is the visit's own, which is the stricter answer
}

func anyHolds(repo *gitstate.Repo, commits []gitstate.ID, path text.RawPath, blob gitstate.ID) (bool, error) {
	present, err := repo.Commits(gitstate.Strings(slices.DeleteFunc(slices.Clone(commits), func(id gitstate.ID) bool { return !id.Valid() }))...)
	if err != nil {
		return false, err
	}
	for _, commit := range present {
		if commit == "" {
			continue
		}
		if found, err := repo.ContentOf(commit).Stat(string(path)); err != nil || found.ID == blob {
			return err == nil, err
		}
	}
	return false, nil
}

// follow makes the visit answer for a path. One that the work no longer changes
// is as the base has it.
func (t *Trail) follow(file File, now *Entry, w *Work) {
	next := link{Entry: Entry{Path: file.Path, Base: file.Blob, New: file.Blob, BaseMode: file.Mode, Mode: file.Mode}, floor: w.floor}
	if now != nil {
		next.Entry = *now
	}
	if w.recorded != nil {
		next.floor = w.recorded.Floor
	}
	t.own[file.Path], t.blobs[next.New] = next, true
	if t.approved != nil {
		t.approved[file.Path] = next
	}
}

// Approve notes the snapshot that an approver made of the work as it now is.
func (t *Trail) Approve(seen *Snapshot) {
	t.approved = maps.Clone(t.own)
	maps.DeleteFunc(t.approved, func(_ text.RawPath, l link) bool { return l.New != l.Base || l.Mode != l.BaseMode })
	for _, entry := range seen.Entries {
		_, own := t.own[entry.Path]
		if _, inherited := t.inherited[entry.Path]; own || !inherited {
			t.approved[entry.Path] = link{Entry: entry, floor: seen.Floor}
		}
	}
}

// Contradictions lists the paths on which a snapshot that was recorded of this
// very work says something else. Checking the line hashes means reading the files.
func (w *Work) Contradictions(claimed *Snapshot, withLines bool) ([]string, error) {
	entries, err := w.entries()
	if err != nil {
		return nil, err
	}
	var wrong []string
	var hashed []*Entry
	for _, then := range claimed.Entries {
		now := find(entries, then.Path)
		switch {
		case now == nil: // the base may have taken it in since
			if found, err := w.Content.Stat(string(then.Path)); err != nil {
				return nil, err
			} else if found.ID != then.New {
				wrong = append(wrong, string(then.Path))
			}
		case now.New != then.New || now.Mode != then.Mode:
			wrong = append(wrong, string(then.Path))
		case withLines && then.Lines != "" && now.Base == then.Base:
			hashed = append(hashed, new(*now))
		}
	}
	err = w.hash(hashed)
	for _, now := range hashed {
		if now.Lines != find(claimed.Entries, now.Path).Lines {
			wrong = append(wrong, string(now.Path))
		}
	}
	return wrong, err
}

func pathSet(paths []text.RawPath) map[text.RawPath]bool {
	set := make(map[text.RawPath]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
