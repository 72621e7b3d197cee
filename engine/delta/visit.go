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
	lost, err := w.lost(entry, differences)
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
func (w *Work) lost(entry *Snapshot, differences []File) (map[text.RawPath]bool, error) {
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	// Shapes go before keys: a reworded commit has another key, and several may have the same.
	recorded, present := map[string]bool{}, map[string]bool{}
	for _, old := range entry.Commits {
		recorded[old.Shape] = true
	}
	var reshaped []gitstate.Commit
	for _, commit := range w.Commits {
		if shape := shapeOf(changes[commit.ID]); recorded[shape] {
			present[shape] = true
		} else {
			reshaped = append(reshaped, commit)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(entry.Commits), func(old Commit) bool { return present[old.Shape] })
	gone := map[gitstate.ID]bool{}
	for _, old := range missing {
		gone[old.ID] = true
	}
	for _, old := range Recognise(reshaped, missing) {
		delete(gone, old.ID)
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

	rewritten, err := w.touchedBy(func(id gitstate.ID) bool { return !recorded[shapeOf(changes[id])] })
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
		if file.then == nil || file.OldBase == file.Base || file.parted {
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
