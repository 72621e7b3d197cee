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
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	kept, shapes := map[gitstate.ID]bool{}, map[string]bool{}
	for _, commit := range w.Commits {
		kept[known[commit.ID].ID], shapes[shapeOf(changes[commit.ID])] = true, true
	}
	gone := map[string]bool{}
	for _, old := range entry.Commits {
		// A reworded commit has another key and the same shape.
		gone[old.Key] = gone[old.Key] || !kept[old.ID] && !shapes[old.Shape]
	}
	differs := map[text.RawPath]bool{}
	for _, file := range differences {
		differs[file.Path] = true
	}
	// Commits that are gone while some of their work is still here were squashed.
	// What the squash lacks of them, this visit took out.
	if slices.ContainsFunc(entry.Entries, func(then Entry) bool { return gone[then.By] && !differs[then.Path] }) {
		return nil, nil
	}

	rewritten, err := w.touchedBy(func(id gitstate.ID) bool { return known[id].Shape != shapeOf(changes[id]) })
	if err != nil {
		return nil, err
	}
	replaced, err := w.replacedSince(entry)
	lost := map[text.RawPath]bool{}
	for _, file := range differences {
		lost[file.Path] = file.then != nil && gone[file.then.By] && !rewritten[file.Path] &&
			!replaced[gitstate.FileChange{Path: string(file.Path), Old: file.Old, New: file.Blob}]
	}
	return lost, err
}

// replacedSince returns the changes of the commits that the reflog has seen since
// a snapshot. It tells a deletion that was squashed away from a reset, which
// leaves the very same commits behind.
func (w *Work) replacedSince(entry *Snapshot) (map[gitstate.FileChange]bool, error) {
	reflog, err := w.repo.Reflog(w.branch)
	if err != nil {
		return nil, err
	}
	var commits []gitstate.ID
	for _, step := range reflog {
		if step.ID == entry.Tip {
			break
		}
		commits = append(commits, step.ID)
	}
	changes, err := w.repo.DiffCommits(commits)
	replaced := map[gitstate.FileChange]bool{}
	for _, list := range changes {
		for _, change := range list {
			replaced[gitstate.FileChange{Path: change.Path, Old: change.Old, New: change.New}] = true
		}
	}
	return replaced, err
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
