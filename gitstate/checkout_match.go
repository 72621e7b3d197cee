package gitstate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Disturbed reports whether a tracked file has been written since the checkout was
// handed out.
func (k *Checkout) Disturbed() (bool, error) {
	if k.watch.quiet() {
		return false, nil
	}
	now, err := k.look(k.git)
	if err != nil || !slices.Equal(now, k.seen) {
		return true, err
	}
	if k.Scratch || !k.indexReplaced() {
		return false, nil
	}
	return k.modifiedAfter(k.opened)
}

// indexReplaced reports whether git has written the index since the checkout was handed out.
func (k *Checkout) indexReplaced() bool {
	if k.index == nil {
		return false
	}
	now, err := os.Stat(k.indexFile)
	return err != nil || !now.ModTime().Equal(k.index.ModTime())
}

// onDisk is a file that may differ from a tree's. Where the index cannot vouch for it,
// New is empty, and its size and time stand for its content.
type onDisk struct {
	FileChange
	size, modified int64
}

func (f onDisk) unsure() bool { return f.New == "" && f.NewMode != 0 }

func (k *Checkout) look(git runner) ([]onDisk, error) {
	args := rawDiff("diff-index", string(k.root), "--")
	if k.Scratch {
		args = plainly(args...)
	} else if k.cacheTree().root() == k.root {
		args = rawDiff("diff-files") // the same answer, without reading every tree
	}
	out, err := git.run(args...)
	if err != nil {
		return nil, err
	}
	changes, err := parseRawDiff(out)
	files := make([]onDisk, len(changes[""]))
	for i, change := range changes[""] {
		if files[i].FileChange = change; !files[i].unsure() {
			continue
		}
		if info, err := os.Lstat(filepath.Join(k.Dir, change.Path)); err == nil {
			files[i].size, files[i].modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	return files, err
}

// watchFrom is the size of index from which watching the folders costs less than having
// git look at every file a second time. It is about 5,000 files.
const watchFrom = 400 << 10

// worthWatching is false where there are submodules, whose folders the index does not name.
func (k *Checkout) worthWatching() bool {
	return canWatch && k.index != nil && k.index.Size() >= watchFrom && !exists(filepath.Join(k.Dir, ".gitmodules"))
}

func (k *Checkout) cacheTree() cacheTree { return readCacheTree(k.indexFile, len(k.root)/2) }

func (k *Checkout) indexUnflagged() bool {
	index, err := os.Open(k.indexFile)
	if err != nil {
		return false
	}
	defer index.Close()
	return unflagged(index, len(k.root)/2)
}

// survey has one git look at each tracked file, while another reads the folders. It
// returns what git ls-files -v says of the files that are untracked or have a flag, and maybe of others.
func (k *Checkout) survey() (listing []byte, _ error) {
	var looks errgroup.Group
	looks.Go(func() (err error) {
		if k.worthWatching() { // before the look, so that no write falls between the two
			k.watch = watchFolders(k.Dir, k.cacheTree().folders())
		}
		git := k.git
		git.modest = true
		k.seen, err = k.look(git)
		return err
	})
	looks.Go(func() (err error) {
		args := []string{"ls-files", "-z", "-v", "--others", "--exclude-standard"}
		if !k.indexUnflagged() {
			args = append(args, "--cached")
		}
		listing, err = k.git.run(args...)
		return err
	})
	err := looks.Wait()
	return listing, err
}

// mismatch words one way in which the working tree is not the content, or is "".
func (c *Content) mismatch(here *Checkout) (why string, unclean bool, err error) {
	listing, err := here.survey()
	if err != nil {
		return "", false, err
	}
	for record := range bytes.SplitSeq(listing, []byte{0}) {
		switch {
		case len(record) == 0 || record[0] == 'H':
		case record[0] == '?':
			return fmt.Sprintf("%s is untracked", record[2:]), true, nil
		default:
			return fmt.Sprintf("%s is sparse, unmerged or assumed unchanged", record[2:]), false, nil
		}
	}
	path, err := c.firstDifference(here.seen)
	if path == "" {
		return "", false, err
	}
	return path + " differs in the working tree", true, err
}

// firstDifference compares the content with the files found to differ from its root.
func (c *Content) firstDifference(seen []onDisk) (string, error) {
	changes, err := c.overlay()
	if err != nil {
		return "", err
	}
	wanted := make(map[string]FileChange, len(changes))
	for _, change := range changes {
		wanted[change.Path] = change
	}
	var unsure []FileChange
	var paths bytes.Buffer
	for _, file := range seen {
		want, changed := wanted[file.Path]
		if delete(wanted, file.Path); !changed {
			want = FileChange{Path: file.Path, NewMode: file.OldMode, New: file.Old}
		}
		switch {
		case file.NewMode != want.NewMode:
			return file.Path, nil
		case file.unsure() && file.NewMode.IsRegular() && !strings.ContainsAny(file.Path, "\"\r\n"):
			unsure = append(unsure, want)
			paths.WriteString(file.Path + "\n")
		case file.New != want.New:
			return file.Path, nil
		}
	}
	for path := range wanted {
		return path, nil
	}
	if len(unsure) == 0 {
		return "", nil
	}
	out, err := c.repo.git.input(paths.Bytes()).run("hash-object", "--stdin-paths")
	if err != nil {
		return "", err
	}
	for i, id := range lines(out) {
		if ID(id) != unsure[i].New {
			return unsure[i].Path, nil
		}
	}
	return "", nil
}
