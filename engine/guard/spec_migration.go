package guard

import (
	"git-tenon/engine/pattern"
	"git-tenon/engine/text"
)

func specMigrationApplied() Type {
	return Type{
		Name: "spec-migration-applied",
		Doc:  "the Change's OpenSpec folder has no migration/spec-application.json",
		check: func(_ Spec, at Situation) (*Blocker, error) {
			path := at.folder() + "/migration/spec-application.json"
			if pending, err := pattern.Literal(path).Exists(at.Content()); !pending {
				return nil, err
			}
			return block("%s asks for a spec migration, and git tenon does not apply those", text.Path(path)).
				WithHint("apply it yourself, then git rm -- %s and commit", at.Pathspec(path)), nil
		},
	}
}
