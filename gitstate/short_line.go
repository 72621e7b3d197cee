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
	longestLine = 8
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
	base := r.newestInLine(exclude)
	var line []Commit
	for id := include[0]; id != base; id = line[len(line)-1].Parents[0] {
		if base == "" || len(line) == longestLine || slices.Contains(exclude, id) {
			return nil, false
		}
		object, err := r.require(id, "commit")
		commit, plain := parsePlainCommit(object)
		if err != nil || !plain {
			return nil, false
		}
		line = append(line, commit)
	}
	slices.Reverse(line)
	return line, true
}

// newestInLine returns the commit that has all the others just beneath it, or "".
func (r *Repo) newestInLine(commits []ID) ID {
	if len(commits) == 1 {
		return commits[0]
	}
	var revs []string
	for _, commit := range commits {
		for back := 1; back <= nearby; back++ {
			revs = append(revs, fmt.Sprintf("%s~%d", commit, back))
		}
	}
	beneath, err := r.Stat(revs...)
	for i, commit := range commits {
		others := slices.DeleteFunc(slices.Clone(commits), func(other ID) bool {
			return other == commit || slices.ContainsFunc(beneath[i*nearby:][:nearby], func(o Object) bool { return o.ID == other })
		})
		if err == nil && len(others) == 0 {
			return commit
		}
	}
	return ""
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
