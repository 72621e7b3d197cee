package delta

import (
	"cmp"
	"slices"

	"git-tenon/gitstate"
)

// replay builds the entries from the own commits one by one, passing over what
// others did in between.
func (w *Work) replay() ([]Entry, error) {
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	pending, err := w.pending()
	if err != nil {
		return nil, err
	}
	// A run is own edits of one path with nobody else's between them.
	runs := map[string][]gitstate.FileChange{}
	add := func(change gitstate.FileChange) {
		list := runs[change.Path]
		if last := len(list) - 1; last >= 0 && list[last].New == change.Old {
			change.Old, change.OldMode, list = list[last].Old, list[last].OldMode, list[:last]
		}
		if change.Old != change.New || change.OldMode != change.NewMode {
			list = append(list, change)
		}
		runs[change.Path] = list
	}
	for _, commit := range w.Commits {
		for _, change := range changes[commit.ID] {
			add(change)
		}
	}
	for _, change := range pending {
		add(change)
	}

	var entries []Entry
	for _, list := range runs {
		if len(list) == 0 {
			continue
		}
		entry := entryOf(list[len(list)-1])
		entry.Status = statusOf(list[0].Old, entry.New)
		for _, run := range list[:len(list)-1] {
			entry.earlier = append(entry.earlier, entryOf(run))
		}
		if list[0].Old != "" || entry.New != "" {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	return entries, nil
}
