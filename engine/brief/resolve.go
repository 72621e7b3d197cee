package brief

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// FileName is what a Brief is called in each of its [Places].
const FileName = "WORKFLOW.md"

// CodeNotFound is the code of the fault for a project without a Brief.
const CodeNotFound = "no-brief"

// Source is the kind of place that a Brief came from.
type Source string

// The sources, in the order in which they are tried.
const (
	Override Source = "override"
	Project  Source = "project"
	Global   Source = "global"
)

// Places are the folders that may hold a Brief. An empty one is skipped.
type Places struct{ Override, Project, Global string }

// Resolve reads the first Brief that exists. A broken one is an error, not a
// reason to try the next. Nothing is cached, so an edit shows in the next call.
func (p Places) Resolve() (*Brief, error) {
	for _, place := range []struct {
		source      Source
		dir, reason string
	}{
		{Override, p.Override, "this clone has a stored override, which comes before the project's and the global file"},
		{Project, p.Project, "the project has a WORKFLOW.md, and no override is stored"},
		{Global, p.Global, "no override is stored, and the project has no WORKFLOW.md"},
	} {
		path := filepath.Join(place.dir, FileName)
		if _, err := os.Lstat(path); place.dir == "" || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		load := Load
		if place.source == Project {
			load = loadInside
		}
		b, err := load(path)
		if err != nil {
			return nil, err
		}
		b.Source, b.Reason = place.source, place.reason
		return b, nil
	}
	return nil, fault.New(CodeNotFound, "there is no Brief: no stored override, and no project or global WORKFLOW.md").
		WithHint("write WORKFLOW.md at the top of the repository")
}

// loadInside keeps a committed symbolic link from making a prompt of a private file.
func loadInside(path string) (*Brief, error) {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // it was only read
	data, err := yamlfile.ReadFS(root.FS(), FileName, path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Add stores a copy of a file as the override. An invalid file changes nothing.
func (p Places) Add(file string) (*Brief, error) {
	data, err := yamlfile.ReadFile(file)
	if err != nil {
		return nil, err
	}
	b, err := Parse(file, data)
	if err != nil {
		return nil, err
	}
	return b, p.store(data)
}

// store renames a whole file into place, as a runner may be reading it.
func (p Places) store(data []byte) error {
	if err := os.MkdirAll(p.Override, 0o777); err != nil {
		return err
	}
	return disk.Replace(filepath.Join(p.Override, FileName), data, 0o600)
}

// Remove deletes the override, and reports whether there was one.
func (p Places) Remove() (bool, error) {
	if p.Override == "" {
		return false, nil
	}
	err := os.Remove(filepath.Join(p.Override, FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
