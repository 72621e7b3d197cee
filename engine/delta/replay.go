package delta

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/lines"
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

// hashRuns hashes own edits of a path as the one edit that they would be without
// others' between them. Those that cannot be parted from the others' are hashed
// one by one.
func (w *Work) hashRuns(e *Entry) error {
	var first, alone string
	var apart strings.Builder
	clean := true
	for i, run := range append(slices.Clone(e.earlier), *e) {
		texts, err := readTexts(w.repo, run.Base, run.New)
		switch {
		case err != nil:
			return err
		case texts == nil:
			clean = false
			apart.WriteString(string(run.New) + " ")
			continue
		case i == 0:
			first, alone = texts[0], texts[1]
		case clean:
			alone, clean = lines.Merge(texts[0], alone, texts[1])
		}
		apart.WriteString(lines.Compare(texts[0], texts[1]).Hash() + " ")
	}
	switch e.parted = clean; {
	case !clean:
		e.Lines = shortHash(apart.String())
	case e.Status == Added:
		e.Lines = string(w.repo.BlobID([]byte(alone)))
	default:
		e.Lines = lines.Compare(first, alone).Hash()
	}
	return nil
}
