package guard

import "git-tenon/engine/text"

// DependenciesEnded is the type of the guard that waits for other Changes.
const DependenciesEnded = "dependencies-ended"

func dependenciesEnded() Type {
	return Type{
		Name: DependenciesEnded,
		Doc:  "every Change that this one depends on has ended",
		Late: true,
		check: func(_ Spec, at Situation) (*Blocker, error) {
			open, err := at.OpenDependencies()
			if len(open) == 0 {
				return nil, err
			}
			return block("this Change depends on %s, which must end first", text.List(open, 5)).
				WithHint("finish it, fetch its end with git tenon sync, or stop waiting: %s", at.Command("task remove-dep", open[0])), err
		},
	}
}
