package workflow

import (
	"fmt"
	"reflect"

	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/text"
)

// Validate says why a Plan that came from someone else cannot be walked.
func (p *Plan) Validate() error {
	found := &planFindings{emptyValues: map[any]bool{}}
	c := checker{found}
	c.plan(p)
	if len(found.problems) == 0 {
		c.oneOf(&p.Spec, "spec", []string{SpecNone, SpecOpenSpec})
		for i := range p.Steps {
			found.compiled(p, &p.Steps[i])
		}
	}
	if len(found.problems) == 0 {
		return nil
	}
	return fault.New("invalid-plan", "the Plan is not valid: %s", text.Line(text.List(found.problems, 5))).WithHint(upgradeHint)
}

// planFindings collects the problems of a Plan that has no file.
type planFindings struct {
	problems []string
	// emptyValues are the values that count as given although JSON left them out.
	emptyValues map[any]bool
}

func (f *planFindings) Errorf(_ any, format string, args ...any) {
	if len(f.problems) < 100 {
		f.problems = append(f.problems, fmt.Sprintf(format, args...))
	}
}

func (f *planFindings) Has(value any) bool {
	return f.emptyValues[value] || !reflect.ValueOf(value).Elem().IsZero()
}

// compiled checks what, for a file, the decoder and the compiler see to.
func (f *planFindings) compiled(p *Plan, step *Step) {
	c := checker{f}
	c.oneOf(new(string(step.Gate)), "gate", []string{string(GateAuto), string(GateReview)})
	if step.Test != "" {
		c.oneOf(&step.Test, "test level", []string{"plan", "changed", "full"})
	}
	if p.hasRounds(step) && (step.MaxRounds < 1 || step.MaxRounds > 20) {
		f.Errorf(step, "step %q must allow 1 to 20 rounds", step.ID)
	}
	for i := range step.Reviewers {
		c.oneOf(&step.Reviewers[i].BlockAt, "block_at", []string{"critical", "high", "medium", "low"})
	}
	for _, test := range step.Tests {
		if test.TimeoutS < 1 {
			f.Errorf(step, "test %q has no time limit", test.ID)
		}
	}
	f.guards(step.Guards, string(guard.Commit), string(guard.Push), string(guard.Exit))
	for _, edge := range step.Transitions {
		f.guards(edge.Guards, string(guard.Exit))
	}
}

func (f *planFindings) guards(specs []guard.Spec, moments ...string) {
	c := checker{f}
	for i := range specs {
		spec := &specs[i]
		f.emptyValues[&spec.Value] = spec.Type == "field-equals"
		c.guard(spec)
		c.oneOf(new(string(spec.Enforce)), "enforce", moments)
		if spec.N < 0 || spec.TimeoutS < 0 {
			f.Errorf(spec, "a %s guard has a negative number", spec.Type)
		}
	}
}
