package guard

import (
	"git-tenon/engine/pattern"
	"git-tenon/engine/text"
)

// RequiredOutput is the type of the guard that asks a step for a file.
const RequiredOutput = "required-output"

func requiredOutput() Type {
	return Type{
		Name:     RequiredOutput,
		Doc:      "a visit of this step added or modified a match that still exists",
		Required: []string{"path"},
		check:    checkRequiredOutput,
	}
}

func checkRequiredOutput(spec Spec, at Situation) (*Blocker, error) {
	wanted := pattern.New(spec.Path, at.Change)
	if wrote, err := at.Wrote(wanted); wrote || err != nil {
		return nil, err
	}
	if stray, err := at.Stray(wanted); stray.Why != 0 || err != nil {
		return stray.blocker(at), err
	}
	shown := text.Path(wanted.String())
	if _, exact := wanted.Root(); !exact {
		return block("a file matching %s is missing: step %s must add or change one", shown, at.step()).
			WithHint("write one, git add it, then commit"), nil
	}
	exists, err := wanted.Exists(at.Content())
	if exists {
		return block("%s is there, but step %s has not changed it", shown, at.step()).
			WithHint("edit it, git add -- %s, then commit", at.Pathspec(wanted.String())), err
	}
	return block("%s is missing: step %s must write it", shown, at.step()).
		WithHint("write it, git add -- %s, then commit", at.Pathspec(wanted.String())), err
}
