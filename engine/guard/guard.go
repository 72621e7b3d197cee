// Package guard owns the conditions that a step or an edge can set: a file for
// each kind, over a small read-only view of the Change. It never touches git, and
// imports only engine's fault, pattern, tasklist and text.
package guard

import (
	"fmt"
	"io/fs"

	"git-tenon/engine/fault"
	"git-tenon/engine/pattern"
)

// Blocker is one unmet condition.
type Blocker struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Hint says how to meet it. Command is the git tenon command that does, if
	// running one is all that it takes.
	Hint    string `json:"hint"`
	Command string `json:"command,omitempty"`
	// Refused says that the guard's command may not run, which no work on the Change mends.
	Refused bool `json:"-"`
}

// Block starts a blocker with its message.
func Block(code, format string, args ...any) *Blocker {
	return &Blocker{Code: code, Message: fmt.Sprintf(format, args...)}
}

func block(format string, args ...any) *Blocker { return Block("", format, args...) }

// WithHint sets the way on.
func (b *Blocker) WithHint(format string, args ...any) *Blocker {
	b.Hint = fmt.Sprintf(format, args...)
	return b
}

// WithCommand sets the command that is the way on.
func (b *Blocker) WithCommand(command string) *Blocker {
	b.Hint, b.Command = command, command
	return b
}

// Situation is where a guard is asked.
type Situation struct {
	View
	// Change is the Change's name.
	Change string
	// Steps are the Plan's, and Current is the position of the one being judged.
	Steps   []Step
	Current int
	// Freezes says that the way out freezes the build, and FailsVerification that
	// it marks the verification as failed.
	Freezes, FailsVerification bool
}

// Step is what a step can be called.
type Step struct{ ID, Label string }

// View is what guards may know. Each answer is worked out when first asked for.
type View interface {
	// Command words a git tenon command for this Change, to be pasted.
	Command(verb string, args ...string) string
	// Pathspec words a path for a git command, to be pasted in the user's folder.
	Pathspec(name string) string
	Field(name string) string
	// Content is the files being judged.
	Content() fs.FS
	// Touched lists the paths that this visit added, modified or deleted.
	Touched() ([]string, error)
	// Wrote reports whether a visit of this step added or modified a match that still exists.
	Wrote(pattern.Pattern) (bool, error)
	// Stray finds a match in the working tree that the judged content lacks or has otherwise.
	Stray(pattern.Pattern) (Stray, error)
	// Thawed lists what has changed since the build was frozen, apart from what may.
	Thawed() (paths []string, frozen bool, err error)
	// OpenDependencies names the Changes that this one waits for.
	OpenDependencies() ([]string, error)
	// Queued reports whether the Change waits for, or is held by, another runner.
	Queued() bool
	// SkillsToRun lists the step's skills and executors that have not run in this visit.
	SkillsToRun() []string
	// Outcome gives the verdict of a guard that starts a command.
	Outcome(Spec) (*Blocker, error)
}

// Check returns what stands in the way of one guard, or nil if it passes.
func Check(spec Spec, at Situation) (*Blocker, error) {
	kind, known := Lookup(spec.Type)
	if !known {
		return nil, fault.New("format-too-new", "this git-tenon does not know the guard %q", spec.Type).WithHint("upgrade git-tenon")
	}
	blocker, err := kind.check(spec, at)
	if blocker != nil {
		blocker.Code = spec.Type
	}
	return blocker, err
}

func (at Situation) step() string { return at.Steps[at.Current].ID }

// folder is where the Change keeps its OpenSpec documents.
func (at Situation) folder() string { return "openspec/changes/" + at.Change }
