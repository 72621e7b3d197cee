package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// These check the values in fetched state that later reach git or the disk.

// isSafeName reports whether a file of that name stays in its folder, and out of
// git's, on every system.
func isSafeName(name string) bool {
	// Windows drops trailing dots and spaces, and macOS characters without width.
	plain := strings.ToLower(strings.TrimRight(strings.Map(func(r rune) rune {
		if r >= 0x200c && r <= 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x206a && r <= 0x206f || r == 0xfeff {
			return -1
		}
		return r
	}, name), ". "))
	file, _, _ := strings.Cut(plain, ":")
	return plain != "" && file != ".git" && file != "git~1" && !strings.ContainsAny(name, "/\\\x00")
}

// checkPaths admits whatever git admits in a project's tree.
func checkPaths(paths ...text.RawPath) error {
	for _, path := range paths {
		for name := range strings.SplitSeq(string(path), "/") {
			if name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git") || strings.ContainsRune(name, 0) {
				return fmt.Errorf("has the unsafe path %q", text.Cut(string(path), 200))
			}
		}
	}
	return nil
}

func checkIDs[T ~string](ids ...T) error {
	for _, id := range ids {
		if id != "" && !gitstate.ID(id).Valid() {
			return fmt.Errorf("has %q where an object id belongs", text.Cut(string(id), 80))
		}
	}
	return nil
}

// IsBranch reports whether name can be a Change's branch. JSON would store any
// but UTF-8 as another name.
func IsBranch(name string) bool {
	return name != "HEAD" && utf8.ValidString(name) && !strings.HasPrefix(name, "-") && gitstate.ValidRef(gitstate.BranchPrefix+name)
}

func isKey(key string) bool {
	at := strings.LastIndexByte(key, '-')
	return at > 0 && change.ValidateName(key[:at]) == nil && change.IsID(key[at+1:])
}

func checkState(key string, s *change.State) error {
	if s.Key != key || !isKey(key) || !change.IsID(s.ID) {
		return fmt.Errorf("belongs to the Change %q", text.Cut(s.Key, 240))
	}
	for i, branch := range []string{s.Branch, s.Base, s.Trunk} {
		if (i == 0 || branch != "") && !IsBranch(branch) {
			return fmt.Errorf("names the invalid branch %q", text.Cut(branch, 200))
		}
	}
	for other := range s.Dependencies {
		if !isKey(other) {
			return fmt.Errorf("depends on %q, which is no Change", text.Cut(other, 240))
		}
	}
	marks := []change.Mark{s.Seen, s.Inherited, s.Final, s.Frozen, s.Visit.Entry}
	for _, review := range slices.Concat(s.Visit.Requests, s.Visit.Approvals) {
		marks = append(marks, review.Work)
	}
	ids := []string{s.LastRecord, s.Journal.Tree}
	for _, mark := range marks {
		ids = append(append(ids, mark.Snapshot, mark.Tip), mark.Floor...)
	}
	return errors.Join(checkIDs(ids...), checkPaths(s.Visit.Read...))
}

func checkSnapshot(data []byte) error {
	var snapshot delta.Snapshot
	if err := decodeBulk(data, &snapshot); err != nil {
		return err
	}
	ids := slices.Concat(snapshot.Floor, snapshot.Settled, []gitstate.ID{snapshot.Tip})
	for _, commit := range snapshot.Commits {
		ids = append(ids, commit.ID)
	}
	for _, entry := range snapshot.Entries {
		if err := errors.Join(checkPaths(entry.Path), checkIDs(entry.Base, entry.New)); err != nil {
			return err
		}
	}
	return checkIDs(ids...)
}

// checkRecord checks the record of the visit that is open in c.
func checkRecord(data []byte, c *Change) error {
	var record Record
	if err := decodeBulk(data, &record); err != nil {
		return err
	}
	if record.Number != c.Visit.Number || record.Step != c.Visit.Step || record.Previous != c.LastRecord {
		return errors.New("is the record of another visit")
	}
	for _, file := range slices.Concat(record.Files, record.Earlier) {
		if err := errors.Join(checkPaths(file.Path), checkIDs(file.Old, file.Blob, file.OldBase, file.Base)); err != nil {
			return err
		}
	}
	return errors.Join(checkIDs(record.Commits...), checkPaths(slices.Concat(record.Resolved, record.Lost)...))
}
