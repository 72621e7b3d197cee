package engine

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/project"
	"git-tenon/engine/text"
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

// verifier is one run of the gate.
type verifier struct {
	e          *Engine
	opts       VerifyOptions
	base, head gitstate.ID
	rules      *rules
	// states maps keys to the tips of their Changes.
	states map[string]gitstate.ID
	// diverged has the Changes of which two sources tell different stories.
	diverged map[string]bool
	// target is the branch that a push moves, whose ref does not show that yet.
	target string
	// coverOnly asks only whether Changes cover the work.
	coverOnly bool

	// real is all the work of base..head, and place each commit's position in it.
	real  *delta.Work
	place map[gitstate.ID]int
	// taken has the commits that some Change which may cover work has recorded.
	taken    map[gitstate.ID]bool
	known    map[string]*change.State
	measured map[string]*delta.Work
	report   Verification
}

func (v *verifier) prepare() (err error) {
	repo := v.e.repo
	if repo.Shallow() {
		return cannotVerify("this is a shallow clone, which lacks history").WithHint("git fetch --unshallow")
	}
	if v.states, err = v.e.localStates(); err != nil {
		return err
	}
	if v.opts.Remote != "" {
		if err := v.borrowStates(); err != nil {
			return err
		}
	}
	branch, err := v.resolveHead()
	if err != nil {
		return err
	}
	if err := v.resolveBase(branch); err != nil {
		return err
	}
	v.rules, err = loadRules(repo.ContentOf(v.base))
	return err
}

// resolveHead also returns the local branch that head is, if it is one.
func (v *verifier) resolveHead() (branch string, err error) {
	repo, rev := v.e.repo, cmp.Or(v.opts.Head, "HEAD")
	if branch = strings.TrimPrefix(rev, gitstate.BranchPrefix); rev == "HEAD" {
		branch = repo.Branch
	}
	if v.opts.Change != "" && v.opts.Head == "" && branch != "" && v.opts.Remote == "" {
		c, err := v.e.store.Find(v.opts.Change)
		if fault.Is(err, "unknown-change") && len(v.states) == 0 {
			return "", errNoState()
		} else if err != nil {
			return "", err
		}
		s, err := v.e.examine(c)
		if err != nil {
			return "", err
		}
		if !s.gone && s.source.Tip != "" {
			v.head = s.source.Tip
			return s.branch, nil
		}
	}
	if v.head, err = repo.Resolve(rev); err == nil && v.head == "" {
		return "", cannotVerify("this clone has no commit %s", rev).WithHint("check the name, or fetch it: git fetch origin %s", text.Shell(rev))
	}
	return branch, err
}

func (v *verifier) resolveBase(branch string) (err error) {
	if v.opts.Base == "" {
		if v.base, err = v.e.policyTip(branch); err == nil && v.base == "" {
			return cannotVerify("this clone has no default branch to serve as the base").
				WithHint("git fetch origin <branch>, then git tenon verify --base FETCH_HEAD")
		}
		return err
	}
	// CI often has the base only as a remote-tracking branch.
	refs, err := v.e.repo.BranchRefs(v.opts.Base)
	if err != nil {
		return err
	}
	tips, err := v.e.repo.Commits(append([]string{v.opts.Base}, refs...)...)
	if v.base = cmp.Or(tips...); err == nil && v.base == "" {
		name := strings.TrimPrefix(v.opts.Base, "origin/")
		return cannotVerify("this clone has no base %s", v.opts.Base).
			WithHint("check the name, or fetch it: git fetch origin %s", text.Shell(name+":"+gitstate.TrackingRef("origin", name)))
	}
	return err
}

// undecided turns the want of something into an answer, which is never a pass.
func (v *verifier) undecided(err error) (*Verification, error) {
	known := explainOurs(err)
	switch {
	case known == nil:
		return nil, err
	case known.Code == "missing-object", known.Code == "format-too-new":
		known = cannotVerify("%s", known.Message).WithHint("%s", known.Hint)
	case known.Code != codeCannotVerify:
		return nil, err
	}
	v.report.Blockers = append(v.report.Blockers, findingsOf(known)...)
	return v.answer(), nil
}

func (v *verifier) answer() *Verification {
	report := v.report
	report.Base, report.Head, report.OK = v.base, v.head, len(report.Blockers) == 0
	report.Blockers, report.Changes = orEmpty(report.Blockers), orEmpty(report.Changes)
	return &report
}

func (v *verifier) run() (*Verification, error) {
	if err := v.judge(); err != nil {
		return v.undecided(err)
	}
	return v.answer(), nil
}

func (v *verifier) judge() (err error) {
	if v.real, err = v.measure(v.head); err != nil {
		return err
	}
	v.report.Commits, v.place = len(v.real.Commits), map[gitstate.ID]int{}
	for i, commit := range v.real.Commits {
		v.place[commit.ID] = i + 1
	}
	go v.real.Entries() //nolint:errcheck // only to overlap it: whoever needs them gets the error

	audits, err := v.findChanges()
	if err != nil {
		return err
	}
	v.taken = map[gitstate.ID]bool{}
	for _, a := range audits {
		for id := range a.commits {
			v.taken[id] = v.taken[id] || !a.void()
		}
	}
	for _, a := range audits {
		if err := a.replay(audits); err != nil {
			return err
		}
	}
	uncovered, err := v.cover(audits)
	if err != nil {
		return err
	}
	for _, a := range audits {
		if a.reported() {
			v.report.Changes, v.report.Blockers = append(v.report.Changes, a.summary()), append(v.report.Blockers, a.findings...)
		}
	}
	v.report.Blockers = append(v.report.Blockers, uncovered...)
	return v.checkNextPolicy()
}

// checkNextPolicy keeps a broken policy out of the base, where it would stop
// every merge, the one that mends it included.
func (v *verifier) checkNextPolicy() error {
	entries, err := v.real.Entries()
	if err != nil || !slices.ContainsFunc(entries, func(entry delta.Entry) bool { return v.rules.Reads(string(entry.Path)) }) {
		return err
	}
	_, err = loadRules(v.real.Content)
	if fault.Is(err, "invalid-file") {
		known := Explain(err)
		v.report.Blockers = append(v.report.Blockers, findingsOf(
			fault.New("invalid-policy", "the work leaves the policy invalid\n%s", known.Message).WithHint("%s", known.Hint))...)
		return nil
	}
	return err
}

// measure finds all the work beneath tip that neither the base nor any of the
// covered commits has. No record has a say in that.
func (v *verifier) measure(tip gitstate.ID, covered ...gitstate.ID) (_ *delta.Work, err error) {
	key := strings.Join(gitstate.Strings(append([]gitstate.ID{tip}, covered...)), " ")
	if v.measured == nil {
		v.measured = map[string]*delta.Work{}
	}
	if v.measured[key] == nil {
		scope := delta.Scope{Bases: append([]gitstate.ID{v.base}, covered...)}
		v.measured[key], err = delta.Measure(v.e.repo, scope, delta.Source{Tip: tip}, v.e.repo.ContentOf(tip))
	}
	return v.measured[key], err
}
