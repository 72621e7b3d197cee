package engine

import (
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// search reads the Changes that [verifier.findChanges] could find, and maybe others.
// What they say of themselves is good for finding them and for nothing else.
func (v *verifier) search(branches branchList) ([]store.Glimpse, error) {
	if branches == nil {
		return v.e.store.Glimpses(v.states)
	}
	clues, err := v.branchClues(branches)
	if err != nil {
		return nil, err
	}
	for _, commit := range v.real.Commits {
		clues = append(clues, delta.Key(commit))
	}
	entries, err := v.real.Entries()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		clues = append(clues, string(entry.Path))
	}
	if name := v.opts.Change; name != "" {
		clues = append(clues, name)
		// Fetched state may have renamed what this clone knows by that name.
		if c, err := v.e.store.Find(name); err == nil {
			clues = append(clues, c.Key)
		}
	}
	return v.e.store.Search(v.states, clues)
}

// branchClues names the branches that have a copy within the range, and the Changes
// whose branches have another name here.
func (v *verifier) branchClues(branches branchList) ([]string, error) {
	renames, err := v.e.store.Renames()
	if err != nil {
		return nil, err
	}
	folders, err := v.e.repo.BranchRefs("")
	clues := renames.Keys()
	for ref, tip := range branches {
		for _, folder := range folders {
			if name, ok := strings.CutPrefix(ref, folder); ok && v.place[tip] > 0 {
				clues = append(clues, name)
			}
		}
	}
	return clues, err
}

// considerAll makes candidates of the Changes that the search has ruled out.
func (v *verifier) considerAll() error {
	rest := maps.Clone(v.states)
	maps.DeleteFunc(rest, func(key string, _ gitstate.ID) bool { return v.read[key] })
	glimpses, err := v.e.store.Glimpses(rest)
	for _, glimpse := range glimpses {
		a := v.newAudit(glimpse)
		a.absent, v.candidates = true, append(v.candidates, a)
	}
	slices.SortFunc(v.candidates, func(a, b *audit) int { return strings.Compare(a.glimpse.Key, b.glimpse.Key) })
	return err
}

// dependenciesOf reads those of the Changes that c waits for whose state is here, by key.
func (v *verifier) dependenciesOf(c *store.Change) (map[string]store.Glimpse, error) {
	tips := map[string]gitstate.ID{}
	for key := range c.Dependencies {
		if tip := v.states[key]; tip != "" {
			tips[key] = tip
		}
	}
	glimpses, err := v.e.store.Glimpses(tips)
	here := map[string]store.Glimpse{}
	for _, glimpse := range glimpses {
		here[glimpse.Key] = glimpse
	}
	return here, err
}

// branchList maps the refs of all branches, local and remote, to their tips. Nil has not looked.
type branchList map[string]gitstate.ID

// listBranches looks only if so many Changes are to be looked up that listing is
// quicker: git searches the disk for each name that it lacks.
func (e *Engine) listBranches(changes int) branchList {
	if changes <= store.Few {
		return nil
	}
	refs, err := e.repo.Refs(gitstate.BranchPrefix, "refs/remotes")
	if err != nil {
		return nil // one broken ref fails the list, and must not stop the look-up of the others
	}
	list := make(branchList, len(refs))
	for _, ref := range refs {
		list[ref.Name] = ref.ID
	}
	return list
}

func (l branchList) mayHave(ref string) bool { return l == nil || l[ref] != "" }
