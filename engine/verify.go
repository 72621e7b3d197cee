package engine

import (
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/project"
	"git-tenon/gitstate"
)

// VerifyOptions say what is to be merged where. All are optional.
type VerifyOptions struct {
	// Change limits the report to one Change, and to work that none covers.
	Change     string
	Base, Head string
	// Remote is a further source of state, such as a fork: a name or an address.
	Remote string
	// InProgress does not ask that a Change be ready to merge.
	InProgress bool
	// Rerun runs the guards' commands and the tests instead of believing their records.
	Rerun bool
	// Exempt, unless nil, is why nothing is to be checked.
	Exempt *string
}

// Verification is the merge gate's answer.
type Verification struct {
	OK       bool             `json:"ok"`
	Blockers []Unmet          `json:"blockers"`
	Base     gitstate.ID      `json:"base,omitempty"`
	Head     gitstate.ID      `json:"head,omitempty"`
	Commits  int              `json:"commits"`
	Exempt   string           `json:"exempt,omitempty"`
	Changes  []VerifiedChange `json:"changes"`
}

// Unmet is a blocker, with where it was found.
type Unmet struct {
	Blocker
	Change string `json:"change,omitempty"`
	Step   string `json:"step,omitempty"`
	// Paths has the first few files that it is about.
	Paths []string `json:"paths,omitempty"`
}

// VerifiedChange is what was found to hold of one Change.
type VerifiedChange struct {
	Change   string        `json:"change"`
	Workflow string        `json:"workflow"`
	Track    *string       `json:"track"`
	State    change.Status `json:"state"`
	Step     string        `json:"step"`
	OK       bool          `json:"ok"`
	Results  []Result      `json:"results"`
}

// Result is one thing that holds, and how that is known.
type Result struct {
	Step  string       `json:"step"`
	Visit int          `json:"visit"`
	Kind  project.Kind `json:"kind"`
	What  string       `json:"what"`
	Basis Basis        `json:"status"`
}

// Basis says how far a result can be trusted.
type Basis string

// Verified was recomputed, or is signed. Recorded is the author's claim.
const (
	Verified Basis = "verified"
	Recorded Basis = "recorded"
)

const codeCannotVerify = "cannot-verify"

// Exit is the exit status that the answer deserves. A sure failure outranks a doubt.
func (v *Verification) Exit() fault.Exit {
	switch {
	case v.OK:
		return 0
	case slices.ContainsFunc(v.Blockers, func(f Unmet) bool { return f.Code != codeCannotVerify }):
		return fault.Blocked
	}
	return fault.Refused
}

func cannotVerify(format string, args ...any) *fault.Error {
	return fault.New(codeCannotVerify, "cannot verify: "+format, args...).WithExit(fault.Refused)
}

// findingsOf words a refusal, if there is one, as a finding.
func findingsOf(err *fault.Error) []Unmet {
	if err == nil {
		return nil
	}
	return []Unmet{{Blocker: Blocker{Code: err.Code, Message: err.Message, Hint: err.Hint}}}
}

// Verify says whether head may be merged into base. It believes nothing in the
// state that it can work out again, and takes its rules from the base's tip.
func (e *Engine) Verify(opts VerifyOptions) (*Verification, error) {
	if opts.Exempt != nil {
		// An unset variable in a CI script must not open the gate.
		if strings.TrimSpace(*opts.Exempt) == "" {
			return nil, fault.New("usage", "--exempt needs a reason").WithHint(`say why: --exempt "dependency update by a bot"`)
		}
		return &Verification{OK: true, Exempt: *opts.Exempt, Blockers: []Unmet{}, Changes: []VerifiedChange{}}, nil
	}
	v := &verifier{e: e, opts: opts}
	if err := v.prepare(); err != nil {
		return v.undecided(err)
	}
	return v.run()
}
