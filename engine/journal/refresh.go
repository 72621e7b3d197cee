package journal

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"git-tenon/engine/text"
)

// Refreshed says what a refresh had to leave.
type Refreshed struct {
	// Unsaved are edits whose files stay as they are until they have been stored.
	Unsaved []Edit
	Refused []error
	Notices []string
}

// Refresh brings the folder up to date, and restores what is missing. It replaces
// a file only when the Change has all that was written in it. The caller holds
// the folder's lock.
func (f *Folder) Refresh() (done Refreshed, err error) {
	s, err := f.survey()
	if err != nil {
		return done, err
	}
	commit := string(f.j.c.Tip)
	if f.memo.Commit == commit && len(s.untouched) == len(f.memo.Files) && len(s.edited)+len(s.refused) == 0 {
		return done, nil
	}
	if done.Unsaved, err = f.edits(s); err != nil {
		return done, err
	}
	done.Refused = s.reasons()
	held := maps.Clone(s.refused)
	for _, edit := range done.Unsaved {
		held[edit.File] = nil
	}
	sources, err := f.j.sources()
	if err != nil {
		return done, err
	}
	if err := f.w.exclude(f.dir); err != nil {
		return done, err
	}
	if err := f.setStateAside(s, &done); err != nil {
		return done, err
	}
	complete := len(held) == 0
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if isHeld(held, name) || s.untouched[name] && f.memo.Files[name].Source == sources[name] {
			continue
		}
		replaced := false
		if err == nil {
			replaced, err = f.replace(s, name, sources[name])
		}
		complete = complete && replaced
	}
	if f.memo.Commit = ""; complete {
		f.memo.Commit = commit
	}
	return done, errors.Join(err, f.dropWithdrawn(s, sources), f.saveMemo())
}

func isHeld(held map[string]error, name string) bool {
	for ; len(held) > 0 && name != "."; name = path.Dir(name) {
		if _, ok := held[name]; ok {
			return true
		}
	}
	return false
}

// setStateAside keeps a copy of a state.json that somebody changed.
func (f *Folder) setStateAside(s *survey, done *Refreshed) error {
	edited, ok := s.edited[stateFile]
	if !ok || hash(normalize(edited)) == f.memo.Files[stateFile].Hash {
		return nil
	}
	if fresh, err := f.j.Render(stateFile); err != nil || fresh == normalize(edited) {
		return err
	}
	aside := path.Join(f.dir, "state.edited-"+hash(edited)[:8]+".json")
	done.Notices = append(done.Notices, "state.json is generated and takes no edits; the version that was there is now "+text.Path(aside))
	return f.w.write(aside, edited)
}

// replace reports whether the file is up to date afterwards.
func (f *Folder) replace(s *survey, name, source string) (bool, error) {
	body, err := f.j.Render(name)
	if err != nil {
		return false, err
	}
	was := f.memo.Files[name]
	ending := func(commit string) string {
		if name == stateFile {
			return ""
		}
		return stamp(commit)
	}
	// An editor that has the file open should not be told of a change that is none.
	if old := ending(was.Commit); s.untouched[name] && int64(len(body)+len(old)) == was.Size && hash(body, old) == was.Hash {
		was.Source = source
		f.memo.Files[name] = was
		return true, nil
	}
	if still, err := f.isAsSurveyed(s, name); !still {
		return false, err
	}
	content := body + ending(string(f.j.c.Tip))
	if err := f.w.write(path.Join(f.dir, name), content); err != nil {
		return false, err
	}
	info, err := f.w.root.Lstat(path.Join(f.dir, name))
	if err != nil {
		return false, err
	}
	f.memo.Files[name] = written{Commit: string(f.j.c.Tip), Source: source, Hash: hash(content), Size: int64(len(content)), Time: info.ModTime().UnixNano()}
	return true, nil
}

// isAsSurveyed reads a file once more, just before it is replaced or removed.
func (f *Folder) isAsSurveyed(s *survey, name string) (bool, error) {
	data, err := f.w.root.ReadFile(path.Join(f.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	if edited, ok := s.edited[name]; ok {
		return edited == string(data), nil
	}
	was, known := f.memo.Files[name]
	if hash(data) == was.Hash {
		return true, nil
	}
	if known {
		was.Time = 0 // has the next survey read it
		f.memo.Files[name] = was
	}
	return false, nil
}

// dropWithdrawn removes the files that an undo took out of the Journal.
func (f *Folder) dropWithdrawn(s *survey, sources map[string]string) error {
	for name := range f.memo.Files {
		if _, stays := sources[name]; stays {
			continue
		}
		if s.untouched[name] {
			if _, err := f.remove(s, name); err != nil {
				return err
			}
		}
		delete(f.memo.Files, name)
	}
	return nil
}

func (f *Folder) remove(s *survey, name string) (bool, error) {
	if still, err := f.isAsSurveyed(s, name); !still {
		return false, err
	}
	return true, f.w.root.RemoveAll(path.Join(f.dir, name))
}

// Remove takes the folder away, but for the files that the Change does not have,
// which it lists. The caller holds the folder's lock.
func (f *Folder) Remove() (left []string, err error) {
	s, err := f.survey()
	if err != nil {
		return nil, err
	}
	left = slices.Concat(s.others, slices.Collect(maps.Keys(s.edited)), slices.Collect(maps.Keys(s.refused)))
	for name := range s.untouched {
		if removed, err := f.remove(s, name); err != nil {
			return nil, err
		} else if !removed {
			left = append(left, name)
		}
		for dir := path.Dir(path.Join(f.dir, name)); dir != "." && f.w.root.Remove(dir) == nil; {
			dir = path.Dir(dir) // until one is not empty
		}
	}
	if slices.Sort(left); len(left) > 0 {
		return left, nil
	}
	return nil, os.RemoveAll(f.w.memoPath(f.j.c.Journal.Folder))
}
