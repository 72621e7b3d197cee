package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/openspec"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

func checkOpenSpecName(plan *workflow.Plan, name string) error {
	if plan.Spec != workflow.SpecOpenSpec {
		return nil
	}
	return openspec.CheckName(name)
}

// checkOpenSpecRename refuses a new name once the folder's own is on record.
func checkOpenSpecRename(c *store.Change, to string) error {
	switch {
	case c.Plan.Spec != workflow.SpecOpenSpec || to == c.Name:
		return nil
	case c.Status == change.Finished:
		return fault.New("name-on-record", "%s keeps its name, under which its documents are archived", c.Name).
			WithHint("reopen it first: git tenon task reopen %s", text.Shell(c.Name))
	case c.Frozen.Snapshot != "" && c.Plan.Index(c.Step) > c.Plan.Index(c.FrozenAt):
		return fault.New("name-on-record", "%s keeps its name while its build is frozen, with its documents in %s", c.Name, openspec.Folder(c.Name)).
			WithHint("send it back to be built first; see git tenon status %s", c.ID)
	}
	return openspec.CheckName(to)
}

// renameOpenSpec takes the documents of a Change to its new name.
func (e *Engine) renameOpenSpec(c *store.Change, was string) ([]string, error) {
	if c.Plan.Spec != workflow.SpecOpenSpec || c.Name == was {
		return nil, nil
	}
	return e.moveOpenSpec(c, "Move", openspec.Folder(was), openspec.Folder(c.Name))
}

func (e *Engine) startOpenSpec(c *store.Change) ([]string, error) {
	if c.Plan.Spec != workflow.SpecOpenSpec {
		return nil, nil
	}
	tasks := path.Join(openspec.Folder(c.Name), openspec.TasksFile)
	if wrote, err := openspec.Tree(e.repo.WorkTree).Create(tasks, []byte(openspec.Skeleton)); !wrote || err != nil {
		return nil, err
	}
	return []string{"wrote " + tasks + "; commit it with this Change's other documents"}, nil
}

// archivesOf lists where a Change's documents may have gone, if it is one whose documents go.
func archivesOf(c *store.Change) []string {
	if c.Plan.Spec != workflow.SpecOpenSpec || c.Status != change.Finished {
		return nil
	}
	return openspec.Archives(c.Name, c.ID, c.Ended.Time)
}

// archiveOpenSpec is called after every closed visit.
func (e *Engine) archiveOpenSpec(c *store.Change) ([]string, error) {
	archives := archivesOf(c)
	if archives == nil {
		return nil, nil
	}
	return e.moveOpenSpec(c, "Archive", openspec.Folder(c.Name), archives...)
}

// moveOpenSpec moves a Change's documents, or says how to where its branch is elsewhere.
func (e *Engine) moveOpenSpec(c *store.Change, verb, from string, places ...string) ([]string, error) {
	branch, err := e.store.LocalBranch(c.Key, c.Branch)
	if err != nil {
		return nil, err
	}
	commit := "git commit -m " + text.Shell(verb+" the documents of "+c.Name)
	if e.repo.WorkTree == "" || branch != e.repo.Branch {
		return []string{fmt.Sprintf("branch %s is not checked out here, so its documents were not moved; at the top of its checkout: mkdir -p %s && git mv %s %s && %s",
			branch, path.Dir(places[0]), text.Shell(from), text.Shell(places[0]), commit)}, nil
	}
	to, err := openspec.Tree(e.repo.WorkTree).Move(from, places...)
	if to == "" || err != nil {
		return nil, err
	}
	return []string{fmt.Sprintf("moved %s to %s; to commit that: git add :/%s && %s", from, to, openspec.ChangesDir, commit)}, nil
}

// openSpecWrote tells, among the differences from a Change's final work, those
// that archiving its documents made.
func (e *Engine) openSpecWrote(c *store.Change) (func(delta.File) bool, error) {
	archives := archivesOf(c)
	if archives == nil {
		return func(delta.File) bool { return false }, nil
	}
	documents, err := e.finalDocuments(c)
	return func(file delta.File) bool {
		if name, ok := strings.CutPrefix(string(file.Path), openspec.Folder(c.Name)+"/"); ok {
			return file.Blob == "" && documents[name].ID != ""
		}
		return slices.ContainsFunc(archives, func(archive string) bool {
			name, ok := strings.CutPrefix(string(file.Path), archive+"/")
			if !ok || file.Status != delta.Added {
				return false
			}
			if was, known := documents[name]; known || name != openspec.TasksFile {
				return file.Blob == was.ID && file.Mode == was.Mode
			}
			// A skeleton that nobody committed moves with the rest.
			data, err := e.repo.Blob(file.Blob)
			return err == nil && string(data) == openspec.Skeleton
		})
	}, err
}

// finalDocuments lists the Change's folder as its last visit left it, by the paths inside it.
func (e *Engine) finalDocuments(c *store.Change) (map[string]gitstate.TreeEntry, error) {
	final, err := e.store.Snapshot(c.Final)
	if err != nil {
		return nil, err
	}
	// The work's own commits may be gone; what lay beneath them is the base's.
	floor, err := e.repo.Commits(gitstate.Strings(final.Floor)...)
	if err != nil {
		return nil, err
	}
	content, folder := delta.FromSnapshot(e.repo, final, cmp.Or(floor...)).Content, openspec.Folder(c.Name)
	documents := map[string]gitstate.TreeEntry{}
	return documents, fs.WalkDir(content, folder, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && entry.IsDir() {
			return nil
		} else if err != nil {
			return err
		}
		documents[strings.TrimPrefix(name, folder+"/")], err = content.Stat(name)
		return err
	})
}

// restoreOpenSpec brings back the documents of a Change that has been reopened,
// where its guards look for them. ended is the Change as it was before.
func (e *Engine) restoreOpenSpec(ended *store.Change) ([]string, error) {
	archives := archivesOf(ended)
	if archives == nil {
		return nil, nil
	}
	tree, folder := openspec.Tree(e.repo.WorkTree), openspec.Folder(ended.Name)
	if there, err := tree.Has(folder); there || err != nil {
		return nil, err
	}
	from := archives[0]
	if second, err := tree.Has(archives[1]); err != nil {
		return nil, err
	} else if second {
		from = archives[1]
	}
	return e.moveOpenSpec(ended, "Restore", from, folder)
}
