package engine

import (
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/lines"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// owner is a Change that made a commit, in a visit if that is known.
type owner struct {
	*change.State
	visit int
	// commits are the Change's commits as they were last seen.
	commits []delta.Commit
}

// ownersOf asks each witness in turn, the most reliable first, which Change made
// what a commit did to a path.
func (e *Engine) ownersOf(commit gitstate.Commit, path string) ([]owner, error) {
	states, err := e.localStates()
	if err != nil {
		return nil, err
	}
	notes, err := e.store.Notes([]gitstate.ID{commit.ID})
	if err != nil {
		return nil, err
	}
	glimpses, err := e.store.Search(states, append(idsIn(notes), string(commit.ID), path))
	if err != nil {
		return nil, err
	}
	for _, witness := range []func(gitstate.Commit, string, []store.Glimpse) ([]owner, error){ownersByID, e.ownersByNote, e.ownersOnBranch, e.ownersByContent} {
		owners, err := witness(commit, path, glimpses)
		// Work that was given up and then adopted belongs to the Change that carried on.
		if live := slices.DeleteFunc(slices.Clone(owners), func(o owner) bool { return o.Status == change.Terminated || o.Status == change.Escalated }); len(live) > 0 {
			owners = live
		}
		if len(owners) > 0 || err != nil {
			return owners, err
		}
	}
	return nil, nil
}

func ownersByID(commit gitstate.Commit, _ string, glimpses []store.Glimpse) (owners []owner, _ error) {
	for _, glimpse := range glimpses {
		for _, recorded := range glimpse.Work.Commits {
			if recorded.ID == commit.ID && recorded.Visit != 0 {
				owners = append(owners, owner{glimpse.State, recorded.Visit, glimpse.Work.Commits})
			}
		}
	}
	return owners, nil
}

// holdsLaterWork reports whether a later visit's edit of path was amended or
// squashed into the owner's commit, which keeps its label. blob is what it made of path.
func (o owner) holdsLaterWork(records []*store.Record, commit gitstate.ID, path string, blob gitstate.ID) bool {
	var own *delta.File
	for _, record := range records {
		i := slices.Index(delta.Paths(record.Files), path)
		switch {
		case record.Number == o.visit && slices.Contains(record.Commits, commit):
			return false
		case record.Number == o.visit && i >= 0:
			own = &record.Files[i]
		case record.Number > o.visit && i >= 0:
			closed := record.Left.Actor != ""
			absorbed := closed && !slices.ContainsFunc(o.commits, func(c delta.Commit) bool { return c.Visit == record.Number })
			if own == nil || own.Blob != blob && (record.Files[i].Blob == blob || absorbed) {
				return true
			}
		}
	}
	return false
}

// ownersByNote gives no visit where a squash has joined the notes of several.
func (e *Engine) ownersByNote(commit gitstate.Commit, _ string, glimpses []store.Glimpse) ([]owner, error) {
	notes, err := e.store.Notes([]gitstate.ID{commit.ID})
	owners := map[string]owner{}
	for _, note := range notes[commit.ID] {
		if i := slices.IndexFunc(glimpses, func(g store.Glimpse) bool { return g.ID == note.ID }); i >= 0 {
			if earlier, seen := owners[note.ID]; seen && earlier.visit != note.Visit {
				note.Visit = 0
			}
			owners[note.ID] = owner{glimpses[i].State, note.Visit, glimpses[i].Work.Commits}
		}
	}
	return slices.Collect(maps.Values(owners)), err
}

// ownersOnBranch knows the current branch's commits that nothing has recorded yet:
// the open visit's, and older ones that were rewritten since.
func (e *Engine) ownersOnBranch(commit gitstate.Commit, _ string, _ []store.Glimpse) (owners []owner, err error) {
	changes, err := e.store.ActiveOn(e.repo.Branch)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		s, err := e.examine(c)
		if err != nil {
			return nil, err
		}
		commits, err := s.commits()
		if err != nil && !isUnknown(err) {
			return nil, err
		}
		if i := slices.IndexFunc(commits, func(own delta.Commit) bool { return own.ID == commit.ID && own.Visit != 0 }); i >= 0 {
			owners = append(owners, owner{c.State, commits[i].Visit, commits})
		}
	}
	return owners, nil
}

// ownersByContent finds a rewritten commit's Change: by the commit's key, or by a
// record of the very same edit of the file.
func (e *Engine) ownersByContent(commit gitstate.Commit, path string, glimpses []store.Glimpse) (owners []owner, err error) {
	changes, err := e.repo.DiffCommits([]gitstate.ID{commit.ID})
	i := slices.IndexFunc(changes[commit.ID], func(c gitstate.FileChange) bool { return c.Path == path })
	if err != nil || i < 0 {
		return nil, err
	}
	edit, hash := changes[commit.ID][i], ""
	if err := delta.EachEdit(e.repo, [][2]gitstate.ID{{edit.Old, edit.New}}, func(_ int, edit lines.Edit) { hash = edit.Hash() }); err != nil {
		return nil, err
	}
	for _, glimpse := range glimpses {
		entry := glimpse.Work.Entry(path)
		if entry == nil {
			continue
		}
		whole := entry.Base == edit.Old && entry.New == edit.New || entry.Lines != "" && entry.Lines == hash
		recorded := delta.Recognise([]gitstate.Commit{commit}, glimpse.Work.Commits)[commit.ID]
		if !whole && recorded.Visit == 0 {
			continue
		}
		records, err := e.store.Records(&store.Change{State: glimpse.State})
		if err != nil {
			return nil, err
		}
		switch wrote := slices.ContainsFunc(records, func(r *store.Record) bool { return slices.Contains(delta.Paths(r.Files), path) }); {
		case !wrote:
		case whole: // it holds every visit's part, whatever key a squash has left it
			owners = append(owners, owner{State: glimpse.State})
		default:
			owners = append(owners, owner{glimpse.State, visitOf(records, edit), glimpse.Work.Commits})
		}
	}
	return owners, nil
}

// visitOf is the visit that made exactly this edit, or zero.
func visitOf(records []*store.Record, edit gitstate.FileChange) int {
	for _, record := range records {
		if slices.ContainsFunc(record.Files, func(f delta.File) bool { return string(f.Path) == edit.Path && f.Old == edit.Old && f.Blob == edit.New }) {
			return record.Number
		}
	}
	return 0
}
