package delta

import (
	"cmp"
	"slices"

	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// File is a path on which the work differs from a snapshot.
type File struct {
	Path   text.RawPath `json:"path"`
	Status Status       `json:"status"`
	// Old is the blob that it was, and Blob the one that it is.
	OldMode gitstate.Mode `json:"old_mode,omitzero"`
	Old     gitstate.ID   `json:"old,omitempty"`
	Mode    gitstate.Mode `json:"mode,omitzero"`
	Blob    gitstate.ID   `json:"blob,omitempty"`
	// OldBase and Base are the base's blobs then and now, where the snapshot
	// knew the path.
	OldBase gitstate.ID `json:"old_base,omitempty"`
	Base    gitstate.ID `json:"base,omitempty"`
	// Skill is the skill that wrote it, where that is known.
	Skill string `json:"skill,omitempty"`

	// then is the snapshot's entry, if it has one.
	then *Entry
	// parted says that Base has own edits too, and that none meets the others'.
	parted bool
}

// Paths lists the files' paths.
func Paths(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = string(file.Path)
	}
	return paths
}

// Differences lists the paths on which the work no longer agrees with a
// snapshot. They agree on a path when it has the same blob, or when the base
// changed it too and the same lines are added and removed.
func (w *Work) Differences(since *Snapshot) ([]File, error) {
	entries, err := w.entries()
	if err != nil {
		return nil, err
	}
	var files []File
	var rebased []*Entry
	recorded := cursor(since.Entries)
	for i := range entries {
		now := &entries[i]
		then := recorded.find(now.Path)
		switch {
		case then == nil:
			files = append(files, File{Path: now.Path, Status: now.Status, OldMode: now.BaseMode, Old: now.Base, Mode: now.Mode, Blob: now.New})
		case then.New == now.New && sameMode(then, now):
		case then.Base != now.Base && (then.Lines != "" || len(now.earlier) > 0) && sameMode(then, now):
			rebased = append(rebased, new(*now))
		default:
			files = append(files, changed(then, now))
		}
	}
	if err := w.hash(rebased); err != nil {
		return nil, err
	}
	for _, now := range rebased {
		if then := find(since.Entries, now.Path); now.Lines == "" || now.Lines != cmp.Or(then.Lines, string(then.New)) {
			files = append(files, changed(then, now))
		}
	}

	dropped, err := w.dropped(since, entries)
	if err != nil {
		return nil, err
	}
	if files, err = w.withoutBaseRenames(files, dropped, entries); err != nil {
		return nil, err
	}
	if files, err = w.withoutOwnRenames(files, since, entries); err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	if w.interleaved {
		return w.withoutUntouched(files, since)
	}
	return files, nil
}

// sameMode also holds when the mode differs only because the base changed it.
func sameMode(a, b *Entry) bool {
	return a.Mode == b.Mode || a.Mode == a.BaseMode && b.Mode == b.BaseMode
}

func changed(then, now *Entry) File {
	return File{
		Path: then.Path, Status: statusOf(then.New, now.New), then: then, parted: now.parted,
		OldMode: then.Mode, Old: then.New, Mode: now.Mode, Blob: now.New, OldBase: then.Base, Base: now.Base,
	}
}

// dropped lists the snapshot's paths that the work no longer changes, but for
// those where the base now has the very same.
func (w *Work) dropped(since *Snapshot, entries []Entry) ([]File, error) {
	var files []File
	current := cursor(entries)
	for i := range since.Entries {
		then := &since.Entries[i]
		if current.find(then.Path) != nil {
			continue
		}
		found, err := w.Content.Stat(string(then.Path))
		if err != nil {
			return nil, err
		}
		if found.Mode == gitstate.ModeTree {
			found.Mode = 0
		}
		if found.ID != then.New || found.Mode != then.Mode {
			files = append(files, changed(then, &Entry{Base: found.ID, New: found.ID, Mode: found.Mode}))
		}
	}
	return files, nil
}

// withoutUntouched leaves out what differs only because it is now measured
// commit by commit: paths that none but the snapshot's own commits touch.
func (w *Work) withoutUntouched(files []File, since *Snapshot) ([]File, error) {
	known := Recognise(w.Commits, since.Commits)
	touched, err := w.touchedBy(func(id gitstate.ID) bool { return known[id].ID != id })
	return slices.DeleteFunc(files, func(file File) bool {
		return !touched[file.Path] && (file.then == nil || known[file.then.By].ID != "")
	}), err
}

// touchedBy returns the paths of the chosen own commits and of the staged changes.
func (w *Work) touchedBy(chosen func(gitstate.ID) bool) (map[text.RawPath]bool, error) {
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	pending, err := w.pending()
	paths := map[text.RawPath]bool{}
	for _, change := range pending {
		paths[text.RawPath(change.Path)] = true
	}
	for id, list := range changes {
		if chosen(id) {
			for _, change := range list {
				paths[text.RawPath(change.Path)] = true
			}
		}
	}
	return paths, err
}
