package engine

import (
	"git-tenon/engine/delta"
)

// judgeUncoveredCommit judges a commit on a branch that has no Change.
func (e *Engine) judgeUncoveredCommit(delta.Source) ([]Verdict, error) { return nil, nil }

// judgeUncoveredPush judges a pushed ref, given the Changes that it carries.
func (e *Engine) judgeUncoveredPush(_ string, _ PushedRef, _ []*subject) ([]Verdict, error) {
	return nil, nil
}
