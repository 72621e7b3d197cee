package workflow

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// Locate says where the Workflow with this name is, valid or not. Its Origin is
// empty if there is none.
func (l Library) Locate(name string) (Source, error) {
	if !isName(name) {
		return Source{}, fault.New("invalid-name", "%s cannot name a Workflow", yamlfile.Quote(name)).
			WithHint("use letters, digits, - _ and . and start with a letter or digit")
	}
	files, err := l.files()
	return files[name].source, err
}

// ShippedText returns the file of a shipped Workflow.
func ShippedText(name string) ([]byte, error) {
	files, err := Library{}.files()
	if err != nil {
		return nil, err
	}
	if file, ok := files[name]; ok {
		return fs.ReadFile(file.fsys, file.path)
	}
	return nil, fs.ErrNotExist
}

// ProjectPath is where a project keeps a new Workflow.
func ProjectPath(name string) string { return path.Join(ProjectDir, name+".yaml") }

// ParseNamed is [Parse] for a file that must define the Workflow with this name.
func ParseNamed(file string, data []byte, name string) (*Workflow, error) {
	return parse(file, data, name)
}

// EmptyOnlyKeys lists the keys that are read while empty, and never written back.
func EmptyOnlyKeys() []string {
	var step stepYAML
	return slices.Sorted(maps.Keys(step.emptyOnly()))
}

// Actions lists what an edge can do.
func Actions() []string { return actions() }
