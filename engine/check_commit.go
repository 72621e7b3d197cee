package engine

import (
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
)

// CheckCommit judges the commit that git is about to make on the current branch,
// with one verdict for each Change there.
func (e *Engine) CheckCommit() ([]Verdict, error) {
	if e.repo.Branch == "" {
		return nil, nil
	}
	e.repo.Committing = true
	defer func() { e.repo.Committing = false }()
	changes, err := e.store.ActiveOn(e.repo.Branch)
	if err != nil {
		return nil, err
	}
	// Halfway through a series, a commit says nothing of how the series ends.
	// The push will judge that.
	if operation, err := e.repo.Operation(); err != nil || operation.Name != "" && operation.Name != "merge" {
		return nil, err
	}
	source := delta.Source{Staged: true}
	if source.Tip, err = e.repo.Resolve("HEAD"); err != nil {
		return nil, err
	}
	if source.MergeHeads, err = e.repo.MergeHeads(); err != nil {
		return nil, err
	}

	if len(changes) == 0 {
		return e.judgeUncoveredCommit(source)
	}
	var verdicts []Verdict
	for _, c := range changes {
		s, err := e.examineAt(c, source)
		if err != nil {
			return nil, err
		}
		verdict, err := s.judgeGuards(guard.Commit)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}
