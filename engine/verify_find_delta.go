package engine

import (
	"slices"

	"git-tenon/engine/delta"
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
	var waiting []*audit
	for _, a := range others {
		if may, err := a.mayBeIn(actual); err != nil {
			return nil, err
		} else if a.absent = true; may {
			waiting = append(waiting, a)
		}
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

// mayBeIn is false of a Change that shares no file with the range, or that the base has.
func (a *audit) mayBeIn(actual *delta.Snapshot) (bool, error) {
	work := &a.glimpse.Work
	if !slices.ContainsFunc(work.Commits, func(c delta.Commit) bool { return c.Visit != 0 }) ||
		!slices.ContainsFunc(work.Entries, func(entry delta.Entry) bool { return actual.Entry(string(entry.Path)) != nil }) {
		return false, nil
	}
	merged, err := a.v.inHistory(work.Tip, a.v.base)
	return !merged, err
}

func (a *audit) foundByDelta(actual *delta.Snapshot, found []*audit) (bool, error) {
	if (a.branchTip != "" || slices.ContainsFunc(found, a.carries)) && a.startsFrom(actual) {
		return true, nil
	}
	work := &a.glimpse.Work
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
	own, later := a.glimpse.Work.Commits, &other.glimpse.Work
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
