package engine

import (
	"errors"
	"path/filepath"
	"strings"

	"git-tenon/engine/workflow"
	"git-tenon/engine/yamlfile"
)

// WorkflowInfo describes a Workflow that a project can name.
type WorkflowInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Source is project, user or shipped.
	Source string `json:"source"`
	Path   string `json:"path"`
	// Tracks is empty for a flat Workflow.
	Tracks []string `json:"tracks"`
	Valid  bool     `json:"valid"`

	err error
}

func describe(entry workflow.Entry) WorkflowInfo {
	info := WorkflowInfo{Name: entry.Name, Source: entry.Source.Origin, Path: entry.Source.Path, Tracks: []string{}, Valid: entry.Err == nil, err: entry.Err}
	if info.Valid {
		info.Description = entry.Workflow.Description
		for _, track := range entry.Workflow.Tracks {
			if track.ID != "" {
				info.Tracks = append(info.Tracks, track.ID)
			}
		}
	}
	return info
}

// ListWorkflows lists a library by name, invalid Workflows included.
func ListWorkflows(library workflow.Library) ([]WorkflowInfo, error) {
	entries, err := library.All()
	infos := make([]WorkflowInfo, len(entries))
	for i, entry := range entries {
		infos[i] = describe(entry)
	}
	return infos, err
}

// Validated lists Workflows that were all found valid.
type Validated struct {
	OK        bool           `json:"ok"`
	Workflows []WorkflowInfo `json:"workflows"`
}

// ValidateWorkflows checks the Workflow with this name or in this file or, without
// either, all of them. Its error holds every problem of every file.
func ValidateWorkflows(library workflow.Library, nameOrFile string) (Validated, error) {
	if nameOrFile != "" {
		found, err := loadWorkflow(library, nameOrFile)
		if err != nil {
			return Validated{}, err
		}
		return Validated{OK: true, Workflows: []WorkflowInfo{describe(workflow.Entry{Name: found.Name, Source: found.Source, Workflow: found})}}, nil
	}
	infos, err := ListWorkflows(library)
	all := &yamlfile.Error{}
	for _, info := range infos {
		if invalid, ok := errors.AsType[*yamlfile.Error](info.err); ok {
			all.Problems = append(all.Problems, invalid.Problems...)
		} else if info.err != nil {
			all.Problems = append(all.Problems, yamlfile.Problem{File: info.Path, Line: 1, Column: 1, Message: info.err.Error()})
		}
	}
	if len(all.Problems) > 0 {
		return Validated{}, all
	}
	return Validated{OK: true, Workflows: infos}, err
}

func isWorkflowFile(word string) bool {
	extension := strings.ToLower(filepath.Ext(word))
	return extension == ".yaml" || extension == ".yml" || strings.ContainsAny(word, `/\`)
}

func loadWorkflow(library workflow.Library, nameOrFile string) (*workflow.Workflow, error) {
	if isWorkflowFile(nameOrFile) {
		return workflow.ParseFile(nameOrFile)
	}
	return library.Find(nameOrFile)
}

// TrackInfo describes a Track. A flat Workflow is its own implicit one.
type TrackInfo struct {
	Workflow   string              `json:"workflow"`
	Track      *string             `json:"track"`
	Label      string              `json:"label"`
	Implicit   bool                `json:"implicit"`
	Spec       string              `json:"spec"`
	Routable   bool                `json:"routable"`
	Route      *workflow.Route     `json:"route"`
	Automation workflow.Automation `json:"automation"`
	// Steps has the steps' ids.
	Steps []string       `json:"steps"`
	Plan  *workflow.Plan `json:"-"`
}

func describeTrack(track *workflow.Track) TrackInfo {
	plan := track.Plan
	info := TrackInfo{
		Workflow: plan.Workflow, Track: nullable(track.ID), Label: track.Label, Implicit: track.ID == "", Spec: plan.Spec,
		Routable: track.Route != nil, Automation: plan.Automation, Plan: plan,
	}
	if track.Route != nil {
		info.Route = new(*track.Route)
		info.Route.Keywords, info.Route.Exclude = orEmpty(info.Route.Keywords), orEmpty(info.Route.Exclude)
	}
	for _, step := range plan.Steps {
		info.Steps = append(info.Steps, step.ID)
	}
	return info
}

// ListTracks lists the Tracks of every valid Workflow, and names the invalid ones.
func ListTracks(library workflow.Library) (tracks []TrackInfo, invalid []string, err error) {
	entries, err := library.All()
	for _, entry := range entries {
		if entry.Err != nil {
			invalid = append(invalid, entry.Name)
			continue
		}
		for i := range entry.Workflow.Tracks {
			tracks = append(tracks, describeTrack(&entry.Workflow.Tracks[i]))
		}
	}
	return orEmpty(tracks), invalid, err
}

// ShowTrack describes the Track that [<workflow>:]<track> names.
func ShowTrack(library workflow.Library, name string) (TrackInfo, error) {
	_, track, err := library.FindTrack(name)
	if err != nil {
		return TrackInfo{}, err
	}
	return describeTrack(track), nil
}
