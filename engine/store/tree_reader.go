package store

import (
	"fmt"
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

// isBulk is true of the attachments, which all lie in folders, but for the Journal's.
func isBulk(path string) bool {
	return strings.Contains(strings.TrimSuffix(path, "/"), "/") && !strings.HasPrefix(path, change.JournalPath)
}

// listing maps paths to ids, as [change.Attacher] does: the Journal's tree is one entry.
type listing map[string]string

func (l listing) edits() []gitstate.TreeEntry {
	var edits []gitstate.TreeEntry
	for path, id := range l {
		edit := gitstate.TreeEntry{Name: path, Mode: gitstate.ModeFile, ID: gitstate.ID(id)}
		if dir, isTree := strings.CutSuffix(path, "/"); isTree {
			edit.Name, edit.Mode = dir, gitstate.ModeTree
		}
		edits = append(edits, edit)
	}
	return edits
}

// treeReader reads the trees of a Change's commits without trusting them.
type treeReader struct {
	repo  *gitstate.Repo
	key   string
	ahead *readAhead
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
	files, err := t.walk(treeAt(commit), change.JournalPath)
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
	objects, err := t.ahead.or(t.repo.Stat, revs)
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
	return t.ahead.or(t.repo.Read, revs)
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
