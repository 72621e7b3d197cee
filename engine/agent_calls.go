package engine

import (
	"os"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/delta"
	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// These answer an agent host about the current branch's active Change. With no
// such Change they allow everything and record nothing. A refusal is a fault
// that exits with [fault.Blocked].

// activeHere returns the current branch's active Change, or nil.
func (e *Engine) activeHere() (*store.Change, error) {
	if e.repo.Branch == "" {
		return nil, nil
	}
	changes, err := e.store.ActiveOn(e.repo.Branch)
	if len(changes) == 0 || err != nil {
		return nil, err
	}
	return changes[0], nil
}

// InChange reports whether the current branch has an active Change.
func (e *Engine) InChange() (bool, error) {
	c, err := e.activeHere()
	return c != nil, err
}

// CheckRules refuses a command that the user's rules deny, or those in the
// working tree at top. It needs no Engine, so it starts no git.
func CheckRules(top, script string) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	rules, _, err := command.LoadRules(disk.ConfigDir(), root.FS())
	if err != nil || len(rules) == 0 {
		return err
	}
	if verdict := rules.Judge(script); verdict.Decision == command.Deny {
		return fault.New(command.CodeDenied, "this command is denied: %s", verdict.Reason).
			WithHint("do without it, or ask the user").WithExit(fault.Blocked)
	}
	return nil
}

// CheckEdit refuses to edit a path that would keep the step from going forward.
func (e *Engine) CheckEdit(path string) error {
	c, err := e.activeHere()
	if c == nil {
		return err
	}
	spec, err := e.forbidding(c, c.CurrentStep().Guards, path)
	if spec == nil && err == nil {
		// An edge's guard counts only if no other way forward would take the edit.
		for _, edge := range c.Plan.Forward(c.CurrentStep()) {
			if spec, err = e.forbidding(c, edge.Guards, path); spec == nil {
				break
			}
		}
	}
	if spec == nil {
		return err
	}
	// A conflict has to be resolved wherever it is. The commit and the push judge the result.
	if operation, err := e.repo.Operation(); err != nil || operation.Name != "" {
		return err
	}
	rule := "may touch only"
	if spec.Type == guard.ProtectedPaths {
		rule = "must not touch"
	}
	return fault.New(spec.Type, "%s cannot be edited now: step %s of %s %s %s",
		text.Path(path), c.Step, c.Name, rule, strings.ReplaceAll(text.Paths(spec.Paths), "{change}", c.Name)).
		WithHint("leave it for another step; see git tenon status").WithExit(fault.Blocked)
}

// forbidding returns the first of the guards that forbids path, or nil.
func (e *Engine) forbidding(c *store.Change, specs []guard.Spec, path string) (*guard.Spec, error) {
	for _, spec := range specs {
		if len(guard.Forbidden(spec, c.Name, []string{path})) == 0 {
			continue
		}
		if spec.Type == guard.AllowedPaths { // no list of allowed paths names scratch files
			if ignored, err := e.repo.Ignores(path); err != nil {
				return nil, err
			} else if ignored {
				continue
			}
		}
		return &spec, nil
	}
	return nil, nil
}

// IsDocument reports whether a step would hand a file of this name to the next.
func IsDocument(path string) bool {
	return len(documents([]delta.File{{Path: text.RawPath(path)}})) > 0
}

// NoteRead records the receipt for a file that an agent has read, if it is an unread input.
func (e *Engine) NoteRead(path string) error {
	c, err := e.activeHere()
	if c == nil || c.Visit.HasRead(text.RawPath(path)) {
		return err
	}
	previous, err := e.store.Record(c.LastRecord)
	if err != nil || !slices.Contains(delta.Paths(documents(previous.Files)), path) {
		return err
	}
	_, err = e.append(c, &change.Read{Visit: c.Visit.ID, Paths: []text.RawPath{text.RawPath(path)}})
	return err
}
