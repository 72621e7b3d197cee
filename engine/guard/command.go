package guard

// The types of the guards that start something. The engine runs them, as only it
// may, and the view has their verdicts.
const (
	Command = "command"
	Chain   = "chain"
)

func command() Type {
	return Type{
		Name:     Command,
		Doc:      "the command exits 0 on the judged content; with paths, it runs only if the visit touched one",
		Required: []string{"run"},
		Optional: []string{"paths", "timeout_s"},
		check:    outcome,
	}
}

func chain() Type {
	return Type{Name: Chain, Doc: "the Chain passes on the judged content", Required: []string{"ref"}, check: outcome}
}

func outcome(spec Spec, at Situation) (*Blocker, error) { return at.Outcome(spec) }
