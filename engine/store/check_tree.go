package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// Limits on what one commit of a Change may hold. Sizes are asked of git before
// anything is read.
const (
	maxFile = 16 << 20
	// maxBulk is for snapshots and records, which have an entry for each path of the work.
	maxBulk    = 128 << 20
	maxEntries = 100_000
	maxDepth   = 32
)

const visitsDir = "visits/"

func isBulk(path string) bool {
	return strings.HasPrefix(path, "delta/") || strings.HasPrefix(path, visitsDir)
}

// listing maps paths to ids, as [change.Attacher] does: the Journal's tree is one entry.
type listing map[string]string

// treeReader reads the trees of a Change's commits without trusting them.
type treeReader struct {
	repo *gitstate.Repo
	key  string
	// last and before are the latest listings, as a commit mostly follows the one read before it.
	last, before struct {
		commit gitstate.ID
		files  listing
	}
}

func (s *Store) treeReader(key string) *treeReader { return &treeReader{repo: s.repo, key: key} }

func (t *treeReader) list(commit gitstate.ID) (listing, error) {
	switch commit {
	case "":
		return listing{}, nil
	case t.last.commit:
		return t.last.files, nil
	case t.before.commit:
		return t.before.files, nil
	}
	files, err := t.walk(string(commit)+"^{tree}", change.JournalPath)
	if err == nil {
		t.before = t.last
		t.last.commit, t.last.files = commit, files
	}
	return files, err
}

// walk lists the files below a tree, a level at a time, without entering opaque.
func (t *treeReader) walk(root, opaque string) (listing, error) {
	files, count := listing{}, 0
	dirs, revs := []string{""}, []string{root}
	for depth := 0; len(dirs) > 0; depth++ {
		trees, err := t.read(dirs, revs)
		if err != nil {
			return nil, err
		}
		level := dirs
		dirs, revs = nil, nil
		for i, tree := range trees {
			entries, err := gitstate.ParseTree(tree)
			if err != nil {
				return nil, damaged(t.key, err.Error())
			}
			if count += len(entries); count > maxEntries || depth > maxDepth {
				return nil, damaged(t.key, "it holds too many files or folders")
			}
			for _, entry := range entries {
				switch path := level[i] + entry.Name; {
				case !isSafeName(entry.Name):
					return nil, damaged(t.key, fmt.Sprintf("it holds the unsafe path %q", path))
				case entry.Mode.IsRegular():
					files[path] = string(entry.ID)
				case entry.Mode != gitstate.ModeTree:
					return nil, damaged(t.key, fmt.Sprintf("it holds %q, which is no plain file", path))
				case path+"/" == opaque:
					files[opaque] = string(entry.ID)
				default:
					dirs, revs = append(dirs, path+"/"), append(revs, string(entry.ID))
				}
			}
		}
	}
	return files, nil
}

// measure refuses objects that are missing or too large, alone or together.
func (t *treeReader) measure(paths, revs []string) error {
	objects, err := t.repo.Stat(revs...)
	if err != nil {
		return err
	}
	var total int64
	for i, object := range objects {
		isTree := paths[i] == "" || strings.HasSuffix(paths[i], "/")
		if object.ID == "" || object.Type != "blob" && !isTree {
			return damaged(t.key, fmt.Sprintf("it has a commit without %q", paths[i]))
		}
		if total += object.Size; total > 3*maxBulk || object.Size > maxBulk || object.Size > maxFile && !isBulk(paths[i]) {
			return damaged(t.key, fmt.Sprintf("%q is too large, at %d bytes", paths[i], object.Size))
		}
	}
	return nil
}

func (t *treeReader) read(paths, revs []string) ([]gitstate.Object, error) {
	if err := t.measure(paths, revs); err != nil {
		return nil, err
	}
	return t.repo.Read(revs...)
}

// fixedFiles are the contents of the files that every commit has.
type fixedFiles struct{ event, state, plan []byte }

// open checks a commit's format first, as a newer one may differ in everything else.
func (t *treeReader) open(commit gitstate.ID) (fixedFiles, error) {
	format, err := t.read([]string{formatFile}, []string{fileAt(commit, formatFile)})
	if err != nil {
		return fixedFiles{}, err
	}
	if err := checkFormat(t.key, format[0].Data); err != nil {
		return fixedFiles{}, err
	}
	files, err := t.read([]string{eventFile, stateFile, planFile},
		[]string{fileAt(commit, eventFile), fileAt(commit, stateFile), fileAt(commit, planFile)})
	if err != nil {
		return fixedFiles{}, err
	}
	return fixedFiles{event: files[0].Data, state: files[1].Data, plan: files[2].Data}, nil
}

// check holds a commit's tree to its parent's and what its event attaches. other
// is the commit that a merge or an undo takes files from.
func (t *treeReader) check(event Folded, other gitstate.ID) error {
	parent := cmp.Or(event.Commit.Parents...)
	before, err1 := t.list(parent)
	files, err2 := t.list(event.Commit.ID)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	attached := listing{}
	if attacher, ok := event.Payload.(change.Attacher); ok {
		attached = attacher.Attachments()
	} else if other != "" {
		var err error
		if attached, err = t.joined(event.Before, other, event.After.State); err != nil {
			return err
		}
	}
	want := maps.Clone(before)
	maps.Copy(want, attached)
	maps.DeleteFunc(want, func(_, id string) bool { return id == "" })
	want[eventFile], want[stateFile] = files[eventFile], files[stateFile]
	if parent == "" {
		want[formatFile], want[planFile] = files[formatFile], files[planFile]
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(files)), slices.Collect(maps.Keys(want))) {
		if files[path] != want[path] {
			return damaged(t.key, fmt.Sprintf("in commit %s, %q is not what the events put there", event.Commit.ID.Short(), path))
		}
	}
	for path, id := range attached {
		if id != "" && id != before[path] {
			if err := t.checkAttachment(path, id, event, other == ""); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *treeReader) checkAttachment(path, id string, event Folded, own bool) error {
	if path == change.JournalPath {
		files, err := t.walk(id, "")
		if err != nil {
			return err
		}
		var paths, ids []string
		for name, id := range files {
			paths, ids = append(paths, path+name), append(ids, id)
		}
		return t.measure(paths, ids)
	}
	if !isBulk(path) || !own {
		return t.measure([]string{path}, []string{id})
	}
	blobs, err := t.read([]string{path}, []string{id})
	if err != nil {
		return err
	}
	if !strings.HasPrefix(path, visitsDir) {
		err = checkSnapshot(blobs[0].Data)
	} else if err = errors.New("no visit has been open"); event.Before != nil {
		err = checkRecord(blobs[0].Data, event.Before)
	}
	if err != nil {
		return damaged(t.key, fmt.Sprintf("in commit %s, %s is invalid: %s", event.Commit.ID.Short(), path, err))
	}
	return nil
}

// joined returns the edits that make the tree of ours fit the state that a merge
// or an undo gives. Whatever else the state names stays reachable through history.
func (t *treeReader) joined(ours *Change, other gitstate.ID, state *change.State) (listing, error) {
	edits := listing{change.SeenPath: state.Seen.Snapshot, change.EntryPath: state.Visit.Entry.Snapshot, change.JournalPath: state.Tree()}
	if state.LastRecord == ours.LastRecord {
		return edits, nil
	}
	for _, commit := range []gitstate.ID{ours.Tip, other} {
		files, err := t.list(commit)
		if err != nil {
			return nil, err
		}
		for path, id := range files {
			if !strings.HasPrefix(path, visitsDir) {
				continue
			}
			if edits[path] = ""; commit == other {
				edits[path] = id
			}
		}
	}
	return edits, nil
}
