package engine

import (
	"slices"

	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

const (
	codeUncovered   = "uncovered-commits"
	codeAfterFinish = "changed-after-finish"
)

// stretch is a part of the range that ends at a commit, and the Changes that
// answer for it: one, or several whose commits were squashed or interwoven.
type stretch struct {
	audits []*audit
	end    gitstate.ID
	work   *delta.Work
	// rest is what they do not account for.
	rest []delta.File
}

func endsOf(stretches []stretch) (ends []gitstate.ID) {
	for _, s := range stretches {
		ends = append(ends, s.end)
	}
	return ends
}

func restOf(stretches []stretch) (count int) {
	for _, s := range stretches {
		count += len(s.rest)
	}
	return count
}

// cover holds the real work against the Changes' trails, from the base upwards.
func (v *verifier) cover(audits []*audit) (stretches []stretch, err error) {
	free := &allowance{exempt: v.rules.Exempts()}
	live := slices.DeleteFunc(slices.Clone(audits), func(a *audit) bool { return a.trail == nil || a.absent })
	for _, a := range live {
		if err := free.addFinishing(v.e, a.Change); err != nil {
			return nil, err
		}
	}
	for _, a := range live {
		if stretches, err = v.extend(stretches, a, free); err != nil {
			return nil, err
		}
	}
	// What is left is how head differs from the plain merge of all that is covered.
	top := stretch{end: v.head}
	if !slices.Contains(endsOf(stretches), v.head) {
		if top.work, err = v.measure(v.head, endsOf(stretches)...); err != nil {
			return nil, err
		}
		if top.rest, err = top.work.Unaccounted(); err != nil {
			return nil, err
		}
		top.rest = free.rest(top.rest)
		if i := slices.IndexFunc(live, func(a *audit) bool { return a.end == v.head }); i >= 0 {
			top.audits = live[i : i+1]
		}
	}
	return append(stretches, top), nil
}

// maxJoined limits how many Changes are tried together, as each try costs a diff.
const maxJoined = 16

// extend adds a Change to the stretches: alone if that leaves nothing over, or else
// joined with the last few, in whichever way leaves least.
func (v *verifier) extend(stretches []stretch, a *audit, free *allowance) (best []stretch, err error) {
	ends := []gitstate.ID{a.end}
	if !a.IsActive() {
		ends = append(ends, gitstate.ID(a.Final.Tip), a.anchor(), v.head)
	}
	members := []*audit{a}
	for kept := len(stretches); kept >= max(0, len(stretches)-maxJoined); kept-- {
		if kept < len(stretches) {
			members = slices.Concat(stretches[kept].audits, members)
		}
		for i, end := range ends {
			if i > 0 && v.place[end] == 0 || slices.Contains(ends[:i], end) {
				continue
			}
			next, err := v.account(members, end, endsOf(stretches[:kept]))
			if err != nil {
				return nil, err
			}
			next.rest = free.rest(next.rest)
			if tried := append(slices.Clone(stretches[:kept]), next); best == nil || restOf(tried) < restOf(best) {
				best = tried
			}
			if restOf(best) == 0 {
				return best, nil
			}
		}
	}
	return best, nil
}

func (v *verifier) account(audits []*audit, end gitstate.ID, covered []gitstate.ID) (s stretch, err error) {
	s = stretch{audits: audits, end: end}
	if s.work, err = v.measure(end, covered...); err != nil {
		return s, err
	}
	trails := make([]*delta.Trail, len(audits))
	for i, a := range audits {
		trails[i] = a.trail
	}
	s.rest, err = s.work.Unaccounted(trails...)
	return s, err
}

// explain says what is left over of a stretch: work that came to a finished
// Change afterwards, or work that never was a Change's. It returns the findings
// that no reported Change has.
func (v *verifier) explain(s stretch, all []*audit) ([]Unmet, error) {
	if len(s.rest) == 0 {
		return nil, nil
	}
	paths := delta.Paths(s.rest)
	changes, err := s.work.Changes()
	if err != nil {
		return nil, err
	}
	left := map[string]bool{}
	for _, path := range paths {
		left[path] = true
	}
	var stray []gitstate.ID
	for _, commit := range s.work.Commits {
		if !v.taken[commit.ID] && slices.ContainsFunc(changes[commit.ID], func(c gitstate.FileChange) bool { return left[c.Path] }) {
			stray = append(stray, commit.ID)
		}
	}
	if missing, err := v.missingState(stray); missing != nil || err != nil {
		return findingsOf(missing), err
	}

	if len(s.audits) > 0 {
		last := s.audits[len(s.audits)-1]
		if !last.IsActive() && (len(stray) == 0 || v.place[stray[0]] > last.firstPlace()) {
			blocker := guard.Block(codeAfterFinish, "the work is not what %s finished with: %s changed since", last.Name, text.Paths(paths)).
				WithHint("take that back, start a Change for it with git tenon init <change> --adopt, or go on with this one: %s", last.command("task reopen"))
			last.block("", blocker, paths...)
			if last.reported() {
				return nil, nil
			}
			return last.findings[len(last.findings)-1:], nil
		}
	}
	return []Unmet{v.uncoveredFinding(stray, paths, all)}, nil
}

// firstPlace is the position of the Change's oldest commit in the range, or zero.
func (a *audit) firstPlace() (first int) {
	for id := range a.commits {
		if place := a.v.place[id]; first == 0 || place < first {
			first = place
		}
	}
	return first
}

func (v *verifier) uncoveredFinding(commits []gitstate.ID, paths []string, all []*audit) Unmet {
	blocker := guard.Block(codeUncovered, "no Change covers the work on %s", text.Paths(paths))
	if len(commits) > 0 {
		short := make([]string, len(commits))
		for i, id := range commits {
			short[i] = id.Short()
		}
		blocker.Message += ", in " + text.Count(len(commits), "commit") + ": " + text.List(short, 5)
	}
	blocker.WithHint("start one with git tenon init <change> --adopt; if there is one, its author publishes it with git tenon sync")
	for _, a := range all {
		switch {
		case a.absent:
		case a.void():
			blocker.Message += "; " + a.glimpse.Name + " was given up (" + string(a.glimpse.Status) + "), and covers nothing"
		case a.glimpse.IsActive():
			blocker.WithHint("if it is this Change's: %s", a.command("task adopt"))
		}
	}
	return Unmet{Blocker: *blocker, Paths: firstPaths(paths)}
}
