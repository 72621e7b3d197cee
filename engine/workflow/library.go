package workflow

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
	"git-tenon/templates"
)

const (
	// ProjectDir holds a project's Workflows.
	ProjectDir = ".pipeline/workflows"
	// userDir holds the user's, below [disk.ConfigDir].
	userDir        = "workflows"
	tracksRegistry = ".pipeline/tracks.yaml"
)

// Library finds Workflows: the project's, then the user's, then the shipped ones.
type Library struct {
	// Project is rooted at the repository root, and User at the user's folder of
	// Workflows. Either may be nil. Both must be able to list a folder.
	Project, User fs.FS

	userPath string
}

// NewLibrary looks in a working tree, unless repoRoot is empty, and in
// $XDG_CONFIG_HOME/tenon/workflows.
func NewLibrary(repoRoot string) Library {
	var l Library
	if repoRoot != "" {
		l.Project = os.DirFS(repoRoot)
	}
	if config := disk.ConfigDir(); config != "" {
		l.userPath = filepath.Join(config, userDir)
		l.User = os.DirFS(l.userPath)
	}
	return l
}

// Entry is one name of a Library: its Workflow, or why its file is not one.
type Entry struct {
	Name     string
	Source   Source
	Workflow *Workflow
	Err      error
}

// Find parses the Workflow with this name, and no other.
func (l Library) Find(name string) (*Workflow, error) {
	files, err := l.files()
	if err != nil {
		return nil, err
	}
	if file, ok := files[name]; ok {
		return file.load(name)
	}
	return nil, fault.New("unknown-workflow", "there is no Workflow %s; %s", yamlfile.Quote(name), text.Line(text.Choices(name, slices.Sorted(maps.Keys(files))))).
		WithHint("git tenon workflow list")
}

// All parses every Workflow that is not replaced by another, in order of name.
func (l Library) All() ([]Entry, error) {
	files, err := l.files()
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(files)) {
		workflow, err := files[name].load(name)
		entries = append(entries, Entry{Name: name, Source: files[name].source, Workflow: workflow, Err: err})
	}
	return entries, nil
}

// FindTrack resolves <workflow>:<track>, a Track id that only one Workflow has,
// or the name of a Workflow with a single Track.
func (l Library) FindTrack(wanted string) (*Workflow, *Track, error) {
	name, id, qualified := strings.Cut(wanted, ":")
	if !qualified {
		var err error
		if name, id, err = l.qualify(wanted); err != nil {
			return nil, nil, err
		}
	}
	workflow, err := l.Find(name)
	if err != nil {
		return nil, nil, err
	}
	track, err := workflow.Track(id)
	if err != nil {
		return nil, nil, err
	}
	return workflow, track, nil
}

func (l Library) qualify(word string) (workflow, track string, err error) {
	entries, err := l.All()
	if err != nil {
		return "", "", err
	}
	var all, matches, broken []string
	for _, entry := range entries {
		if entry.Err != nil {
			broken = append(broken, entry.Source.Path)
			continue
		}
		for _, t := range entry.Workflow.Tracks {
			all = append(all, ref(entry.Name, t.ID))
			if t.ID == word && word != "" {
				workflow, matches = entry.Name, append(matches, ref(entry.Name, t.ID))
			}
		}
	}
	switch {
	case len(matches) == 1:
		return workflow, word, nil
	case len(matches) > 1:
		return "", "", fault.New("ambiguous-track", "several Workflows have a Track %q: %s", word, text.List(matches, 20)).
			WithHint("git tenon tracks show %s", matches[0])
	case slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == word }):
		return word, "", nil
	case len(broken) > 0:
		return "", "", fault.New("unknown-track", "no valid Workflow has a Track %s, but it may be in %s, which has errors", yamlfile.Quote(word), text.Paths(broken)).
			WithHint("git tenon workflow validate")
	}
	return "", "", fault.New("unknown-track", "there is no Track %s; %s", yamlfile.Quote(word), text.Choices(word, all)).
		WithHint("git tenon tracks list")
}

// Notice returns a line to show while the project has a Track registry, or "".
func (l Library) Notice() string {
	if l.Project == nil {
		return ""
	}
	if _, err := fs.Stat(l.Project, tracksRegistry); err != nil {
		return ""
	}
	return tracksRegistry + " is no longer read; move its routing words into the route of each Workflow's Tracks"
}

// libraryFile is where a name leads.
type libraryFile struct {
	fsys   fs.FS
	path   string
	source Source
	// twin is another file of the same folder that claims the name.
	twin string
}

// files lists folders instead of opening <name>.yaml, so that a name is never a
// path, and matches the same way whether or not the file system ignores case.
func (l Library) files() (map[string]libraryFile, error) {
	files := map[string]libraryFile{}
	for _, shelf := range []struct {
		fsys               fs.FS
		dir, origin, shown string
	}{
		{l.Project, ProjectDir, OriginProject, ProjectDir},
		{l.User, ".", OriginUser, filepath.ToSlash(l.userPath)},
		{templates.Workflows(), ".", OriginShipped, "templates/workflows"},
	} {
		if shelf.fsys == nil {
			continue
		}
		entries, err := fs.ReadDir(shelf.fsys, shelf.dir)
		if err != nil && !disk.Absent(err) {
			return nil, readError(shelf.shown, err)
		}
		for _, entry := range entries {
			name, shown := nameOf(entry.Name()), path.Join(shelf.shown, entry.Name())
			switch first, taken := files[name]; {
			case name == "":
			case !taken:
				files[name] = libraryFile{fsys: shelf.fsys, path: path.Join(shelf.dir, entry.Name()), source: Source{shelf.origin, shown}}
			case first.source.Origin == shelf.origin:
				first.twin = shown
				files[name] = first
			}
		}
	}
	return files, nil
}

// nameOf gives the Workflow that a file's name stands for, or "".
func nameOf(file string) string {
	ext := path.Ext(file)
	if strings.HasPrefix(file, ".") || !strings.EqualFold(ext, ".yaml") && !strings.EqualFold(ext, ".yml") {
		return ""
	}
	return strings.TrimSuffix(file, ext)
}

func (f libraryFile) load(name string) (*Workflow, error) {
	if f.twin != "" {
		return nil, fault.New("ambiguous-workflow", "both %s and %s define the Workflow %q", text.Path(f.source.Path), text.Path(f.twin), name).
			WithHint("remove or rename one of them")
	}
	data, err := yamlfile.ReadFS(f.fsys, f.path, f.source.Path)
	if err != nil {
		return nil, readError(f.source.Path, err)
	}
	workflow, err := parse(f.source.Path, data, name)
	if err != nil {
		return nil, err
	}
	workflow.Source = f.source
	return workflow, nil
}
