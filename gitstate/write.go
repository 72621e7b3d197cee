package gitstate

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ErrNoIdentity means that git does not know who the user is.
var ErrNoIdentity = errors.New("git does not know who you are")

// objectStore builds objects. go-git does it in SHA-1 repositories;
// it cannot encode SHA-256, so there git's plumbing stands in.
type objectStore interface {
	writeBlob(data []byte) (ID, error)
	writeTree(entries []TreeEntry) (ID, error)
	writeCommit(commit NewCommit) (ID, error)
	// flush returns once everything written is readable and on disk.
	flush() error
	// await is flush, but only if one of the revisions starts at something unflushed.
	await(revs []string) error
}

// Person is who did something, and when.
type Person struct {
	Name, Email string
	When        time.Time
}

func (p Person) String() string { return p.Name + " <" + p.Email + ">" }

// NewCommit is a commit to be written.
type NewCommit struct {
	Tree    ID
	Parents []ID
	Author  Person
	Message string
	// Sign has git sign the commit with the user's key.
	Sign bool
}

// Identity returns who a commit made now would be by or, while Committing, who makes it.
func (r *Repo) Identity() (Person, error) {
	role := "GIT_AUTHOR_IDENT"
	if r.Committing {
		role = "GIT_COMMITTER_IDENT"
	}
	ident, err := r.git.line("var", role)
	if says(err, "identity unknown") || says(err, "empty ident") {
		return Person{}, ErrNoIdentity
	} else if err != nil {
		return Person{}, err
	}
	return parsePerson(ident)
}

func parsePerson(ident string) (Person, error) {
	name, rest, _ := strings.Cut(ident, " <")
	email, date, _ := strings.Cut(rest, "> ")
	seconds, zone, _ := strings.Cut(date, " ")
	unix, err1 := strconv.ParseUint(seconds, 10, 62)
	offset, err2 := time.Parse("-0700", zone)
	if err1 != nil || err2 != nil {
		return Person{}, fmt.Errorf("cannot read git's identity %q", ident)
	}
	return Person{Name: name, Email: email, When: time.Unix(int64(unix), 0).In(offset.Location())}, nil
}

// WriteBlob stores data.
func (r *Repo) WriteBlob(data []byte) (ID, error) { return r.store.writeBlob(data) }

// WriteCommit stores a commit. It moves no ref.
func (r *Repo) WriteCommit(commit NewCommit) (ID, error) {
	if !commit.Sign {
		return r.store.writeCommit(commit)
	}
	if err := r.store.flush(); err != nil {
		return "", err
	}
	return commitTree(r.git, commit)
}
