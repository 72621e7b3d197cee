package engine

import (
	"path"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/journal"
	"git-tenon/engine/openspec"
	"git-tenon/engine/store"
)

// allowance is what may change without a visit that answers for it.
type allowance struct {
	exempt    func(path string) bool
	finishing []func(delta.File) bool
}

// addFinishing allows what finishing a Change writes, if it has finished.
func (a *allowance) addFinishing(e *Engine, c *store.Change) error {
	if c.Status != change.Finished {
		return nil
	}
	for _, effect := range []func(*store.Change) (func(delta.File) bool, error){e.openSpecWrote, e.journalWrote} {
		wrote, err := effect(c)
		if err != nil {
			return err
		}
		a.finishing = append(a.finishing, wrote)
	}
	return nil
}

func (a *allowance) allows(file delta.File) bool {
	return a.exempt != nil && a.exempt(string(file.Path)) ||
		slices.ContainsFunc(a.finishing, func(wrote func(delta.File) bool) bool { return wrote(file) })
}

// rest leaves of files those that need a visit.
func (a *allowance) rest(files []delta.File) []delta.File { return slices.DeleteFunc(files, a.allows) }

// archiveSet has the folders of archives, each of which is one Change's.
type archiveSet map[string]bool

func archivesAddedBy(files []delta.File) archiveSet {
	added := archiveSet{}
	for _, file := range files {
		for _, dir := range []string{openspec.ArchiveDir, journal.ArchiveDir} {
			if inside, ok := strings.CutPrefix(string(file.Path), dir+"/"); ok && file.Status == delta.Added {
				name, _, _ := strings.Cut(inside, "/")
				added[path.Join(dir, name)] = true
			}
		}
	}
	return added
}

func (set archiveSet) hasOneOf(state *change.State) bool {
	if state.Status != change.Finished {
		return false
	}
	folders := openspec.Archives(state.Name, state.ID, state.Ended.Time)
	for _, archive := range state.Journal.Archives {
		folders = append(folders, path.Join(journal.ArchiveDir, archive.Name))
	}
	return slices.ContainsFunc(folders, func(folder string) bool { return set[folder] })
}

// excuseArchives takes out of what is left over the archives of Changes that were
// merged first and finished afterwards. Those are judged like any other Change.
func (v *verifier) excuseArchives(stretches []stretch, audits []*audit) ([]*audit, error) {
	var left []delta.File
	for _, s := range stretches {
		left = append(left, s.rest...)
	}
	added, free := archivesAddedBy(left), &allowance{}
	if len(added) == 0 {
		return audits, nil
	}
	if err := v.considerAll(); err != nil {
		return nil, err
	}
	for _, a := range v.candidates {
		if !a.absent || !added.hasOneOf(a.glimpse.State) {
			continue
		}
		if !slices.Contains(audits, a) {
			if err := a.replay(audits); err != nil {
				return nil, err
			}
			audits = append(audits, a)
		}
		if a.trail == nil {
			continue
		}
		if err := free.addFinishing(v.e, a.Change); err != nil {
			return nil, err
		}
	}
	for i := range stretches {
		stretches[i].rest = free.rest(stretches[i].rest)
	}
	return audits, nil
}

// allowArchives allows the archives among files, on whichever branch their Changes finished.
func (e *Engine) allowArchives(free *allowance, files []delta.File) error {
	added := archivesAddedBy(files)
	if len(added) == 0 {
		return nil
	}
	states, err := e.localStates()
	if err != nil {
		return err
	}
	glimpses, err := e.store.Glimpses(states)
	if err != nil {
		return err
	}
	for _, glimpse := range glimpses {
		if !added.hasOneOf(glimpse.State) {
			continue
		}
		c, err := e.store.Find(glimpse.Key)
		if err != nil {
			return err
		}
		if err := free.addFinishing(e, c); err != nil {
			return err
		}
	}
	return nil
}
