package delta

import (
	"slices"

	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Outcome sorts the differences since a visit began by their cause.
type Outcome struct {
	// Files are the visit's own.
	Files []File `json:"files,omitempty"`
	// Resolved differ only by how a conflict with the base was resolved.
	Resolved []text.RawPath `json:"resolved,omitempty"`
	// Lost are earlier work whose commits a reset dropped.
	Lost []text.RawPath `json:"lost,omitempty"`
}

// Since works out what has happened since the snapshot entry.
func (w *Work) Since(entry *Snapshot) (Outcome, error) {
	differences, err := w.Differences(entry)
	if err != nil {
		return Outcome{}, err
	}
	known := Recognise(w.Commits, entry.Commits)
	allKept := len(known) == len(entry.Commits)
	inDoubt := func(file File) bool { return file.then != nil && (!allKept || file.OldBase != file.Base) }
	if w.recorded != nil || !slices.ContainsFunc(differences, inDoubt) {
		return Outcome{Files: differences}, nil
	}

	fresh, err := w.touchedBy(func(id gitstate.ID) bool { return known[id].ID == "" })
	if err != nil {
		return Outcome{}, err
	}
	lost, err := w.lost(entry, known, differences)
	if err != nil {
		return Outcome{}, err
	}
	conflicted, err := w.conflicted(differences)
	if err != nil {
		return Outcome{}, err
	}
	var outcome Outcome
	for _, file := range differences {
		switch {
		case !fresh[file.Path] && lost[file.Path]:
			outcome.Lost = append(outcome.Lost, file.Path)
		case !fresh[file.Path] && conflicted[file.Path]:
			outcome.Resolved = append(outcome.Resolved, file.Path)
		default:
			outcome.Files = append(outcome.Files, file)
		}
	}
	return outcome, nil
}

// lost finds the paths whose last commit is gone while no other was rewritten
// to touch them.
func (w *Work) lost(entry *Snapshot, known map[gitstate.ID]Commit, differences []File) (map[text.RawPath]bool, error) {
	kept := map[gitstate.ID]bool{}
	for _, old := range known {
		kept[old.ID] = true
	}
	gone := map[string]int{}
	for i, old := range entry.Commits {
		if !kept[old.ID] {
			gone[old.Key] = i + 1
		}
	}
	differs := map[text.RawPath]bool{}
	for _, file := range differences {
		differs[file.Path] = true
	}
	// A commit that is gone while some of its work is still here was squashed,
	// and so were the ones before it.
	squashedUpTo := 0
	for _, then := range entry.Entries {
		if !differs[then.Path] {
			squashedUpTo = max(squashedUpTo, gone[then.By])
		}
	}

	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	rewritten, err := w.touchedBy(func(id gitstate.ID) bool { return known[id].Shape != shapeOf(changes[id]) })
	lost := map[text.RawPath]bool{}
	for _, file := range differences {
		lost[file.Path] = file.then != nil && gone[file.then.By] > squashedUpTo && !rewritten[file.Path]
	}
	return lost, err
}

// conflicted finds the paths where the base has since changed the very lines
// that the work had changed.
func (w *Work) conflicted(differences []File) (map[text.RawPath]bool, error) {
	conflicted := map[text.RawPath]bool{}
	var texts []File
	var pairs [][2]gitstate.ID
	for _, file := range differences {
		if file.then == nil || file.OldBase == file.Base {
			continue
		}
		conflicted[file.Path] = true
		if file.then.Lines != "" && file.Base != "" {
			texts, pairs = append(texts, file), append(pairs, [2]gitstate.ID{file.OldBase, file.Base})
		}
	}
	return conflicted, EachEdit(w.repo, pairs, func(i int, edit lines.Edit) {
		conflicted[texts[i].Path] = lines.Collide(texts[i].then.Spans, edit.Spans())
	})
}
