// Package openspec owns a Change's folder of OpenSpec documents in a working
// tree: where it lies, how it starts and how it moves. It never touches git, and
// may import fault and text.
package openspec

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Where OpenSpec keeps things, from the top of a working tree.
const (
	ChangesDir = "openspec/changes"
	ArchiveDir = ChangesDir + "/archive"
	TasksFile  = "tasks.md"
)

// Folder is where an active Change keeps its documents.
func Folder(name string) string { return ChangesDir + "/" + name }

// Archives lists where a finished Change's documents may go, the usual place
// first. The other is for a second Change of that name on that day.
func Archives(name, id string, finished time.Time) []string {
	usual := ArchiveDir + "/" + finished.UTC().Format(time.DateOnly) + "-" + name
	return []string{usual, usual + "-" + id}
}

// CheckName refuses a valid name of a Change that cannot be its folder's.
func CheckName(name string) error {
	var why string
	switch {
	case strings.EqualFold(name, path.Base(ArchiveDir)):
		why = "OpenSpec keeps finished Changes there"
	case strings.ContainsAny(name, `<>"|`):
		why = `Windows cannot check out a folder with one of < > " |`
	default:
		return nil
	}
	return fault.New("invalid-name", "a Change on this Track cannot have the folder %s: %s", Folder(name), why).
		WithHint("choose another name, such as add-csv-export")
}

// Skeleton is the first tasks.md. It has no heading for a step: with one,
// tasks-through-step would pass over the boxes under OpenSpec's usual headings.
const Skeleton = "# Tasks\n\n<!-- One check box a task. A task for after the build goes under a heading with its step's name. -->\n"

// Tree is the top of a working tree. Its methods take paths with slashes and go
// through no symbolic link, as git would not see what they wrote there.
type Tree string

func (t Tree) at(name string) string { return filepath.Join(string(t), filepath.FromSlash(name)) }

// Has reports whether there is a folder at dir.
func (t Tree) Has(dir string) (bool, error) {
	walked := ""
	for part := range strings.SplitSeq(dir, "/") {
		walked = path.Join(walked, part)
		switch info, err := os.Lstat(t.at(walked)); {
		case errors.Is(err, fs.ErrNotExist):
			return false, nil
		case err != nil:
			return false, err
		case !info.IsDir():
			return false, fault.New("not-a-folder", "%s is a file or a symbolic link, so %s was left alone", text.Path(walked), text.Path(dir)).
				WithHint("make it a real folder")
		}
	}
	return true, nil
}

func (t Tree) makeDir(dir string) error {
	if _, err := t.Has(dir); err != nil {
		return err
	}
	return os.MkdirAll(t.at(dir), 0o777)
}

// Create writes a new file, and reports false if something is already there.
func (t Tree) Create(name string, data []byte) (bool, error) {
	if err := t.makeDir(path.Dir(name)); err != nil {
		return false, err
	}
	file, err := os.OpenFile(t.at(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.Write(data)
	return true, errors.Join(err, file.Close())
}

// Move renames a folder to the first of the places that is free, and returns
// that. It returns "" if there is no such folder.
func (t Tree) Move(from string, places ...string) (string, error) {
	if there, err := t.Has(from); !there {
		return "", err
	}
	for _, to := range places {
		if taken, err := t.Has(to); err != nil {
			return "", err
		} else if taken {
			continue
		}
		if err := t.makeDir(path.Dir(to)); err != nil {
			return "", err
		}
		return to, os.Rename(t.at(from), t.at(to))
	}
	return "", fault.New("folder-taken", "%s stays where it is, because %s already exists", text.Path(from), text.Path(places[0])).
		WithHint("join the two folders by hand")
}
