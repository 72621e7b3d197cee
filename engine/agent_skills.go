package engine

import (
	"slices"
	"strings"

	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// Call is an agent host's use of a skill or, with Agent set, of an agent.
type Call struct {
	Name  string
	Agent bool
}

// called finds the Plan's id for a call. For a name that the Plan does not have
// it returns no Change.
func (e *Engine) called(call Call) (*store.Change, string, error) {
	c, err := e.activeHere()
	if c == nil {
		return nil, "", err
	}
	// A host may put the plugin before a name that the Workflow gives bare, or the other way round.
	bare := func(id string) string { return id[strings.LastIndex(id, ":")+1:] }
	exact := func(skill workflow.Skill) bool { return skill.ID == call.Name }
	loose := func(skill workflow.Skill) bool { return skill.ID == bare(call.Name) || bare(skill.ID) == call.Name }
	for _, matches := range []func(workflow.Skill) bool{exact, loose} {
		for _, step := range append([]workflow.Step{*c.CurrentStep()}, c.Plan.Steps...) {
			skills := step.Skills
			if call.Agent {
				skills = step.Executors
			}
			if i := slices.IndexFunc(skills, matches); i >= 0 {
				return c, skills[i].ID, nil
			}
			if call.Agent && step.ID == c.Step && slices.ContainsFunc(step.Reviewers, func(r workflow.Reviewer) bool { return matches(workflow.Skill{ID: r.Agent}) }) {
				return nil, "", nil // it may execute in another step, and reviews in this one
			}
		}
	}
	return nil, "", nil
}

// CheckCall refuses a skill or an executor of the Plan whose turn it is not.
func (e *Engine) CheckCall(call Call) error {
	c, id, err := e.called(call)
	if c == nil {
		return err
	}
	return c.MayStart(c.Plan, id)
}

// BeginCall records that the host has loaded a skill or started an executor.
func (e *Engine) BeginCall(call Call) error {
	c, id, err := e.called(call)
	if c == nil {
		return err
	}
	if call.Agent {
		return e.moveSkills(c, skillStarts, id)
	}
	return e.moveSkills(c, skillLoads, id)
}

// EndCall records that an executor which was running has stopped.
func (e *Engine) EndCall(call Call) error {
	c, id, err := e.called(call)
	if c == nil || !c.Visit.Skills.Runs[id].Running {
		return err
	}
	return e.moveSkills(c, skillEnds, id)
}

// EndLoadedSkills records that the session which held the loaded skills is over.
func (e *Engine) EndLoadedSkills() error {
	c, err := e.activeHere()
	if c == nil {
		return err
	}
	skills := c.Visit.Skills
	return e.moveSkills(c, skillEnds, slices.DeleteFunc(skills.Running(), func(id string) bool { return !skills.Runs[id].Loaded })...)
}

func (e *Engine) moveSkills(c *store.Change, move skillMove, ids ...string) error {
	for _, id := range ids {
		s, err := e.examine(c)
		if err != nil {
			return err
		}
		if c, err = s.moveSkill(id, move); err != nil {
			return err
		}
	}
	return nil
}
