package engine

import (
	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
)

// runnable returns a subject that may start commands on the visit's content or,
// where that was rebased away, on the Change's work as it is now.
func (r *revisit) runnable() (*subject, error) {
	tip := r.source.Tip
	if r.gone {
		tip = r.a.end
	}
	s, err := r.e.examineAt(r.Change, delta.Source{Tip: tip})
	if err != nil {
		return nil, err
	}
	s.entry, s.outcome, s.previous, s.earlier = r.entry, r.outcome, r.previous, r.earlier
	if s.work = r.work; r.gone {
		s.work = func() (*delta.Work, error) { return r.a.v.measure(tip) }
	}
	return s, nil
}

func (r *revisit) rerunCommands(specs []guard.Spec) error {
	if len(specs) == 0 || r.a.foreignPlan {
		return nil
	}
	s, err := r.runnable()
	if err != nil {
		return err
	}
	if err := s.runCommands(specs); err != nil {
		return err
	}
	for _, spec := range specs {
		switch blocker, err := s.Outcome(spec); {
		case err != nil:
			return err
		case blocker != nil:
			blocker.Code = spec.Type
			r.a.block(r.Step, blocker)
		default:
			r.hold(project.Command, Verified, spec.Type+" "+spec.Run+spec.Ref+" passed here")
		}
	}
	return nil
}

func (r *revisit) rerunTests(bool) error { return nil }
