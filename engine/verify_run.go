package engine

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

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
	// coverOnly asks only whether Changes cover the work.
	coverOnly bool

	// real is all the work of base..head, and place each commit's position in it.
	real  *delta.Work
	place map[gitstate.ID]int
	// read has the keys of the Changes that the search gave, and candidates those
	// of them that neither a commit nor a branch points to.
	read       map[string]bool
	candidates []*audit
	// taken has the commits that some Change which may cover work has recorded.
	taken    map[gitstate.ID]bool
	measured map[string]*delta.Work
	report   Verification
}

func (v *verifier) prepare() (err error) {
	repo := v.e.repo
	if repo.Shallow() {
		return cannotVerify("this is a shallow clone, which lacks history").WithHint("git fetch --unshallow")
	}
	if err := v.gatherStates(); err != nil {
		return err
	}
	branch, err := v.resolveHead()
	if err != nil {
		return err
	}
	if err := v.resolveBase(branch); err != nil {
		return err
	}
	v.rules, err = v.e.rulesOfBase(v.base)
	return err
}

// resolveHead also returns the local branch that head is, if it is one.
func (v *verifier) resolveHead() (branch string, err error) {
	repo, rev := v.e.repo, cmp.Or(v.opts.Head, "HEAD")
	if branch = strings.TrimPrefix(rev, gitstate.BranchPrefix); rev == "HEAD" {
		branch = repo.Branch
	}
	if v.opts.Change != "" && v.opts.Head == "" && branch != "" {
		c, err := v.e.store.Find(v.opts.Change)
		if err != nil && !fault.Is(err, "unknown-change") { // it may be in fetched state alone
			return "", err
		}
		if err == nil {
			s, err := v.e.examine(c)
			if err != nil {
				return "", err
			}
			if !s.gone && s.source.Tip != "" {
				v.head = s.source.Tip
				return s.branch, nil
			}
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
				WithHint("fetch the base and name it: git fetch origin %s && git tenon verify --base origin/<branch>", "<branch>:"+gitstate.TrackingRef("origin", "<branch>"))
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
	stretches, err := v.cover(audits)
	if err != nil {
		return err
	}
	if audits, err = v.excuseArchives(stretches, audits); err != nil {
		return err
	}
	var uncovered []Unmet
	for _, s := range stretches {
		found, err := v.explain(s, audits)
		if err != nil {
			return err
		}
		uncovered = append(uncovered, found...)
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
