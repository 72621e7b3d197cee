package guard

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/pattern"
	"git-tenon/engine/tasklist"
	"git-tenon/engine/text"
)

func tasksAtLeast() Type {
	return Type{
		Name:     "tasks-at-least",
		Doc:      "openspec/changes/{change}/tasks.md has at least n top-level check boxes",
		Required: []string{"n"},
		check:    checkTasksAtLeast,
	}
}

func tasksThroughStep() Type {
	return Type{
		Name:  "tasks-through-step",
		Doc:   "no box in tasks.md is open under a heading that names this or an earlier step",
		Late:  true,
		check: checkTasksThroughStep,
	}
}

func (at Situation) tasksPath() string { return at.folder() + "/tasks.md" }

// readTasks returns the task list, or nothing if there is none.
func (at Situation) readTasks() ([]byte, error) {
	const limit = 1 << 20
	info, err := fs.Stat(at.Content(), at.tasksPath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > limit:
		return nil, fault.New("invalid-file", "%s must be a regular file of at most 1 MiB", text.Path(at.tasksPath())).
			WithHint("shorten or replace it, then commit").WithExit(fault.Blocked)
	}
	data, err := fs.ReadFile(at.Content(), at.tasksPath())
	return data, err
}

// editTasks gives the hint for a list that falls short, which is another one when
// the working tree's copy is already ahead.
func (at Situation) editTasks(blocker *Blocker, edit string) (*Blocker, error) {
	stray, err := at.Stray(pattern.Literal(at.tasksPath()))
	if ahead := stray.blocker(at); ahead != nil {
		return blocker.WithHint("%s: %s", ahead.Message, ahead.Hint), err
	}
	return blocker.WithHint("%s in %s, git add it, then commit", edit, text.Path(at.tasksPath())), err
}

func checkTasksAtLeast(spec Spec, at Situation) (*Blocker, error) {
	list, err := at.readTasks()
	if err != nil {
		return nil, err
	}
	have := len(slices.DeleteFunc(tasklist.Parse(list), func(t tasklist.Task) bool { return !t.TopLevel }))
	if have >= spec.N {
		return nil, nil
	}
	return at.editTasks(block("%s has %s, and needs at least %d", text.Path(at.tasksPath()), text.Count(have, "task"), spec.N),
		`add "- [ ] ..." lines`)
}

func checkTasksThroughStep(_ Spec, at Situation) (*Blocker, error) {
	list, err := at.readTasks()
	if err != nil {
		return nil, err
	}
	named := map[string]int{}
	for i, step := range slices.Backward(at.Steps) {
		named[strings.ToLower(step.ID)], named[strings.ToLower(step.Label)] = i, i
	}
	sectioned := slices.ContainsFunc(tasklist.Headings(list), func(heading string) bool {
		i, ok := stepNamed(named, heading)
		return ok && i <= at.Current
	})

	var open []string
	for _, task := range tasklist.Parse(list) {
		due := !sectioned && at.Freezes
		for _, heading := range task.Headings {
			if i, ok := stepNamed(named, heading); ok {
				due = i <= at.Current
			}
		}
		if due && !task.Done {
			open = append(open, text.Cut(task.Text, 60))
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	return at.editTasks(block("%s still open in %s: %s", text.Count(len(open), "task"), text.Path(at.tasksPath()), text.List(open, 3)),
		"do them and tick their boxes")
}

// stepNamed finds the step of a heading such as "Build", "2. Build" or
// "Phase 2: Build (API)". "Build the client" merely uses the word.
func stepNamed(steps map[string]int, heading string) (int, bool) {
	heading = strings.ToLower(heading)
	parts := strings.FieldsFunc(strings.ReplaceAll(heading, " - ", ":"), func(r rune) bool { return strings.ContainsRune(":：()（）[]—–·|/", r) })
	for _, part := range append([]string{heading}, parts...) {
		for _, name := range []string{part, strings.TrimLeft(part, "0123456789.、 ")} {
			if i, ok := steps[strings.TrimSpace(name)]; ok {
				return i, true
			}
		}
	}
	return 0, false
}
