package engine

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
	"git-tenon/gitstate"
)

// policyTip returns the tip of the default branch, whose policy holds for work on
// branch: its newest copy, though never the branch's own while there is another.
func (e *Engine) policyTip(branch string) (gitstate.ID, error) {
	trunk, err := e.repo.DefaultBranch()
	if err != nil || trunk == "" {
		return "", err
	}
	refs, err := e.repo.BranchRefs(trunk)
	if err != nil {
		return "", err
	}
	tips, err := e.repo.Commits(refs...)
	if err != nil {
		return "", err
	}
	local, remote := tips[0], cmp.Or(tips[1:]...)
	if local == "" || remote == "" || branch == trunk {
		return cmp.Or(remote, local), nil
	}
	if ahead, err := e.repo.IsAncestor(remote, local); err != nil || ahead {
		return local, err
	}
	return remote, nil
}

// usualTrunks are the names that the default branch is guessed from, where no HEAD names it.
func usualTrunks(config gitstate.Config) []string {
	return []string{config.Get("init.defaultbranch"), "main", "master", "trunk"}
}

// mayHavePolicy looks for a word in the configuration of every branch that could
// be the default one. It starts no process and parses nothing, so that projects
// without such a policy do not pay for it.
func (e *Engine) mayHavePolicy(word string) (bool, error) {
	config, err := e.repo.Config()
	if err != nil {
		return false, err
	}
	var revs []string
	for _, name := range append(usualTrunks(config), "HEAD") {
		refs, err := e.repo.BranchRefs(name)
		if err != nil {
			return false, err
		}
		for _, ref := range refs {
			revs = append(revs, ref+":"+project.File)
		}
	}
	found := e.repo.Bare
	err = e.repo.Each(revs, func(_ int, file gitstate.Object) {
		// A NUL is UTF-16, in which the word would not be found.
		found = found || bytes.Contains(file.Data, []byte(word)) || bytes.IndexByte(file.Data, 0) >= 0 || file.Size > yamlfile.MaxSize
	})
	return found, err
}

// baseRules loads the policy that holds for work on a branch.
func (e *Engine) baseRules(branch string) (*rules, error) { return e.rulesIfWith("policy", branch) }

// rulesIfWith tells of a broken policy and goes on without it, or nobody could
// make the Change that mends it.
func (e *Engine) rulesIfWith(word, branch string) (*rules, error) {
	if may, err := e.mayHavePolicy(word); err != nil || !may {
		return &rules{}, err
	}
	tip, err := e.policyTip(branch)
	if err != nil {
		return nil, err
	}
	loaded, err := loadRules(e.repo.ContentOf(tip))
	if fault.Is(err, "invalid-file") {
		if e.isNews(err) {
			e.tell("the default branch's policy is invalid, and verify passes nothing until it is mended: " + err.Error())
		}
		return &rules{}, nil
	}
	return loaded, err
}

// requiringRules returns the policy if it requires a Change on a branch.
func (e *Engine) requiringRules(branch string) (*rules, error) {
	rules, err := e.rulesIfWith(project.RequireChangeKey, branch)
	if err != nil || !rules.Requires(branch) {
		return nil, err
	}
	return rules, nil
}

// judgeUncoveredCommit judges a commit on a branch that has no Change. A merge
// brings in other branches' work, which the push will judge.
func (e *Engine) judgeUncoveredCommit(source delta.Source) ([]Verdict, error) {
	branch := e.repo.Branch
	rules, err := e.requiringRules(branch)
	if rules == nil || len(source.MergeHeads) > 0 {
		return nil, err
	}
	staged, err := e.repo.DiffIndex(source.Tip)
	if err != nil {
		return nil, err
	}
	free, hint := allowance{exempt: rules.Exempts()}, "start one, then commit again: git tenon init <change>"
	files := delta.FilesOf(staged)
	if err := e.allowArchives(&free, files); err != nil {
		return nil, err
	}
	if files = free.rest(files); len(files) == 0 {
		return nil, nil
	}
	last, err := e.store.Current(branch)
	if err == nil && last != nil && last.Status == change.Finished {
		hint += "; or go on with the last: git tenon task reopen " + text.Shell(last.Name)
		files, err = e.newSinceFinish(last, source, files)
	}
	if err != nil || len(files) == 0 {
		return nil, err
	}
	blocker := guard.Block(codeChangeRequired, "branch %s needs a Change for %s", branch, text.Paths(delta.Paths(files))).WithHint("%s", hint)
	return []Verdict{{Blockers: []Blocker{*blocker}}}, nil
}

// newSinceFinish leaves out of staged files those that only commit a finished
// Change's work again, as squashing it does, and what finishing it wrote.
func (e *Engine) newSinceFinish(c *store.Change, source delta.Source, staged []delta.File) ([]delta.File, error) {
	var free allowance
	if err := free.addFinishing(e, c); err != nil {
		return nil, err
	}
	final, err := e.store.Snapshot(c.Final)
	if err != nil {
		return nil, err
	}
	base, err := e.policyTip(e.repo.Branch)
	if err != nil {
		return nil, err
	}
	work, err := delta.Measure(e.repo, delta.Scope{Bases: []gitstate.ID{base}}, source, delta.ContentOf(e.repo, source))
	if err != nil {
		return nil, err
	}
	differences, err := work.Differences(final)
	differs := map[text.RawPath]bool{}
	for _, file := range differences {
		differs[file.Path] = true
	}
	return slices.DeleteFunc(free.rest(staged), func(file delta.File) bool {
		return final.Entry(string(file.Path)) != nil && !differs[file.Path]
	}), err
}

const codeChangeRequired = "change-required"

// judgeUncoveredPush asks, where the policy requires a Change, what verify will
// ask of a pushed branch: whether Changes cover all of its work.
func (e *Engine) judgeUncoveredPush(_ string, ref PushedRef, _ []*subject) ([]Verdict, error) {
	branch, isBranch := strings.CutPrefix(ref.Remote, gitstate.BranchPrefix)
	if !isBranch {
		return nil, nil
	}
	rules, err := e.requiringRules(branch)
	if rules == nil {
		return nil, err
	}
	v := &verifier{e: e, rules: rules, head: ref.New, opts: VerifyOptions{InProgress: true}, coverOnly: true}
	if v.base, err = e.policyTip(branch); err != nil {
		return nil, err
	}
	if v.states, err = e.localStates(); err != nil {
		return nil, err
	}
	report, err := v.run()
	if err != nil {
		return nil, err
	}
	blockers := slices.DeleteFunc(report.Blockers, func(b Unmet) bool { return b.Code != codeUncovered && b.Code != codeAfterFinish })
	if len(blockers) == 0 {
		return nil, nil
	}
	verdict := Verdict{}
	for _, finding := range blockers {
		verdict.Blockers = append(verdict.Blockers, finding.Blocker)
	}
	return []Verdict{verdict}, nil
}
