package engine

import (
	"slices"

	"git-tenon/engine/delta"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// addByDelta adds the Changes whose commits were squashed beyond recognition, by
// their files, and the one that was named. The newest are asked first, as they
// lead to those that they were built on.
func (v *verifier) addByDelta(audits, others []*audit) ([]*audit, error) {
	entries, err := v.real.Entries()
	if err != nil {
		return nil, err
	}
	actual := &delta.Snapshot{Entries: entries}
	add := func(a *audit) {
		later := slices.IndexFunc(append(slices.Clone(audits), nil), func(b *audit) bool {
			return b == nil || a.carries(b) || !b.carries(a) && a.compareAge(b) < 0
		})
		audits = slices.Insert(audits, later, a)
	}
	for _, a := range others {
		a.absent = true
	}
	waiting, err := v.unmerged(slices.DeleteFunc(slices.Clone(others), func(a *audit) bool { return !a.sharesFileWith(actual) }))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(waiting, func(a, b *audit) int { return b.compareAge(a) })
	for more := true; more; {
		more = false
		for _, a := range waiting {
			if !a.absent {
				continue
			}
			if found, err := a.foundByDelta(actual, audits); err != nil {
				return nil, err
			} else if found {
				a.absent, more = false, true
				add(a)
			}
		}
	}
	if i := slices.IndexFunc(others, func(a *audit) bool { return a.named && a.absent }); i >= 0 {
		// With no other in sight, the user's word says whose unrecorded commits these are.
		others[i].absent = len(audits) > 0 || !others[i].glimpse.IsActive()
		add(others[i])
	}
	return audits, nil
}

func (a *audit) sharesFileWith(actual *delta.Snapshot) bool {
	work := a.glimpse.Work
	return slices.ContainsFunc(work.Commits, func(c delta.Commit) bool { return c.Visit != 0 }) &&
		slices.ContainsFunc(work.Entries, func(entry delta.Entry) bool { return actual.Entry(string(entry.Path)) != nil })
}

// unmerged leaves out the Changes whose last commit the base has. It asks git of all
// at once, as a file that many edit is shared with much of the project's past.
func (v *verifier) unmerged(audits []*audit) ([]*audit, error) {
	var recorded []string
	for _, a := range audits {
		recorded = append(recorded, string(a.glimpse.Work.Tip))
	}
	described, err := v.e.repo.Describe(store.IDs(recorded...)...)
	if err != nil {
		return nil, err
	}
	tips := gitstate.Range{Commits: described}.IDs()
	ahead, err := v.e.repo.Range(tips, []gitstate.ID{v.base})
	here, beyondBase := delta.SetOf(tips), delta.SetOf(ahead.IDs())
	return slices.DeleteFunc(audits, func(a *audit) bool { return here[a.glimpse.Work.Tip] && !beyondBase[a.glimpse.Work.Tip] }), err
}

func (a *audit) foundByDelta(actual *delta.Snapshot, found []*audit) (bool, error) {
	if (a.branchTip != "" || slices.ContainsFunc(found, a.carries)) && a.startsFrom(actual) {
		return true, nil
	}
	work := a.glimpse.Work
	differences, err := a.v.real.Differences(work)
	if err != nil || slices.ContainsFunc(differences, func(file delta.File) bool { return work.Entry(string(file.Path)) != nil }) {
		return false, err
	}
	// A twin of work that another Change answers for is no concern of this range.
	twin := slices.ContainsFunc(found, func(b *audit) bool {
		return !b.void() && !a.carries(b) && !b.carries(a) &&
			!slices.ContainsFunc(work.Entries, func(entry delta.Entry) bool { return b.glimpse.Work.Entry(string(entry.Path)) == nil })
	})
	return !twin, nil
}

// carries reports whether another Change was built on this one's work.
func (a *audit) carries(other *audit) bool {
	own, later := a.glimpse.Work.Commits, other.glimpse.Work
	if len(own) == 0 || own[len(own)-1].Visit == 0 {
		return false
	}
	last := own[len(own)-1]
	return slices.Contains(later.Floor, last.ID) || slices.ContainsFunc(later.Commits, func(c delta.Commit) bool { return c.Key == last.Key && c.Visit == 0 })
}

// startsFrom tells a Change whose work is still to be merged from one whose work
// the base has taken in by a squash.
func (a *audit) startsFrom(actual *delta.Snapshot) bool {
	return slices.ContainsFunc(a.glimpse.Work.Entries, func(entry delta.Entry) bool {
		now := actual.Entry(string(entry.Path))
		return now != nil && now.Base == entry.Base
	})
}
