package delta

import (
	"slices"
	"strings"

	"git-tenon/gitstate"
)

// askReflog settles what the branch's reflog knows: the commits that were made on
// it since the last record are own. If it reaches back that far, the rest are not.
func (a *attribution) askReflog() error {
	entries, err := a.repo.Reflog(a.scope.Branch)
	if err != nil {
		return err
	}
	slices.Reverse(entries)
	start := slices.IndexFunc(entries, func(e gitstate.ReflogEntry) bool {
		return e.ID == a.last.Tip || a.last.Tip == "" && strings.HasPrefix(e.Reason, "commit (initial)")
	})
	entries = entries[max(start, 0):]
	made := a.madeIn(entries)

	// A colleague's reflog has not seen what the starter did, and on a shared
	// branch it has the colleague's other work.
	atHome := slices.ContainsFunc(entries, func(e gitstate.ReflogEntry) bool {
		return a.isStarter(e.Mover) || made[e.ID] && a.isStarter(e.Author.Email)
	})
	for _, commit := range a.undecided(a.arrived) {
		switch {
		case made[commit.ID] && (atHome || !a.scope.OnBase):
			a.own[commit.ID] = true
		case !made[commit.ID] && start >= 0 && (atHome || !a.isStarter(commit.Author.Email)):
			a.own[commit.ID] = false
		}
	}
	return nil
}

func (a *attribution) isStarter(email string) bool {
	return strings.HasSuffix(strings.ToLower(a.scope.Starter), "<"+strings.ToLower(email)+">")
}

// madeIn finds the commits that the entries, oldest first, made and did not just
// bring in, and the copies that someone else has made of them.
func (a *attribution) madeIn(entries []gitstate.ReflogEntry) map[gitstate.ID]bool {
	unseen := graphOf(a.all())
	for _, entry := range entries {
		unseen[entry.ID] = entry.Commit
	}
	made := map[gitstate.ID]bool{}
	var written []Commit
	for i, entry := range entries {
		verb, detail, _ := strings.Cut(entry.Reason, ": ")
		switch _, onto, rebased := strings.Cut(detail, " onto "); {
		case entry.ID == a.last.Tip:
		case verb == "cherry-pick", verb == "commit (cherry-pick)", strings.HasPrefix(detail, "Merge made by"):
			made[entry.ID] = true
		case strings.HasPrefix(verb, "commit"), verb == "revert", verb == "am":
			made[entry.ID] = true
			if key := Key(entry.Commit); verb != "commit (amend)" || i > 0 && key != Key(entries[i-1].Commit) {
				written = append(written, Commit{ID: entry.ID, Key: key})
			}
		case rebased && strings.HasSuffix(verb, "(finish)"):
			unseen.take(gitstate.ID(onto))
			for _, commit := range unseen.take(entry.ID) {
				made[commit.ID] = true
			}
		}
		unseen.take(entry.ID)
	}

	// Listed first, what is known to be own gets its key before a look-alike.
	var known, rest []gitstate.Commit
	for _, commit := range a.all() {
		if made[commit.ID] || a.isOwn(commit) {
			known = append(known, commit)
		} else {
			rest = append(rest, commit)
		}
	}
	for id := range Recognise(append(known, rest...), written) {
		made[id] = true
	}
	return made
}
