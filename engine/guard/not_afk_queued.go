package guard

// NotAFKQueued is the type of the guard that keeps a person from overtaking a runner.
const NotAFKQueued = "not-afk-queued"

func notAFKQueued() Type {
	return Type{
		Name: NotAFKQueued,
		Doc:  "the Change is not queued for unattended work",
		Late: true,
		check: func(_ Spec, at Situation) (*Blocker, error) {
			if !at.Queued() {
				return nil, nil
			}
			return block("this Change is queued for unattended work").
				WithHint("let git tenon afk run take it on, or take it back: %s", at.Command("afk cancel")), nil
		},
	}
}
