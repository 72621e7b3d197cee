// Package provenance owns the evidence of which skill wrote what. Whenever a
// skill starts or ends, every version of a file that exists is entered in a
// ledger; a version first seen after one skill ran alone is that skill's. It
// never touches git, and imports nothing of ours.
package provenance

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Version is one content of one path. An empty Blob is the file's deletion.
type Version struct {
	Path, Blob string
	// Base is the blob that the Change's work on the path starts from.
	Base string
}

// Commit is one of the Change's own commits.
type Commit struct{ Key, Author string }

// Ledger is what one visit has seen. It is published with the Change, while the
// files in it may never be, so it has hashes in place of their names and ids.
type Ledger struct {
	// Skill has been running alone since the last look, which Actor took in the
	// checkout Place. It is empty if none has, or if that look saw no checkout.
	Skill string `json:"skill,omitempty"`
	Actor string `json:"actor,omitempty"`
	Place string `json:"place,omitempty"`
	// Commits has the sorted keys of the commits at the last look.
	Commits []string `json:"commits,omitempty"`
	// Authors maps each version to its skill, or to "" where that is unknown.
	Authors map[string]string `json:"authors,omitempty"`
	// Bases maps each path to the base that it had at the last look.
	Bases map[string]string `json:"bases,omitempty"`
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:12])
}

func (v Version) key() string { return digest(v.Path + "\x00" + v.Blob) }

// Doubt credits nobody with what is new since the last look, unless running is
// still the one skill that runs and nobody else has committed meanwhile.
func (l *Ledger) Doubt(running []string, commits []Commit) {
	foreign := slices.ContainsFunc(commits, func(commit Commit) bool {
		_, known := slices.BinarySearch(l.Commits, commit.Key)
		return !known && commit.Author != l.Actor
	})
	if foreign || !slices.Equal(running, []string{l.Skill}) {
		l.Skill = ""
	}
}

// Author returns the skill that wrote a version, or "".
func (l *Ledger) Author(v Version) string {
	if skill, seen := l.Authors[v.key()]; seen {
		return skill
	}
	// Updating from the base makes a new version of a file that nobody edited.
	if base, seen := l.Bases[digest(v.Path)]; seen && base != digest(v.Base) {
		return ""
	}
	return l.Skill
}

// Look is the work at one moment.
type Look struct {
	Actor string
	// Checkout is the folder that has the branch, or "" if it is out of sight.
	Checkout               string
	Commits                []Commit
	Committed, Uncommitted []Version
}

// Enter records a look, after which the given skills are running.
func (l *Ledger) Enter(look Look, running []string) {
	if l.Authors == nil {
		l.Authors = map[string]string{}
	}
	if l.Bases == nil {
		l.Bases = map[string]string{}
	}
	for _, v := range look.Committed {
		l.Authors[v.key()] = l.Author(v)
	}
	place := digest(look.Actor + "\x00" + look.Checkout)
	if place != l.Place {
		l.Skill = "" // what lay about in another checkout was never seen
	}
	for _, v := range look.Uncommitted {
		l.Authors[v.key()] = l.Author(v)
	}
	for _, v := range slices.Concat(look.Committed, look.Uncommitted) {
		l.Bases[digest(v.Path)] = digest(v.Base)
	}

	l.Skill, l.Actor, l.Place, l.Commits = "", look.Actor, place, nil
	if len(running) == 1 && look.Checkout != "" {
		l.Skill = running[0]
	}
	for _, commit := range look.Commits {
		l.Commits = append(l.Commits, commit.Key)
	}
	slices.Sort(l.Commits)
}
