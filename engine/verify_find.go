package engine

import (
	"cmp"
	"slices"

	"git-tenon/engine/delta"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// findChanges lists the Changes that have work in base..head, those beneath
// first. Finding one grants nothing: it only says whom to ask.
func (v *verifier) findChanges() ([]*audit, error) {
	branches := v.e.listBranches(len(v.states))
	glimpses, err := v.search(branches)
	if err != nil {
		return nil, err
	}
	v.read = make(map[string]bool, len(glimpses))
	for _, glimpse := range glimpses {
		v.read[glimpse.Key] = true
	}
	named, err := v.namedKey(glimpses)
	if err != nil {
		return nil, err
	}
	tips, err := v.branchTips(glimpses, branches)
	if err != nil {
		return nil, err
	}
	keys := map[string]bool{}
	for _, commit := range v.real.Commits {
		keys[delta.Key(commit)] = true
	}

	var audits []*audit
	for _, glimpse := range glimpses {
		a := v.newAudit(glimpse)
		a.named, a.branchTip = glimpse.Key == named, tips[glimpse.Key]
		if slices.ContainsFunc(glimpse.Work.Commits, func(c delta.Commit) bool { return keys[c.Key] }) {
			a.recognise()
		}
		// A branch that has not moved since the Change started holds nothing of it.
		if len(a.commits) > 0 || glimpse.IsActive() && a.branchTip != "" && a.branchTip != glimpse.Work.Tip {
			audits = append(audits, a)
		} else {
			v.candidates = append(v.candidates, a)
		}
	}
	claimants := slices.Clone(audits)
	audits = slices.DeleteFunc(audits, func(a *audit) bool { return !a.named && slices.ContainsFunc(claimants, a.yieldsTo) })
	slices.SortStableFunc(audits, func(a, b *audit) int {
		return cmp.Or(cmp.Compare(v.place[a.anchor()], v.place[b.anchor()]), a.compareAge(b))
	})
	for _, a := range audits {
		_ = a.refold() // now, while git works out the diff; replay asks for the error
	}
	return v.addByDelta(audits, v.candidates)
}

func (v *verifier) namedKey(glimpses []store.Glimpse) (string, error) {
	name := v.opts.Change
	if name == "" {
		return "", nil
	}
	named := slices.DeleteFunc(slices.Clone(glimpses), func(g store.Glimpse) bool { return g.Name != name && g.ID != name && g.Key != name })
	switch {
	case len(named) == 1:
		return named[0].Key, nil
	case len(v.states) == 0:
		return "", errNoState()
	}
	c, err := v.e.store.Find(name)
	if err != nil {
		return "", err
	}
	if !v.read[c.Key] {
		return "", cannotVerify("the record of %s's work cannot be read", c.Name).WithHint("git tenon fsck")
	}
	return c.Key, nil
}

// branchTips finds, for each Change whose branch has a copy within the range, the newest.
func (v *verifier) branchTips(glimpses []store.Glimpse, branches branchList) (map[string]gitstate.ID, error) {
	renames, err := v.e.store.Renames()
	if err != nil {
		return nil, err
	}
	bindings, err := v.e.store.Bindings()
	if err != nil {
		return nil, err
	}
	tips := map[string]gitstate.ID{}
	var revs, keys []string
	for _, glimpse := range glimpses {
		// Everyone's work comes to the base, so there the branch tells only in the author's clone.
		branch := renames.Local(glimpse.Key, glimpse.Branch)
		if !gitstate.ValidRef(gitstate.BranchPrefix+branch) || glimpse.Base == glimpse.Branch && bindings[branch] != glimpse.Key {
			continue
		}
		refs, err := v.e.repo.BranchRefs(branch)
		if err != nil {
			return nil, err
		}
		for _, ref := range refs {
			if branches.mayHave(ref) {
				revs, keys = append(revs, ref), append(keys, glimpse.Key)
			}
		}
	}
	ids, err := v.e.repo.Commits(revs...)
	for i, id := range ids {
		if v.place[id] > v.place[tips[keys[i]]] {
			tips[keys[i]] = id
		}
	}
	return tips, err
}

// recognise finds the Change's recorded commits in the range, rewritten or not.
func (a *audit) recognise() {
	a.commits = map[gitstate.ID]delta.Commit{}
	for id, recorded := range delta.Recognise(a.v.real.Commits, a.glimpse.Work.Commits) {
		if recorded.Visit != 0 {
			a.commits[id] = recorded
		}
	}
}

// yieldsTo reports whether all that was found of a are copies, such as
// cherry-picks, to which another Change has the better claim.
func (a *audit) yieldsTo(other *audit) bool {
	if other == a || other.void() || len(a.commits) == 0 || a.glimpse.IsActive() && a.branchTip != "" {
		return false
	}
	better := len(other.commits) > len(a.commits) || other.glimpse.IsActive()
	for id, recorded := range a.commits {
		theirs, claimed := other.commits[id]
		unrecorded := other.glimpse.IsActive() && a.v.place[id] <= a.v.place[other.branchTip] && a.v.place[id] > a.v.place[other.glimpse.Work.Tip] &&
			other.branchTip != "" && !slices.ContainsFunc(other.glimpse.Work.Commits, func(c delta.Commit) bool { return c.Key == recorded.Key })
		if recorded.ID == id || !claimed && !unrecorded {
			return false
		}
		better = better || theirs.ID == id
	}
	return better
}

// anchor is the newest commit that is known to be the Change's, or "".
func (a *audit) anchor() gitstate.ID {
	var newest gitstate.ID
	if a.glimpse.IsActive() {
		newest = a.branchTip
	}
	for id := range a.commits {
		if a.v.place[id] > a.v.place[newest] {
			newest = id
		}
	}
	return newest
}

// compareAge orders Changes by their start. Within a second, the one that found
// more on its branch came later.
func (a *audit) compareAge(b *audit) int {
	return cmp.Or(a.glimpse.Started.Time.Compare(b.glimpse.Started.Time), cmp.Compare(len(a.glimpse.Work.Commits), len(b.glimpse.Work.Commits)))
}

// inHistory reports whether a recorded commit is an ancestor of tip.
func (v *verifier) inHistory(commit, tip gitstate.ID) (bool, error) {
	if !commit.Valid() {
		return false, nil
	}
	if v.place[commit] > 0 {
		return tip == v.head, nil
	}
	if found, err := v.e.repo.Resolve(string(commit)); err != nil || found != commit {
		return false, err
	}
	return v.e.repo.IsAncestor(commit, tip)
}

// reach is the last commit that may be the Change's: it follows its anchor, and
// no commit of a later Change.
func (a *audit) reach(all []*audit) gitstate.ID {
	v, anchor := a.v, a.anchor()
	if anchor == "" {
		return v.head
	}
	beneath := map[gitstate.ID]bool{anchor: true}
	for _, commit := range slices.Backward(v.real.Commits) {
		for _, parent := range commit.Parents {
			beneath[parent] = beneath[parent] || beneath[commit.ID]
		}
	}
	foreign, follows := map[gitstate.ID]bool{}, map[gitstate.ID]bool{anchor: true}
	for _, other := range all {
		if other != a && !other.void() {
			foreign[other.anchor()] = true
			for id := range other.commits {
				foreign[id] = true
			}
		}
	}
	last := anchor
	for _, commit := range v.real.Commits {
		for _, parent := range commit.Parents {
			follows[commit.ID], foreign[commit.ID] = follows[commit.ID] || follows[parent], foreign[commit.ID] || foreign[parent]
		}
		if foreign[commit.ID] = foreign[commit.ID] && !beneath[commit.ID]; follows[commit.ID] && !foreign[commit.ID] {
			last = commit.ID
		}
	}
	return last
}
