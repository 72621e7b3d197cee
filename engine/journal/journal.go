// Package journal owns a Change's Journal: how it lies in the journal/ tree of
// the Change's ref, the folder that is its working copy, its archive, and the
// figures drawn from it. It may import engine's other sub-packages, templates and gitstate.
//
// The tree has two parts. text/ holds the Markdown that people wrote, without
// anything generated, so that two clones merge it line by line. log/<kind>/ holds
// the entries, in files that two clones never both change.
package journal

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Where Journals are in a working tree.
const (
	ActiveDir  = "workflow/active"
	ArchiveDir = "workflow/archive"
	ContextDir = "context"
)

// The files of a Journal's folder.
const (
	ManifestFile      = "workflow.md"
	DecisionsFile     = "decisions.md"
	InvestigationFile = "investigation.md"
	stateFile         = "state.json"
	storiesDir        = "stories"
)

const (
	textDir = "text"
	logDir  = "log"
)

// Journal reads the Journal of a Change at one commit, each piece when it is
// first asked for. It is safe for concurrent use.
type Journal struct {
	c     *store.Change
	repo  *gitstate.Repo
	store *store.Store

	logs     map[Kind]*log
	logTrees func() (map[Kind]gitstate.ID, error)
	texts    func() (map[string]gitstate.ID, error)
	stories  func() ([]Story, error)
	history  func() (*History, error)
	// state is the folder's state.json.
	state func() (string, error)
	// storyIndex has the stories by key.
	storyIndex func() (map[string]*Story, error)
}

// Of returns the Journal of c, which is empty if nothing was ever put in it.
// Later events of c do not show in it.
func Of(repo *gitstate.Repo, c *store.Change) *Journal {
	j := &Journal{c: &store.Change{State: new(*c.State), Plan: c.Plan, Tip: c.Tip}, repo: repo, store: store.New(repo), logs: map[Kind]*log{}}
	for _, kind := range kinds() {
		j.logs[kind] = newLog(j, kind)
	}
	j.texts, j.stories, j.history = sync.OnceValues(j.listTexts), sync.OnceValues(j.foldStories), sync.OnceValues(j.readHistory)
	j.logTrees, j.storyIndex = sync.OnceValues(j.listLogs), sync.OnceValues(j.indexStories)
	j.state = sync.OnceValues(func() (string, error) { return j.render(stateFile, recent) })
	return j
}

// Change is the state that the Journal is of.
func (j *Journal) Change() *store.Change { return j.c }

// At returns the same Journal at another commit of the Change's ref.
func (j *Journal) At(commit gitstate.ID) (*Journal, error) {
	if commit == j.c.Tip {
		return j, nil
	}
	c, err := j.store.LoadAt(j.c.Key, commit)
	if err != nil {
		return nil, err
	}
	return Of(j.repo, c), nil
}

// FolderName is <workflow>-<change>, short enough to take an archive's date too.
func FolderName(c *change.State) string {
	name := c.Workflow + "-" + strings.TrimPrefix(c.Name, c.Workflow+"-")
	if longest := change.MaxName - 40; len(name) > longest {
		return strings.ToValidUTF8(name[:longest], "") + "-" + c.ID
	}
	return name
}

// Dir is the path of a Change's folder, or "" if it has none.
func Dir(c *change.State) string {
	if !c.Journal.IsOpen() {
		return ""
	}
	return path.Join(ActiveDir, c.Journal.Folder)
}

// list returns one level of the Journal's tree.
func (j *Journal) list(dir string) ([]gitstate.TreeEntry, error) {
	if j.c.Journal.Tree == "" {
		return nil, nil
	}
	found, err := j.repo.Stat(j.c.Journal.Tree, j.c.Journal.Tree+":"+dir)
	if err != nil {
		return nil, err
	}
	if found[0].Type != "tree" {
		return nil, &gitstate.MissingError{Name: j.c.Journal.Tree}
	}
	return j.repo.ReadTree(found[1].ID)
}

func (j *Journal) listTexts() (map[string]gitstate.ID, error) {
	texts := map[string]gitstate.ID{}
	for dirs := []string{""}; len(dirs) > 0; dirs = dirs[1:] {
		entries, err := j.list(path.Join(textDir, dirs[0]))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			switch name := dirs[0] + entry.Name; {
			case entry.Mode == gitstate.ModeTree && isSafe(name):
				dirs = append(dirs, name+"/")
			case entry.Mode.IsRegular() && isSafe(name) && isMarkdown(name):
				texts[name] = entry.ID
			default:
				return nil, j.damaged("it has the file " + text.Path(name))
			}
		}
	}
	return texts, nil
}

// Text returns the hand-written text of a file, or "" if there is no such file.
func (j *Journal) Text(name string) (string, error) {
	texts, err := j.texts()
	if err != nil || texts[name] == "" {
		return "", err
	}
	data, err := j.repo.Blob(texts[name])
	return string(data), err
}

func (j *Journal) damaged(why string) error {
	return fault.New("damaged-journal", "the Journal of %s is damaged: %s", j.c.Name, why).
		WithHint("see who wrote that: git log %s -- journal", text.Shell(store.Ref(j.c.Key)))
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// isSafe reports whether a path stays inside its folder on every system.
func isSafe(name string) bool {
	const deepest = 8
	parts := strings.Split(name, "/")
	return fs.ValidPath(name) && text.Line(name) == name && !strings.ContainsAny(name, `\:`) &&
		len(parts) <= deepest && !slices.ContainsFunc(parts, isHidden)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }
