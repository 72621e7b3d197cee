package engine

import (
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"

	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// Pulse returns a function whose value changes whenever a report may have: with
// the state, a branch, the configuration, a Workflow, a Chain or what is trusted.
// It asks only the file system, and goes on working after the Engine is closed.
func (e *Engine) Pulse() func() string {
	repo := e.repo
	files := []string{filepath.Join(repo.CommonDir, "config"), filepath.Join(repo.GitDir, "HEAD")}
	folders := []string{repo.LocalDir()}
	if repo.WorkTree != "" {
		for _, dir := range []string{workflow.ProjectDir, ".tenon", ".tenon/tests", ".warden/workflows", ".agents/workflows"} {
			folders = append(folders, filepath.Join(repo.WorkTree, dir))
		}
	}
	return func() string {
		sum := fnv.New64a()
		fmt.Fprint(sum, repo.RefsStamp(store.ChangesDir))
		for _, refs := range []string{"heads", "remotes", "notes"} {
			stampFolders(sum, filepath.Join(repo.CommonDir, "refs", refs))
		}
		for _, file := range files {
			stampFile(sum, file)
		}
		for _, folder := range folders {
			entries, _ := os.ReadDir(folder) // a folder that appears changes the value too
			for _, entry := range entries {
				stampFile(sum, filepath.Join(folder, entry.Name()))
			}
		}
		return fmt.Sprintf("%x", sum.Sum64())
	}
}

// stampFolders needs no files, as git moves a ref by renaming within its folder.
func stampFolders(w io.Writer, dir string) {
	stampFile(w, dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			stampFolders(w, filepath.Join(dir, entry.Name()))
		}
	}
}

func stampFile(w io.Writer, path string) {
	if info, err := os.Stat(path); err == nil {
		fmt.Fprintln(w, path, info.ModTime().UnixNano(), info.Size())
	}
}
