package gitstate

import (
	"bytes"
	"fmt"
)

// plumbingStore has git build objects, at a process each.
type plumbingStore struct{ repo *Repo }

func writeObject(git runner, input []byte, args ...string) (ID, error) {
	id, err := git.input(input).line(append([]string{"-c", "core.fsync=loose-object"}, args...)...)
	return ID(id), err
}

func (s plumbingStore) writeBlob(data []byte) (ID, error) {
	return writeObject(s.repo.git, data, "hash-object", "-w", "--stdin")
}

func (s plumbingStore) writeTree(entries []TreeEntry) (ID, error) {
	var listing bytes.Buffer
	for _, entry := range entries {
		kind := "blob"
		if entry.Mode == ModeTree {
			kind = "tree"
		}
		fmt.Fprintf(&listing, "%o %s %s\t%s\x00", entry.Mode, kind, entry.ID, entry.Name)
	}
	return writeObject(s.repo.git, listing.Bytes(), "mktree", "-z")
}

func (s plumbingStore) writeCommit(c NewCommit) (ID, error) { return commitTree(s.repo.git, c) }

func commitTree(git runner, c NewCommit) (ID, error) {
	date := fmt.Sprintf("@%d %s", c.Author.When.Unix(), c.Author.When.Format("-0700"))
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		git = git.with(role+"NAME="+c.Author.Name, role+"EMAIL="+c.Author.Email, role+"DATE="+date)
	}
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", string(c.Tree)}
	for _, parent := range c.Parents {
		args = append(args, "-p", string(parent))
	}
	if c.Sign {
		git, args = git.asUser(), append(args, "-S")
	}
	return writeObject(git, []byte(c.Message), args...)
}

func (plumbingStore) flush() error         { return nil }
func (plumbingStore) await([]string) error { return nil }
