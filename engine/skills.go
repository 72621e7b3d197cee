package engine

import (
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/gitstate"
)

func (s *subject) SkillsToRun() []string {
	var ids []string
	for _, skill := range append(s.CurrentStep().Skills, s.CurrentStep().Executors...) {
		ids = append(ids, skill.ID)
	}
	return ids
}

// creditSkills names the skill that wrote each of the open visit's files, where that is known.
func (s *subject) creditSkills([]delta.File) error { return nil }

// commitSkills names the skills whose work each commit holds.
func (s *subject) commitSkills([]delta.Commit) (map[gitstate.ID][]string, error) { return nil, nil }

// reviewerBlockers says which required reviewers have not cleared the content.
func (s *subject) reviewerBlockers() ([]Blocker, error) {
	if len(s.CurrentStep().Reviewers) == 0 {
		return nil, nil
	}
	return []Blocker{*guard.Block("reviewer", "this git-tenon cannot record reviewers yet").WithHint("upgrade git-tenon")}, nil
}

// SkillState is a skill, executor or reviewer of the current step.
type SkillState struct{}

func (s *subject) skillStates() []SkillState { return nil }
