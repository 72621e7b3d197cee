package journal

import (
	"io/fs"
	"os"
	"path"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Folder is the working copy of a Journal in one working tree.
type Folder struct {
	w   *Worktree
	j   *Journal
	dir string

	memo memo
	// memoTime is when the memo was saved, by the file system's clock.
	memoTime time.Time
}

// Folder returns the folder of an opened Journal, whether or not it is on disk.
func (w *Worktree) Folder(j *Journal) *Folder {
	f := &Folder{w: w, j: j, dir: Dir(j.c.State)}
	f.memo, f.memoTime = w.readMemo(j.c.Journal.Folder)
	return f
}

// IsKnown reports whether this working tree has been given the folder.
func (f *Folder) IsKnown() bool { return f.memo.Change == f.j.c.ID }

// FreeName is [FolderName], made different if an earlier Change left its folder there.
func (w *Worktree) FreeName(c *change.State) (string, error) {
	name := FolderName(c)
	there, err := w.lstat(path.Join(ActiveDir, name))
	if m, _ := w.readMemo(name); there != nil && m.Change != "" && m.Change != c.ID {
		return name + "-" + c.ID, err
	}
	return name, err
}

// survey is what is on disk.
type survey struct {
	// untouched has the files that are as we left them, and edited the content of the others.
	untouched map[string]bool
	edited    map[string]string
	// refused has the paths that can be neither read nor written, each with the reason.
	refused map[string]error
	// others are not Markdown, and so no part of the Journal.
	others []string
}

// maxFile is the size of the largest file that is read, generated parts included.
const maxFile = 64 << 20

func (f *Folder) survey() (*survey, error) {
	s := &survey{untouched: make(map[string]bool, len(f.memo.Files)), edited: map[string]string{}, refused: map[string]error{}}
	info, err := f.w.lstat(f.dir)
	switch {
	case err != nil:
		return nil, err
	case info == nil:
		clear(f.memo.Files)
		f.memo.Commit = ""
		return s, nil
	case !info.IsDir():
		return nil, notPlain(f.dir)
	case f.memo.Change != "" && !f.IsKnown():
		return nil, fault.New("journal-file", "%s is the folder of an earlier Change of that name", f.dir).
			WithHint("put it away: git tenon journal archive %[1]s; or, if that Change is still active, git tenon journal save %[1]s and then delete the folder", text.Shell(f.memo.Change))
	}
	root, err := f.w.root.OpenRoot(f.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // it was only read
	return s, fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".":
			return err
		case isHidden(entry.Name()): // editors' locks and swap files
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case !entry.Type().IsRegular():
			s.refused[name] = notPlain(path.Join(f.dir, name))
		case name != stateFile && !isMarkdown(name):
			s.others = append(s.others, name)
		default:
			if err := f.inspect(s, root, name, entry); err != nil {
				s.refused[name] = err
			}
		}
		return nil
	})
}

func (f *Folder) inspect(s *survey, root *os.Root, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	// A file as new as the memo may have changed again within the clock's tick.
	was, known := f.memo.Files[name]
	if known && was.Size == info.Size() && was.Time == info.ModTime().UnixNano() && info.ModTime().Before(f.memoTime) {
		s.untouched[name] = true
		return nil
	}
	if !isSafe(name) {
		return f.unfit(name, "its name would not work on every system", "rename it")
	} else if info.Size() > maxFile {
		return f.tooLarge(name)
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return err
	}
	if !known || hash(data) != was.Hash {
		s.edited[name] = string(data)
		return nil
	}
	was.Size, was.Time = info.Size(), info.ModTime().UnixNano()
	f.memo.Files[name], s.untouched[name] = was, true
	return nil
}

func (f *Folder) unfit(name, why, remedy string) error {
	return fault.New("journal-file", "%s cannot be stored: %s", text.Path(path.Join(f.dir, name)), why).
		WithHint("%s, then run git tenon journal save", remedy)
}

func (f *Folder) tooLarge(name string) error {
	return f.unfit(name, "it has more than 1 MiB of hand-written text", "split it")
}
