package guard

import "git-tenon/engine/text"

// Stray is a file that the user may think is there, and why it does not count.
type Stray struct {
	Path string
	Why  Why
}

// Why is what keeps a file out of the judged content.
type Why int

// The reasons. The zero value means that there is no such file.
const (
	Untracked Why = iota + 1
	Ignored
	Unstaged
	Uncommitted
)

// blocker explains the stray file, or is nil if there is none.
func (s Stray) blocker(at Situation) *Blocker {
	shown, word := text.Path(s.Path), at.Pathspec(s.Path)
	switch s.Why {
	case Untracked:
		return block("%s exists but is untracked", shown).WithHint("git add -- %s, then commit", word)
	case Ignored:
		return block("%s exists but is ignored", shown).WithHint("git add --force -- %s, then commit", word)
	case Unstaged:
		return block("%s is changed but unstaged", shown).WithHint("git add -- %s, then commit", word)
	case Uncommitted:
		return block("%s is staged but not committed", shown).WithHint("git commit")
	}
	return nil
}
