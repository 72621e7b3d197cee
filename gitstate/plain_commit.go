package gitstate

import (
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"
)

// ownsHistory is false where a fetch or a setting can change a commit's parents, and
// in a partial clone, whose cat-file would ask its remote for a commit that has been pruned.
func (r *Repo) ownsHistory() bool {
	config, err := r.Config()
	return err == nil && len(config.Subsections("remote", "promisor")) == 0 &&
		!r.Shallow() && !exists(filepath.Join(r.CommonDir, "info", "grafts"))
}

// plainCommit reads a commit as rev-list shows it where [Repo.ownsHistory], if it has
// nothing that git would tidy or convert. Otherwise, and after any failure, it reports false.
func (r *Repo) plainCommit(id ID) (Commit, bool) {
	object, err := r.require(id, "commit")
	head, message, _ := strings.Cut(string(object.Data), "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSuffix(message, "\n"), "\n\n")
	if err != nil || subject == "" || strings.ContainsAny(subject, "\n\x00") || subject != strings.TrimSpace(subject) || !utf8.Valid(object.Data) {
		return Commit{}, false
	}
	commit := Commit{ID: object.ID, Subject: subject}
	_, head, _ = strings.Cut(head, "\n") // the tree
	for strings.HasPrefix(head, "parent ") {
		var parent string
		parent, head, _ = strings.Cut(head[len("parent "):], "\n")
		commit.Parents = append(commit.Parents, ID(parent))
	}
	author, rest, _ := strings.Cut(head, "\n")
	author, hasAuthor := strings.CutPrefix(author, "author ")
	who, err := parsePerson(author)
	if !hasAuthor || err != nil || who.Name != strings.TrimSpace(who.Name) || strings.ContainsAny(who.Name+who.Email, "<>\x00") ||
		!strings.HasPrefix(rest, "committer ") || strings.Contains(rest, "\nencoding ") || strings.Contains(rest, "\nauthor ") {
		return Commit{}, false
	}
	commit.Author = Person{who.Name, who.Email, time.Unix(who.When.Unix(), 0)}
	return commit, true
}
