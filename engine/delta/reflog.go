package delta

import (
	"slices"
	"strings"

	"git-tenon/gitstate"
)

// askReflog settles what the branch's reflog knows: the commits that were made on
// it since the last record are own. If it reaches back that far, what came
// in from the base is not.
func (a *attribution) askReflog() error {
	entries, err := a.reflog()
	if err != nil {
		return err
	}
	slices.Reverse(entries)
	start := slices.IndexFunc(entries, func(e gitstate.ReflogEntry) bool {
		return e.ID == a.last.Tip || a.last.Tip == "" && strings.HasPrefix(e.Reason, "commit (initial)")
	})
	entries = entries[max(start, 0):]
	config, err := a.repo.Config()
	if err != nil {
		return err
	}
	made, merged := a.follow(entries, config.Get("branch."+a.scope.Branch+".merge"))

	// A colleague's reflog has not seen what the starter did, and on a shared
	// branch it has the colleague's other work.
	atHome := slices.ContainsFunc(entries, func(e gitstate.ReflogEntry) bool {
		return a.isStarter(e.Mover) || made[e.ID] && a.isStarter(e.Author.Email)
	})
	for _, commit := range a.undecided(a.arrived) {
		switch {
		case made[commit.ID] && (atHome || !a.scope.OnBase):
			a.own[commit.ID] = true
		case !made[commit.ID] && !merged[commit.ID] && start >= 0 && (atHome || !a.isStarter(commit.Author.Email)):
			a.own[commit.ID] = false
		}
	}
	return nil
}

func (a *attribution) isStarter(email string) bool {
	return strings.HasSuffix(strings.ToLower(a.scope.Starter), "<"+strings.ToLower(email)+">")
}

// fromElsewhere reports whether the reflog's verb is a merge or a pull of another
// branch than the base. What that brings may be own work or the base's.
func (a *attribution) fromElsewhere(verb, upstream string) bool {
	words := strings.Fields(verb)
	switch {
	case strings.HasPrefix(verb, "pull"), strings.HasPrefix(verb, "merge @{"), verb == "merge FETCH_HEAD":
		words = append(words, upstream)
	case !strings.HasPrefix(verb, "merge "):
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(a.scope.BaseNames, func(base string) bool { return base != "" && strings.HasSuffix("/"+word, "/"+base) })
	})
}

// follow goes through the entries, oldest first. It finds the commits that they
// made, with any copies of those, and the ones that they merged from elsewhere.
func (a *attribution) follow(entries []gitstate.ReflogEntry, upstream string) (made, merged map[gitstate.ID]bool) {
	unseen := graphOf(a.all())
	for _, entry := range entries {
		unseen[entry.ID] = entry.Commit
	}
	made, merged = map[gitstate.ID]bool{}, map[gitstate.ID]bool{}
	var written []Commit
	for i, entry := range entries {
		verb, detail, _ := strings.Cut(entry.Reason, ": ")
		bring := func(tip gitstate.ID) {
			elsewhere := a.fromElsewhere(verb, upstream)
			for _, commit := range unseen.take(tip) {
				merged[commit.ID] = elsewhere
			}
		}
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
			bring(gitstate.ID(onto))
			for _, commit := range unseen.take(entry.ID) {
				made[commit.ID] = true
			}
		}
		bring(entry.ID)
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
	return made, merged
}
