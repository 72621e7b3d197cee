package gitstate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Checkout is a folder that holds exactly some content, for commands to run in.
type Checkout struct {
	Dir string
	// Scratch says that Dir is a temporary copy, and Why what kept the working
	// tree from serving.
	Scratch bool
	Why     string
	// Unclean says that Why is an edited or untracked file.
	Unclean bool

	git  runner
	root ID
	// seen is how the files differed from root when the checkout was handed out.
	seen  []onDisk
	watch *watch
	// index is how indexFile was then, and nil for a scratch checkout or without an index.
	indexFile string
	index     fs.FileInfo
	opened    time.Time
}

// Checkout returns the working tree if that holds the content and nothing else but
// ignored files, and otherwise a [Content.ScratchCheckout].
func (c *Content) Checkout(head ID) (*Checkout, error) {
	why, unclean := "there is no working tree", false
	if c.repo.WorkTree != "" {
		root, err := c.root()
		if err != nil {
			return nil, err
		}
		here := &Checkout{Dir: c.repo.WorkTree, git: c.repo.git, root: root, indexFile: c.repo.indexFile, opened: time.Now()}
		here.index, _ = os.Stat(here.indexFile) // git reports any error that matters
		if why, unclean, err = c.mismatch(here); why == "" && err == nil {
			return here, nil
		}
		if here.Release(); err != nil {
			return nil, err
		}
	}
	scratch, err := c.ScratchCheckout(head)
	if err == nil {
		scratch.Why, scratch.Unclean = why, unclean
	}
	return scratch, err
}

// ScratchCheckout writes the content to a temporary repository of its own, which
// borrows our objects and has a copy of our refs, with HEAD detached at head. So git
// works in it, and nothing done there reaches this repository.
func (c *Content) ScratchCheckout(head ID) (*Checkout, error) {
	root, err := c.root()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tenon-checkout-")
	if err != nil {
		return nil, err
	}
	scratch := &Checkout{Dir: dir, Scratch: true, root: root}
	// Our own repository writes the files, as it has the filters and can fetch what
	// a partial clone lacks.
	scratch.git = c.repo.git.with("GIT_DIR="+c.repo.GitDir, "GIT_WORK_TREE="+dir, "GIT_INDEX_FILE="+filepath.Join(dir, ".git", "index"))
	scratch.git.dir = dir
	if err = c.repo.lend(dir, head); err == nil {
		err = c.fill(scratch)
	}
	if err != nil {
		scratch.Release()
		return nil, err
	}
	return scratch, nil
}

// lend makes dir a repository that sees our objects and refs.
func (r *Repo) lend(dir string, head ID) error {
	refs, err := r.git.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags")
	if err != nil {
		return err
	}
	files := map[string]string{
		"HEAD": string(head) + "\n", "packed-refs": string(refs), "objects/info/alternates": r.objectsDir + "\n",
	}
	if head == "" {
		files["HEAD"] = "ref: " + BranchPrefix + "unborn\n"
	}
	if r.sha256 {
		files["config"] = "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
	}
	if boundary, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(boundary)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, folder := range []string{"refs", "objects/info"} {
		if err := os.MkdirAll(filepath.Join(dir, ".git", folder), 0o700); err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, ".git", name), []byte(data), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// plainly keeps what is set up for the real working tree from shaping another.
func plainly(args ...string) []string {
	return append([]string{
		"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
		"-c", "core.ignoreStat=false", "-c", "submodule.recurse=false", "-c", "core.hooksPath=" + os.DevNull,
	}, args...)
}

func (c *Content) fill(scratch *Checkout) error {
	changes, err := c.overlay()
	if err != nil {
		return err
	}
	if _, err := scratch.git.run(plainly("read-tree", string(scratch.root))...); err != nil {
		return err
	}
	if len(changes) > 0 {
		// Deletions go first, to make room for a file that replaces a folder.
		var deleted, written bytes.Buffer
		for _, change := range changes {
			if change.New == "" {
				fmt.Fprintf(&deleted, "0 %s\t%s\x00", strings.Repeat("0", len(scratch.root)), change.Path)
			} else {
				fmt.Fprintf(&written, "%o %s\t%s\x00", change.NewMode, change.New, change.Path)
			}
		}
		edits := slices.Concat(deleted.Bytes(), written.Bytes())
		if _, err := scratch.git.input(edits).run(plainly("update-index", "-z", "--index-info")...); err != nil {
			return err
		}
	}
	if _, err := scratch.git.run(plainly("checkout-index", "--all", "--index")...); err != nil {
		return err
	}
	scratch.seen, err = scratch.look(scratch.git)
	return err
}

// Release ends the use of the checkout, and removes a scratch one.
func (k *Checkout) Release() {
	k.watch.close()
	if k.watch = nil; k.Scratch {
		_ = os.RemoveAll(k.Dir) // only litter is at stake
	}
}
