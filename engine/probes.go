package engine

import (
	"slices"

	"git-tenon/engine/delta"
	"git-tenon/engine/lines"
	"git-tenon/engine/risk"
	"git-tenon/engine/suite"
	"git-tenon/gitstate"
)

// Probed is what a built-in probe measured of a Change's committed work.
type Probed struct {
	Change    string             `json:"change"`
	Direction string             `json:"direction"`
	Metrics   map[string]float64 `json:"metrics"`
	// Details has the same metrics in order, each with the paths that caused it.
	Details risk.Metrics `json:"details"`
	Notices []string     `json:"notices"`
}

// Probe measures a Change with code-size or diff-risk.
func (e *Engine) Probe(name, direction string) (*Probed, error) {
	s, err := e.examineNamed(name)
	if err != nil {
		return nil, err
	}
	metrics, err := s.probe(direction)
	if err != nil {
		return nil, err
	}
	told, err := s.uncommittedNotice()
	return &Probed{Change: s.Name, Direction: direction, Metrics: metrics.Values(), Details: metrics, Notices: told}, err
}

func (s *subject) probe(direction string) (risk.Metrics, error) {
	changed, err := s.differences(s.Inherited)
	if err != nil {
		return nil, err
	}
	if direction == risk.CodeSize {
		changed = slices.DeleteFunc(changed, func(file delta.File) bool { return !risk.IsCode(string(file.Path)) })
	}
	files := make([]risk.File, len(changed))
	for i, file := range changed {
		files[i] = risk.File{Path: string(file.Path), Status: risk.Status(file.Status)}
	}
	if direction == risk.CodeSize {
		err = s.e.countLines(changed, files)
	}
	metrics, _ := risk.Measure(direction, files)
	return metrics, err
}

// countLines fills in the lines that each of the changed files added and deleted.
func (e *Engine) countLines(changed []delta.File, files []risk.File) error {
	pairs := blobPairs(changed)
	compared := make([]bool, len(pairs))
	err := delta.EachEdit(e.repo, pairs, func(i int, edit lines.Edit) {
		compared[i] = true
		for _, hunk := range edit.Hunks {
			files[i].LinesAdded += len(hunk.Added)
			files[i].LinesDeleted += hunk.Span[1] - hunk.Span[0]
		}
	})
	// A text too large to compare must not slip under a ceiling as no lines at all.
	for i, pair := range pairs {
		if compared[i] || changed[i].Mode == gitstate.ModeSubmodule || changed[i].OldMode == gitstate.ModeSubmodule {
			continue
		}
		var sides [2][]byte
		for side, blob := range pair {
			if blob != "" && err == nil {
				sides[side], err = e.repo.Blob(blob)
			}
		}
		files[i].LinesAdded, files[i].LinesDeleted = risk.CountLines(sides[0], sides[1])
	}
	return err
}

func blobPairs(files []delta.File) [][2]gitstate.ID {
	pairs := make([][2]gitstate.ID, len(files))
	for i, file := range files {
		pairs[i] = [2]gitstate.ID{file.Old, file.Blob}
	}
	return pairs
}

// testWork describes the Change, whose files these are, to the test levels.
func (s *subject) testWork(files []delta.File) suite.Work {
	return suite.Work{Content: s.Content(), Change: s.Name, Changed: delta.Paths(files), ChangedLines: func() (map[string][]int, error) {
		added := map[string][]int{}
		return added, delta.EachEdit(s.e.repo, blobPairs(files), func(i int, edit lines.Edit) {
			path, shift := string(files[i].Path), 0
			for _, hunk := range edit.Hunks {
				for n := range hunk.Added {
					added[path] = append(added[path], hunk.Span[0]+shift+n+1)
				}
				shift += len(hunk.Added) - (hunk.Span[1] - hunk.Span[0])
			}
		})
	}}
}
