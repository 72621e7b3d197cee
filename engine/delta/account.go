package delta

import (
	"cmp"
	"slices"

	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Unaccounted lists where the work is not what the trails, one after the other,
// answer for. The work must be measured from commits that need no accounting.
func (w *Work) Unaccounted(trails ...*Trail) ([]File, error) {
	judged, err := w.unaccounted(trails, func(t *Trail) map[text.RawPath]link { return t.own })
	if err != nil || !slices.ContainsFunc(trails, func(t *Trail) bool { return t.approved != nil }) {
		return judged, err
	}
	approved, err := w.unaccounted(trails, func(t *Trail) map[text.RawPath]link {
		if t.approved == nil {
			return t.own
		}
		return t.approved
	})
	files := slices.Concat(judged, approved)
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path }), err
}

func (w *Work) unaccounted(trails []*Trail, linksOf func(*Trail) map[text.RawPath]link) ([]File, error) {
	links := map[text.RawPath]link{}
	for _, trail := range trails {
		for path, next := range linksOf(trail) {
			joined, err := w.join(links[path], trail.inherited[path], next)
			if err != nil {
				return nil, err
			}
			links[path] = joined
		}
	}
	entries := make(map[text.RawPath]Entry, len(links))
	for path, link := range links {
		entries[path] = link.Entry
	}
	account, err := w.comparable(entries)
	if err != nil {
		return nil, err
	}
	files, err := w.Differences(account)
	if err != nil {
		return nil, err
	}
	hidden, err := w.beneathFalseFloors(account, links)
	return append(files, hidden...), err
}

// join is what a Change did to a path, together with what those before it did if
// it went on from there. What it inherited from nobody is left out, and so shows.
func (w *Work) join(before link, inherited Entry, next link) (link, error) {
	if before.Path != "" && inherited.Path == "" && before.New == next.Base {
		next.Base, next.BaseMode, next.Lines, next.floor = before.Base, before.BaseMode, "", before.floor
	}
	if inherited.Path == "" {
		return next, nil
	}
	if before.Path != "" && before.Base != inherited.Base && before.Lines == "" {
		if err := w.hash([]*Entry{&before.Entry}); err != nil {
			return link{}, err
		}
	}
	if goesOn := before.New == inherited.New || before.Lines != "" && before.Lines == inherited.Lines; before.Path == "" || !goesOn {
		next.Base, next.BaseMode, next.Lines, next.floor = inherited.New, inherited.Mode, "", nil
	}
	return next, nil
}

// beneathFalseFloors finds the paths that agree only in how they end: the account
// starts them from a blob that no commit beneath the work ever had. Whatever led
// to that blob was shown to no guard and no approver.
func (w *Work) beneathFalseFloors(account *Snapshot, links map[text.RawPath]link) ([]File, error) {
	entries, err := w.entries()
	if err != nil {
		return nil, err
	}
	var doubtful []*Entry
	for _, now := range entries {
		if then := find(account.Entries, now.Path); then != nil && then.New == now.New && then.Base != now.Base {
			doubtful = append(doubtful, &now)
		}
	}
	if err := w.hash(doubtful); err != nil {
		return nil, err
	}
	var files []File
	beneath := map[gitstate.ID]bool{}
	for _, now := range doubtful {
		then := find(account.Entries, now.Path)
		if now.Lines != "" && now.Lines == then.Lines {
			continue
		}
		floor, err := w.thoseBeneath(links[now.Path].floor, beneath)
		if err != nil {
			return nil, err
		}
		if genuine, err := anyHolds(w.repo, floor, now.Path, then.Base); err != nil {
			return nil, err
		} else if !genuine {
			files = append(files, fileOf(*now))
		}
	}
	return files, nil
}

// thoseBeneath keeps the commits that the work's floor has in its history. known
// remembers the answers.
func (w *Work) thoseBeneath(commits []gitstate.ID, known map[gitstate.ID]bool) ([]gitstate.ID, error) {
	var kept []gitstate.ID
	for _, id := range commits {
		if _, asked := known[id]; !asked && id.Valid() {
			above, err := w.repo.Range([]gitstate.ID{id}, w.floor)
			if err != nil {
				return nil, err
			}
			known[id] = len(above.Commits) == 0
		}
		if known[id] {
			kept = append(kept, id)
		}
	}
	return kept, nil
}

// FilesOf describes plain changes as files.
func FilesOf(changes []gitstate.FileChange) []File {
	files := make([]File, len(changes))
	for i, change := range changes {
		files[i] = fileOf(entryOf(change))
	}
	return files
}

func fileOf(e Entry) File {
	return File{Path: e.Path, Status: e.Status, OldMode: e.BaseMode, Old: e.Base, Mode: e.Mode, Blob: e.New}
}

// RestsOn reports whether the work was measured from exactly these commits.
func (w *Work) RestsOn(floor []gitstate.ID) bool { return slices.Equal(w.floor, floor) }
