package chain

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// Library is where Chains and skills are looked up. Any of its parts may be nil.
type Library struct {
	// Project is the repository's root: a working tree or a git tree.
	Project fs.FS
	// Home is the user's home folder.
	Home fs.FS
	// Shipped holds <id>/SKILL.md for the skills of last resort.
	Shipped fs.FS

	// unsaved stands in for one Chain's file.
	unsaved *source
}

// source is a Chain's file.
type source struct {
	name, file string
	data       []byte
}

const homePrefix = "~/"

// Personal reports whether a file, as shown, is in the user's home folder.
func Personal(file string) bool { return strings.HasPrefix(file, homePrefix) }

// folder is one place to look.
type folder struct {
	fsys   fs.FS
	dir    string
	prefix string // tells a person whose folder it is
}

// folders gives the project's dirs, then the user's.
func (l Library) folders(dirs ...string) []folder {
	var all []folder
	for _, root := range []folder{{fsys: l.Project}, {fsys: l.Home, prefix: homePrefix}} {
		for _, dir := range dirs {
			if root.fsys != nil {
				all = append(all, folder{root.fsys, dir, root.prefix})
			}
		}
	}
	return all
}

func (l Library) chainFolders() []folder { return l.folders(".warden/workflows", ".agents/workflows") }

// read returns the file's name as shown, which is "" when there is no such file.
func (f folder) read(name string) (shown string, data []byte, err error) {
	name = path.Join(f.dir, name)
	data, err = yamlfile.ReadFS(f.fsys, name, f.prefix+name)
	if absent(err) {
		return "", nil, nil
	}
	return f.prefix + name, data, err
}

// absent covers a file in a folder's place, and a name that this system cannot hold.
func absent(err error) bool {
	return disk.Absent(err) || errors.Is(err, fs.ErrInvalid)
}

// names lists, sorted and once each, the valid names that nameOf makes of the folders' entries.
func names(folders []folder, nameOf func(entry string) string) ([]string, error) {
	var all []string
	for _, f := range folders {
		entries, err := fs.ReadDir(f.fsys, f.dir)
		if err != nil && !absent(err) {
			return nil, err
		}
		for _, entry := range entries {
			if name := nameOf(entry.Name()); !strings.HasPrefix(name, ".") && name != "" {
				all = append(all, name)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// validName keeps a name one path element, and one plain word in a command or prompt.
func validName(name string) bool {
	const longest = 128
	return name != "" && len(name) <= longest && name[0] != '.' && name[0] != '-' && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.:", r)
	})
}

// Names lists the Chains, valid or not.
func (l Library) Names() ([]string, error) {
	return names(l.chainFolders(), func(file string) string {
		if ext := path.Ext(file); ext == ".yaml" || ext == ".yml" {
			return strings.TrimSuffix(file, ext)
		}
		return ""
	})
}

// findChain returns the first file of that name; file is "" when there is none.
func (l Library) findChain(name string) (file string, data []byte, err error) {
	if !validName(name) {
		return "", nil, nil
	} else if l.unsaved != nil && l.unsaved.name == name {
		return l.unsaved.file, l.unsaved.data, nil
	}
	for _, f := range l.chainFolders() {
		for _, ext := range []string{".yaml", ".yml"} {
			shown, content, err := f.read(name + ext)
			switch {
			case err != nil:
				return "", nil, err
			case shown != "" && file != "":
				return "", nil, fault.New("invalid-file", "both %s and %s exist; keep one of them", text.Path(file), text.Path(shown))
			case shown != "":
				file, data = shown, content
			}
		}
		if file != "" {
			break
		}
	}
	return file, data, nil
}

// Entry is one line of a listing. It has a Chain, or the error that [Library.Load] gave.
type Entry struct {
	Name  string
	Chain *Chain
	Err   error
}

// List loads every Chain, so that one broken file hides no other.
func (l Library) List() ([]Entry, error) {
	all, err := l.Names()
	entries := make([]Entry, len(all))
	for i, name := range all {
		entries[i].Name = name
		entries[i].Chain, entries[i].Err = l.Load(name)
	}
	return entries, err
}
