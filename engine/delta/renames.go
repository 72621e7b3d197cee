package delta

import (
	"fmt"
	"path"
	"slices"

	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// withoutBaseRenames joins files and dropped, leaving out each pair that is one
// edit which git carried along when the base renamed its file.
func (w *Work) withoutBaseRenames(files, dropped []File, entries []Entry) ([]File, error) {
	vanished := map[string][]text.RawPath{}
	for _, file := range dropped {
		if file.Status == Deleted && file.then.Status == Modified {
			edit := file.then.edit()
			vanished[edit] = append(vanished[edit], file.Path)
		}
	}
	var appeared []*Entry
	for _, file := range files {
		if len(vanished) > 0 && file.then == nil && file.Status == Modified {
			appeared = append(appeared, new(*find(entries, file.Path)))
		}
	}
	if err := w.hash(appeared); err != nil {
		return nil, err
	}
	carried := map[text.RawPath]bool{}
	for _, entry := range appeared {
		if from := vanished[entry.edit()]; len(from) > 0 {
			carried[entry.Path], carried[from[0]], vanished[entry.edit()] = true, true, from[1:]
		}
	}
	return slices.DeleteFunc(append(files, dropped...), func(file File) bool { return carried[file.Path] }), nil
}

// edit is equal for two hashed entries that do the same to their files.
func (e *Entry) edit() string {
	edit := e.Lines
	if edit == "" {
		edit = fmt.Sprint(e.Base, " ", e.New)
	}
	if e.Mode != e.BaseMode {
		edit += fmt.Sprintf(" %o", e.Mode)
	}
	return edit
}

// withoutOwnRenames leaves out the files that the work had renamed, and that differ
// only by what git carried over from the base's edit under the old name.
func (w *Work) withoutOwnRenames(files []File, since *Snapshot, entries []Entry) ([]File, error) {
	// Each has the base's blob then and now, of a path that the work deletes.
	var all [][2]gitstate.ID
	exact, named := map[[2]gitstate.ID]bool{}, map[string][][2]gitstate.ID{}
	for _, now := range entries {
		if now.Status != Deleted {
			continue
		}
		if then := find(since.Entries, now.Path); then != nil && then.Status == Deleted && then.Base != now.Base {
			edit, name := [2]gitstate.ID{then.Base, now.Base}, path.Base(string(now.Path))
			all, exact[edit], named[name] = append(all, edit), true, append(named[name], edit)
		}
	}
	if len(all) == 0 {
		return files, nil
	}
	// Trying each against each is quadratic, so among many only namesakes are tried.
	const few = 20
	var kept []File
	for _, file := range files {
		added := file.then != nil && file.OldBase == "" && file.Base == "" && file.Blob != "" && file.Mode == file.OldMode
		carried := added && exact[[2]gitstate.ID{file.Old, file.Blob}]
		candidates := all
		if len(all) > few {
			candidates = named[path.Base(string(file.Path))]
		}
		for i := 0; added && !carried && i < min(len(candidates), few); i++ {
			var err error
			if carried, err = w.differsOnlyBy(file, candidates[i]); err != nil {
				return nil, err
			}
		}
		if !carried {
			kept = append(kept, file)
		}
	}
	return kept, nil
}

// differsOnlyBy reports whether a file is its old blob with all of an edit and
// nothing else. It takes the edit back out, as the old blob may have been pruned.
func (w *Work) differsOnlyBy(file File, edit [2]gitstate.ID) (bool, error) {
	texts, err := readTexts(w.repo, edit[0], edit[1], file.Blob)
	if texts == nil {
		return false, err
	}
	before, after, now := texts[0], texts[1], texts[2]
	old, clean := lines.Merge(after, now, before)
	if !clean || w.repo.BlobID([]byte(old)) != file.Old {
		return false, nil
	}
	again, clean := lines.Merge(before, old, after)
	return clean && again == now, nil
}
