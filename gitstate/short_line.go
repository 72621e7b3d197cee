package gitstate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// longestLine bounds the time that is lost on a branch that turns out to be longer.
	longestLine = 12
	// nearby is how many commits a remote's copy of the base may lag behind.
	nearby = 3
)

// shortLine answers [Repo.Range] without a process for the usual branch: a few plain
// commits on top of a base that has not moved. For anything else, and after any
// failure, it reports false, and git has to be asked.
func (r *Repo) shortLine(include, exclude []ID) ([]Commit, bool) {
	if len(include) != 1 || len(exclude) == 0 || len(exclude) > nearby || r.Shallow() || exists(filepath.Join(r.CommonDir, "info", "grafts")) {
		return nil, false
	}
	// A partial clone would ask its remote for a commit that has been pruned.
	if config, err := r.Config(); err != nil || len(config.Subsections("remote", "promisor")) > 0 {
		return nil, false
	}
	revs := firstParents(nil, include[0], longestLine)
	for _, commit := range exclude {
		revs = firstParents(revs, commit, nearby)
	}
	found, err := r.Stat(revs...)
	if err != nil {
		return nil, false
	}
	ids := make([]ID, len(found))
	for i, object := range found {
		ids[i] = object.ID
	}
	// The line ends at the first excluded commit, which must have the others just beneath it.
	length := slices.IndexFunc(ids[:longestLine+1], func(id ID) bool { return slices.Contains(exclude, id) })
	if length < 0 {
		return nil, false
	}
	beneath := ids[longestLine+1+slices.Index(exclude, ids[length])*(nearby+1):][:nearby+1]
	if slices.ContainsFunc(exclude, func(id ID) bool { return !slices.Contains(beneath, id) }) {
		return nil, false
	}
	objects, err := r.Read(Strings(ids[:length])...)
	var line []Commit
	for _, object := range slices.Backward(objects) {
		commit, plain := parsePlainCommit(object)
		if !plain {
			return nil, false
		}
		line = append(line, commit)
	}
	return line, err == nil
}

// firstParents appends the revisions of a commit and of n commits beneath it.
func firstParents(revs []string, commit ID, n int) []string {
	for back := range n + 1 {
		revs = append(revs, fmt.Sprintf("%s~%d", commit, back))
	}
	return revs
}

// parsePlainCommit reads a commit as rev-list shows it, if it has one parent and
// nothing that git would tidy or convert.
func parsePlainCommit(object Object) (Commit, bool) {
	head, message, _ := strings.Cut(string(object.Data), "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSuffix(message, "\n"), "\n\n")
	fields := strings.SplitN(head, "\n", 4)
	if len(fields) < 4 || strings.Contains(fields[3], "\nencoding ") || strings.Contains(fields[3], "\nauthor ") ||
		subject == "" || strings.ContainsAny(subject, "\n\x00") || subject != strings.TrimSpace(subject) || !utf8.Valid(object.Data) {
		return Commit{}, false
	}
	parent, hasParent := strings.CutPrefix(fields[1], "parent ")
	author, hasAuthor := strings.CutPrefix(fields[2], "author ")
	who, err := parsePerson(author)
	if !hasParent || !hasAuthor || err != nil || who.Name != strings.TrimSpace(who.Name) || strings.ContainsAny(who.Name+who.Email, "<>\x00") {
		return Commit{}, false
	}
	who.When = time.Unix(who.When.Unix(), 0)
	return Commit{ID: object.ID, Parents: []ID{ID(parent)}, Author: who, Subject: subject}, true
}
