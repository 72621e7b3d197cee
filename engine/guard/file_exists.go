package guard

import (
	"io/fs"
	"path"

	"git-tenon/engine/pattern"
	"git-tenon/engine/text"
)

func fileExists() Type {
	return Type{
		Name:  "file-exists",
		Doc:   "the path, or the one that the field names, exists in the judged content",
		OneOf: []string{"field", "path"},
		check: checkFileExists,
	}
}

func checkFileExists(spec Spec, at Situation) (*Blocker, error) {
	wanted := pattern.New(spec.Path, at.Change)
	if spec.Field != "" {
		name := path.Clean(at.Field(spec.Field))
		if name == "." || !fs.ValidPath(name) {
			return block("%s, and must be a path from the repository's root", describeField(spec.Field, at)).
				WithCommand(at.Command("set", spec.Field) + " <path>"), nil
		}
		wanted = pattern.Literal(name)
	}
	if exists, err := wanted.Exists(at.Content()); exists || err != nil {
		return nil, err
	}
	if stray, err := at.Stray(wanted); stray.Why != 0 || err != nil {
		return stray.blocker(at), err
	}
	if spec.Field != "" {
		return block("%s, which field %s names, is missing", text.Path(wanted.String()), spec.Field).
			WithHint("write it, git add it and commit, or name another: %s <path>", at.Command("set", spec.Field)), nil
	}
	return block("%s is missing", text.Path(wanted.String())).WithHint("write it, git add it, then commit"), nil
}
