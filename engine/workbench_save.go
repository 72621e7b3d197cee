package engine

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"unicode/utf8"

	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/engine/yamlfile"
)

// SaveWorkflow writes a valid draft into the project, unless the file has changed
// since the draft began.
func (e *Engine) SaveWorkflow(draft WorkflowDraft) (*DraftReport, error) {
	// The lock keeps two editors, and a Change that is starting, from crossing.
	unlock, err := e.repo.Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	stored, err := e.storedWorkflow(draft.Name)
	if err != nil {
		return nil, err
	}
	if draft.Base != stored.version {
		return nil, fault.New("changed-on-disk", "%s has changed on disk since it was opened, so it is not overwritten", text.Path(stored.path)).
			WithHint("copy what you need from the YAML, then discard the draft to load the file").WithExit(fault.Refused)
	}
	if err := e.checkDraft(draft, stored); err != nil {
		return nil, err
	}
	saved, err := editWorkflow(stored.path, draft.Text, nil)
	if err != nil {
		return nil, err
	}
	if err := e.writeProjectFile(stored.path, saved); err != nil {
		return nil, err
	}
	return e.OpenWorkflow(draft.Name)
}

// checkDraft refuses an invalid draft, and one that takes a Track from under an active Change.
func (e *Engine) checkDraft(draft WorkflowDraft, stored storedWorkflow) error {
	after, err := workflow.ParseNamed(stored.path, []byte(draft.Text), draft.Name)
	if err != nil || draft.Text == stored.text {
		return err
	}
	rows, err := e.store.ActiveRows()
	if err != nil {
		return err
	}
	// A Track that the stored file has already lost is not this draft's doing.
	before, beforeErr := workflow.ParseNamed(stored.path, []byte(stored.text), draft.Name)
	has := func(w *workflow.Workflow, id string) bool {
		return slices.ContainsFunc(w.Tracks, func(t workflow.Track) bool { return t.ID == id })
	}
	users := map[string][]string{}
	for _, row := range rows {
		if row.Workflow == draft.Name && !has(after, row.Track) && stored.text != "" && (beforeErr != nil || has(before, row.Track)) {
			users[row.Track] = append(users[row.Track], row.Name)
		}
	}
	if len(users) == 0 {
		return nil
	}
	id := slices.Min(slices.Collect(maps.Keys(users)))
	what := "the Track " + id + " cannot be deleted"
	if id == "" {
		what = "the flat Workflow cannot be given Tracks"
	}
	return fault.New("track-in-use", "%s: it is used by %s: %s", what, text.Count(len(users[id]), "active Change"), text.List(users[id], 10)).
		WithHint("finish or terminate that work first").WithExit(fault.Refused)
}

// readProjectFile follows no link, which might lead to a file that is not to be shown.
func (e *Engine) readProjectFile(name string) ([]byte, error) {
	root, err := e.rootOfUnlinked(name)
	if err != nil {
		return nil, err
	}
	data, err := yamlfile.ReadFS(root.FS(), name, name)
	if err == nil && !utf8.Valid(data) {
		// An editor would get the other bytes as U+FFFD, and save them so.
		return nil, fault.New("invalid-file", "%s is not UTF-8 text", text.Path(name)).WithHint("save it as UTF-8, and open it again")
	}
	return data, err
}

// rootOfUnlinked returns the working tree, unless the file is a link, which saving would cut.
func (e *Engine) rootOfUnlinked(name string) (*os.Root, error) {
	root, err := e.workRoot()
	if err != nil {
		return nil, err
	}
	if info, err := root.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, fault.New("linked-file", "%s is a symbolic link", text.Path(name)).WithHint("edit the file that it leads to")
	}
	return root, nil
}

// writeProjectFile replaces a file at one stroke, keeping its mode.
func (e *Engine) writeProjectFile(name, content string) error {
	root, err := e.rootOfUnlinked(name)
	if err != nil {
		return err
	}
	return disk.Swap(root, name, []byte(content), 0o666)
}
