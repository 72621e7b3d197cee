package engine

import (
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Drawing is the graph of one Track.
type Drawing struct {
	Workflow string  `json:"workflow"`
	Track    *string `json:"track"`
	Format   string  `json:"format"`
	Graph    string  `json:"graph"`
}

// DrawWorkflow draws a Workflow, given as a name, <workflow>:<track> or a file.
// Only text can hold several Tracks at once.
func DrawWorkflow(library workflow.Library, name, trackID, format string) ([]Drawing, error) {
	if before, after, both := strings.Cut(name, ":"); both && !isWorkflowFile(name) {
		name, trackID = before, after
	}
	found, err := loadWorkflow(library, name)
	if err != nil {
		return nil, err
	}
	tracks := found.Tracks
	if trackID != "" || format != "text" {
		track, err := found.Track(trackID)
		if err != nil {
			return nil, err
		}
		tracks = []workflow.Track{*track}
	}
	drawings := make([]Drawing, len(tracks))
	for i, track := range tracks {
		if drawings[i], err = draw(track.Plan, format, workflow.SVGOptions{}); err != nil {
			return nil, err
		}
	}
	return drawings, nil
}

// DrawChange draws a Change's Plan, with the step that it is in and the path that it took.
func (e *Engine) DrawChange(name, format string) ([]Drawing, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	records, err := e.store.Records(c)
	if err != nil {
		return nil, err
	}
	progress := workflow.SVGOptions{Current: c.Step}
	for _, record := range records {
		progress.Path = append(progress.Path, record.Step)
	}
	progress.Path = append(progress.Path, c.Step)
	drawing, err := draw(c.Plan, format, progress)
	return []Drawing{drawing}, err
}

func draw(plan *workflow.Plan, format string, progress workflow.SVGOptions) (Drawing, error) {
	drawing := Drawing{Workflow: plan.Workflow, Track: nullable(plan.Track), Format: format}
	switch format {
	case "text":
		drawing.Graph = plan.Text(progress.Current)
	case "mermaid":
		drawing.Graph = plan.Mermaid()
	case "svg":
		drawing.Graph = plan.SVG(progress)
	default:
		return drawing, fault.New("usage", "there is no format %q", format).WithHint("%s", text.Choices(format, []string{"text", "mermaid", "svg"}))
	}
	return drawing, nil
}
