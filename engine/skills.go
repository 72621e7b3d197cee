package engine

import (
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/finding"
	"git-tenon/engine/provenance"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// SkillState is a skill, executor or reviewer of the current step.
type SkillState struct {
	ID string `json:"id"`
	// Kind is skill, executor or reviewer.
	Kind string `json:"kind"`
	// State is waiting, ready, running or done; for a reviewer it is waiting,
	// ready, stale, blocking or done.
	State     string   `json:"state"`
	DependsOn []string `json:"depends_on"`
	// Optional marks a reviewer that never blocks.
	Optional bool `json:"optional,omitempty"`
	// Findings are a reviewer's latest. Status leaves them out.
	Findings []finding.Finding `json:"findings,omitempty"`
}

// The values of [SkillState.State].
const (
	skillWaiting  = "waiting"
	skillReady    = "ready"
	skillRunning  = "running"
	skillDone     = "done"
	skillStale    = "stale"
	skillBlocking = "blocking"
)

// SkillList reports on the skills and agents of a Change's current step.
type SkillList struct {
	Change string       `json:"change"`
	Step   string       `json:"step"`
	Skills []SkillState `json:"skills"`
	Next   []string     `json:"next"`
}

// Skills lists the current step's skills, executors and reviewers.
func (e *Engine) Skills(name string) (*SkillList, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return nil, err
	}
	return s.skillList()
}

func (s *subject) skillList() (_ *SkillList, err error) {
	list := &SkillList{Change: s.Name, Step: s.Step, Skills: orEmpty(s.skillStates())}
	for i, skill := range list.Skills {
		if skill.Kind == "reviewer" {
			if list.Skills[i].Findings, err = s.e.store.Findings(s.Visit.Skills.Reports[skill.ID].Findings); err != nil {
				return nil, err
			}
		} else if skill.State == skillRunning {
			list.Next = append(list.Next, s.Command("skill done", skill.ID))
		}
	}
	if list.Next == nil {
		list.Next = []string{s.Command("status")}
		if i := slices.IndexFunc(list.Skills, func(skill SkillState) bool { return skill.Kind != "reviewer" && skill.State == skillReady }); i >= 0 {
			list.Next = []string{s.Command("skill start", list.Skills[i].ID)}
		}
	}
	return list, nil
}

func (s *subject) skillStates() []SkillState {
	var states []SkillState
	step := s.CurrentStep()
	for i, skill := range change.Workers(step) {
		state := SkillState{ID: skill.ID, Kind: "skill", State: s.skillState(skill), DependsOn: orEmpty(skill.DependsOn)}
		if i >= len(step.Skills) {
			state.Kind = "executor"
		}
		states = append(states, state)
	}
	for _, reviewer := range step.Reviewers {
		states = append(states, SkillState{
			ID: reviewer.Agent, Kind: "reviewer", State: s.reviewerState(reviewer), DependsOn: orEmpty(reviewer.DependsOn), Optional: !reviewer.Required,
		})
	}
	return states
}

func (s *subject) skillState(skill workflow.Skill) string {
	switch run := s.Visit.Skills.Runs[skill.ID]; {
	case run.Running:
		return skillRunning
	case run.Ran:
		return skillDone
	case len(s.Visit.Skills.Awaited(skill)) > 0:
		return skillWaiting
	}
	return skillReady
}

func (s *subject) SkillsToRun() []string {
	var ready, waiting []string
	for _, skill := range change.Workers(s.CurrentStep()) {
		switch {
		case s.Visit.Skills.Runs[skill.ID].Ran:
		case s.skillState(skill) == skillWaiting:
			waiting = append(waiting, skill.ID)
		default:
			ready = append(ready, skill.ID)
		}
	}
	return append(ready, waiting...)
}

// skillMove is something that happens to a skill or an executor.
type skillMove int

const (
	skillStarts skillMove = iota
	skillLoads
	skillEnds
)

// StartSkill records that a skill or an executor of the current step begins.
func (e *Engine) StartSkill(name, id string) (*SkillList, error) {
	return e.moveNamedSkill(name, id, skillStarts)
}

// FinishSkill records that it is done.
func (e *Engine) FinishSkill(name, id string) (*SkillList, error) {
	return e.moveNamedSkill(name, id, skillEnds)
}

func (e *Engine) moveNamedSkill(name, id string, move skillMove) (*SkillList, error) {
	s, err := e.examineActive(name)
	if err != nil {
		return nil, err
	}
	if s.Change, err = s.moveSkill(id, move); err != nil {
		return nil, err
	}
	return s.skillList()
}

// moveSkill takes a look at the work and records the move. Saying again what
// the state already says writes nothing.
func (s *subject) moveSkill(id string, move skillMove) (*store.Change, error) {
	var look provenance.Look
	return s.e.decide(s, func(s *subject) (err error) {
		if move == skillEnds {
			_, err = s.Worker(s.Plan, id)
		} else {
			err = s.MayStart(s.Plan, id)
		}
		if err == nil && !s.alreadyMoved(id, move) {
			look, err = s.look()
		}
		return err
	}, func(tx *store.Tx, s *subject) (err error) {
		if s.alreadyMoved(id, move) {
			return nil
		}
		after := s.Clone().Visit.Skills
		if move == skillEnds {
			after.End(id)
		} else {
			after.Start(s.CurrentStep(), id, move == skillLoads)
		}
		event := change.SkillEvent{Visit: s.Visit.ID, Skill: id}
		if event.Ledger, err = s.enterLook(tx, look, after.Running()); err != nil {
			return err
		}
		if move == skillEnds {
			return tx.Append(s.Change, &change.SkillDone{SkillEvent: event})
		}
		return tx.Append(s.Change, &change.SkillStart{SkillEvent: event, Loaded: move == skillLoads})
	})
}

func (s *subject) alreadyMoved(id string, move skillMove) bool {
	switch run := s.Visit.Skills.Runs[id]; move {
	case skillEnds:
		return run.Ran && !run.Running
	case skillLoads:
		return run.Ran && run.Running
	default:
		return run.Running
	}
}
