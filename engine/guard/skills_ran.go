package guard

import "git-tenon/engine/text"

func skillsRan() Type {
	return Type{
		Name: "skills-ran",
		Doc:  "each of the step's skills and executors ran in this visit",
		Late: true,
		check: func(_ Spec, at Situation) (*Blocker, error) {
			missing := at.SkillsToRun()
			if len(missing) == 0 {
				return nil, nil
			}
			return block("step %s has yet to run %s", at.step(), text.List(missing, 10)).
				WithHint("%s, do its work, then %s", at.Command("skill start", missing[0]), at.Command("skill done", missing[0])), nil
		},
	}
}
