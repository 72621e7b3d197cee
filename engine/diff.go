package engine

import (
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// Patch is some files and their changes as a unified diff.
type Patch struct {
	Files []Output `json:"files"`
	Diff  string   `json:"diff"`
}

// Diff returns the Change's own work: all of it, or that of each visit of one step.
func (e *Engine) Diff(name, step string) (Patch, error) {
	s, err := e.examineNamed(name)
	if err != nil {
		return Patch{}, err
	}
	if step == "" {
		files, err := s.wholeWork()
		if err != nil {
			return Patch{}, err
		}
		return e.patch(files, outputs(files, delta.Label{}))
	}
	if s.Plan.Step(step) == nil {
		return Patch{}, unknownStep(s.Change, step)
	}
	records, err := s.records()
	if err != nil {
		return Patch{}, err
	}
	var files []delta.File
	listed := []Output{}
	for _, record := range records {
		if record.Step == step {
			files, listed = append(files, record.Files...), append(listed, outputsOf(record)...)
		}
	}
	return e.patch(files, listed)
}

// wholeWork lists what all visits together did.
func (s *subject) wholeWork() ([]delta.File, error) {
	if s.IsActive() {
		return s.differences(s.Inherited)
	}
	final, err := s.e.store.Snapshot(s.Final)
	if err != nil {
		return nil, err
	}
	inherited, err := s.e.store.Snapshot(s.Inherited)
	if err != nil {
		return nil, err
	}
	return delta.FromSnapshot(s.e.repo, final, "").Differences(inherited)
}

func (e *Engine) patch(files []delta.File, listed []Output) (Patch, error) {
	var diff strings.Builder
	err := delta.WritePatch(&diff, e.repo, files)
	return Patch{Files: listed, Diff: diff.String()}, err
}

func unknownStep(c *store.Change, step string) error {
	return fault.New("unknown-step", "Change %s has no step %q", c.Name, step).WithHint("%s", text.Choices(step, stepIDs(c.Plan)))
}
