// Package workflow owns Workflows: finding their files, compiling each Track to a
// validated Plan, drawing it, and routing a request to a Track. It never touches
// git and starts nothing. It imports templates and engine's disk, fault, guard,
// pattern, text and yamlfile.
package workflow

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// Workflow is a valid Workflow file. It has at least one Track.
type Workflow struct {
	Name, Description string
	Tracks            []Track
	Source            Source
}

// Track is one branch of a Workflow, or the whole of a flat one.
type Track struct {
	// ID is empty in a flat Workflow.
	ID, Label string
	// Route is nil for a Track that can only be named.
	Route *Route
	Plan  *Plan
}

// Source says where a Workflow was found.
type Source struct {
	// Origin is empty for a file that did not come from a [Library].
	Origin string `json:"origin"`
	// Path is relative to the repository root for a project's file.
	Path string `json:"path"`
}

// The values of [Source.Origin], in the order of lookup.
const (
	OriginProject = "project"
	OriginUser    = "user"
	OriginShipped = "shipped"
)

// ParseFile compiles a Workflow. The error wraps a [yamlfile.Error] with every problem.
// A file in a folder that Workflows are looked up in must also bear its Workflow's name.
func ParseFile(path string) (*Workflow, error) {
	data, err := yamlfile.ReadFile(path)
	if err != nil {
		return nil, readError(path, err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, readError(path, err)
	}
	name := ""
	if dir := filepath.ToSlash(filepath.Dir(absolute)); strings.HasSuffix(dir, "/"+ProjectDir) || strings.HasSuffix(dir, "/tenon/"+userDir) {
		name = nameOf(filepath.Base(path))
	}
	return parse(path, data, name)
}

func readError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.New("unreadable-file", "cannot read %s: %w", text.Path(path), pathErr.Err).
			WithHint("check the path, or name a Workflow; git tenon workflow list shows them")
	}
	return err
}

// IsFlat reports whether the Workflow is its own single Track.
func (w *Workflow) IsFlat() bool { return w.Tracks[0].ID == "" }

// Track returns the Track with this id. An empty id stands for the only Track.
func (w *Workflow) Track(id string) (*Track, error) {
	var ids []string
	for i := range w.Tracks {
		if w.Tracks[i].ID == id || id == "" && len(w.Tracks) == 1 {
			return &w.Tracks[i], nil
		}
		ids = append(ids, w.Tracks[i].ID)
	}
	switch {
	case w.IsFlat():
		return nil, fault.New("unknown-track", "the Workflow %q is flat and has no Track %s", w.Name, yamlfile.Quote(id)).
			WithHint("leave out --track")
	case id == "":
		return nil, fault.New("track-required", "the Workflow %q has several Tracks; %s", w.Name, text.Choices("", ids)).
			WithHint("add --track %s, or another of them", ids[0])
	default:
		return nil, fault.New("unknown-track", "the Workflow %q has no Track %s; %s", w.Name, yamlfile.Quote(id), text.Choices(id, ids)).
			WithHint("git tenon tracks list")
	}
}

// ref spells a Track as `tracks show` takes it.
func ref(workflow, track string) string {
	if track == "" {
		return workflow
	}
	return workflow + ":" + track
}
