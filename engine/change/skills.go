package change

import (
	"cmp"
	"maps"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// Skills is what skills and agents did in a visit.
type Skills struct {
	// Runs has the skills and executors that have started.
	Runs map[string]SkillRun `json:"runs,omitempty" merge:"either"`
	// Ledger names the blob that says which of them wrote what.
	Ledger string `json:"ledger,omitempty" merge:"either"`
	// Reports has each reviewer's latest.
	Reports map[string]FiledReport `json:"reports,omitempty"`
}

// SkillRun is where a skill or an executor stands.
type SkillRun struct {
	Running bool `json:"running,omitempty"`
	// Loaded says that an agent host started it, and will not say when it is done.
	Loaded bool `json:"loaded,omitempty"`
	// Ran says that it has been done, or loaded, in this visit.
	Ran bool `json:"ran,omitempty"`
}

// Running lists the skills and executors that are at work, sorted.
func (s Skills) Running() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Runs)), func(id string) bool { return !s.Runs[id].Running })
}

// Awaited lists those that have to run before skill and have not.
func (s Skills) Awaited(skill workflow.Skill) []string {
	return slices.DeleteFunc(slices.Clone(skill.DependsOn), func(id string) bool { return s.Runs[id].Ran })
}

func skillPayloads() []Payload { return []Payload{&SkillStart{}, &SkillDone{}, &Report{}} }

// Workers lists a step's skills, then its executors.
func Workers(step *workflow.Step) []workflow.Skill { return slices.Concat(step.Skills, step.Executors) }

func worker(step *workflow.Step, id string) (workflow.Skill, bool) {
	workers := Workers(step)
	if i := slices.IndexFunc(workers, func(skill workflow.Skill) bool { return skill.ID == id }); i >= 0 {
		return workers[i], true
	}
	return workflow.Skill{}, false
}

// CodeSkillOrder is the code of a skill, executor or reviewer that is out of turn.
const CodeSkillOrder = "skill-out-of-order"

// Worker returns a skill or an executor of the current step.
func (s *State) Worker(plan *workflow.Plan, id string) (workflow.Skill, error) {
	if skill, ok := worker(plan.Step(s.Step), id); ok {
		return skill, nil
	}
	for _, step := range plan.Steps {
		if _, ok := worker(&step, id); ok {
			return workflow.Skill{}, fault.New(CodeSkillOrder, "%s belongs to step %s, and %s is in step %s", id, step.ID, s.Name, s.Step).
				WithHint("see what this step needs: git tenon status %s", text.Shell(s.Name)).WithExit(fault.Blocked)
		}
	}
	var ids []string
	for _, skill := range Workers(plan.Step(s.Step)) {
		ids = append(ids, skill.ID)
	}
	hint := "it has none; see what it does need: git tenon status " + text.Shell(s.Name)
	if len(ids) > 0 {
		hint = text.Choices(id, ids)
	}
	return workflow.Skill{}, fault.New("unknown-skill", "step %s has no skill or executor %q", s.Step, text.Cut(id, 80)).WithHint("%s", hint)
}

// MayStart refuses a skill or an executor whose turn has not come.
func (s *State) MayStart(plan *workflow.Plan, id string) error {
	skill, err := s.Worker(plan, id)
	awaited := s.Visit.Skills.Awaited(skill)
	if len(awaited) == 0 {
		return err
	}
	verb := "start"
	if s.Visit.Skills.Runs[awaited[0]].Running {
		verb = "done"
	}
	return fault.New(CodeSkillOrder, "%s comes after %s in step %s", id, text.List(awaited, 10), s.Step).
		WithHint("run %s first: git tenon skill %s %s %s", awaited[0], verb, text.Shell(s.Name), text.Shell(awaited[0])).WithExit(fault.Blocked)
}

// SkillEvent is what the start and the end of a skill have in common.
type SkillEvent struct {
	Visit string `json:"visit"`
	Skill string `json:"skill"`
	// Ledger is the visit's ledger, with the work as it was at that moment.
	Ledger string `json:"ledger"`
}

// Attachments implements [Attacher].
func (p *SkillEvent) Attachments() map[string]string {
	return map[string]string{"skills/ledger.json": p.Ledger}
}

func requireBlob(id string) error {
	if !namesObject(id) {
		return fault.New("invalid-event", "%q is no object id", text.Cut(id, 80))
	}
	return nil
}

// SkillStart says that a skill or an executor has begun its work.
type SkillStart struct {
	SkillEvent
	Loaded bool `json:"loaded,omitempty"`
}

// Type implements [Payload].
func (*SkillStart) Type() string { return "skill-start" }

// Summary implements [Payload].
func (p *SkillStart) Summary() string { return "Start skill " + p.Skill }

func (p *SkillStart) apply(f fold) error {
	if err := cmp.Or(f.RequireVisit(p.Visit), f.MayStart(f.plan, p.Skill), requireBlob(p.Ledger)); err != nil {
		return err
	}
	f.Visit.Skills.Start(f.plan.Step(f.Step), p.Skill, p.Loaded)
	f.Visit.Skills.Ledger = p.Ledger
	return nil
}

// Start marks a skill as running. That ends the loaded ones that it comes after.
func (s *Skills) Start(step *workflow.Step, id string, loaded bool) {
	skill, _ := worker(step, id)
	for _, earlier := range skill.DependsOn {
		if s.Runs[earlier].Loaded {
			s.End(earlier)
		}
	}
	put(&s.Runs, id, SkillRun{Running: true, Loaded: loaded, Ran: loaded || s.Runs[id].Ran})
}

// End marks a skill as done.
func (s *Skills) End(id string) { put(&s.Runs, id, SkillRun{Ran: true}) }

// SkillDone says that a skill or an executor has done its work.
type SkillDone struct{ SkillEvent }

// Type implements [Payload].
func (*SkillDone) Type() string { return "skill-done" }

// Summary implements [Payload].
func (p *SkillDone) Summary() string { return "Finish skill " + p.Skill }

func (p *SkillDone) apply(f fold) error {
	_, unknown := f.Worker(f.plan, p.Skill)
	if err := cmp.Or(f.RequireVisit(p.Visit), unknown, requireBlob(p.Ledger)); err != nil {
		return err
	}
	if _, started := f.Visit.Skills.Runs[p.Skill]; !started {
		return fault.New(CodeSkillOrder, "%s has not started in this visit of step %s", p.Skill, f.Step).
			WithHint("git tenon skill start %s %s", text.Shell(f.Name), text.Shell(p.Skill)).WithExit(fault.Blocked)
	}
	f.Visit.Skills.End(p.Skill)
	f.Visit.Skills.Ledger = p.Ledger
	return nil
}
