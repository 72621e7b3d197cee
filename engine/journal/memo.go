package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"git-tenon/engine/disk"
)

// memo is what a working tree remembers of a folder. Like git's index it tells
// untouched files without reading them. Losing it costs time, and no edit.
type memo struct {
	Change string
	// Commit is the one that every file shows, or "" if some do not.
	Commit string
	Files  map[string]written
}

// written is a file as we left it.
type written struct {
	Commit string
	// Source changes whenever the file has to.
	Source     string
	Hash       string
	Size, Time int64
}

func hash[T string | []byte](parts ...T) string {
	sum := sha256.New()
	for _, part := range parts {
		sum.Write([]byte(part))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

const memoDir = "tenon-journals"

func (w *Worktree) memoPath(folder string) string {
	return filepath.Join(w.repo.GitDir, memoDir, folder)
}

// readMemo reads lines of fields between tabs, since every write does so and JSON
// would be the larger part of its cost. What cannot be read is not remembered.
func (w *Worktree) readMemo(folder string) (m memo, saved time.Time) {
	if info, err := os.Stat(w.memoPath(folder)); err == nil {
		saved = info.ModTime()
	}
	data, _ := os.ReadFile(w.memoPath(folder))
	lines := strings.Split(string(data), "\n")
	m.Files = make(map[string]written, len(lines))
	// The summing-up comes last, so that a file that was cut short lacks it.
	for _, line := range lines {
		switch f := strings.Split(line, "\t"); {
		case len(f) == 3 && f[2] == "end":
			m.Change, m.Commit = f[0], f[1]
		case len(f) == 6:
			size, _ := strconv.ParseInt(f[4], 10, 64)
			modified, _ := strconv.ParseInt(f[5], 10, 64)
			m.Files[f[0]] = written{Commit: f[1], Source: f[2], Hash: f[3], Size: size, Time: modified}
		}
	}
	return m, saved
}

func (f *Folder) saveMemo() error {
	var data []byte
	for name, was := range f.memo.Files {
		data = fmt.Appendf(data, "%s\t%s\t%s\t%s\t%d\t%d\n", name, was.Commit, was.Source, was.Hash, was.Size, was.Time)
	}
	data = fmt.Appendf(data, "%s\t%s\tend\n", f.j.c.ID, f.memo.Commit)
	return disk.SwapBelow(f.w.repo.GitDir, filepath.Join(memoDir, f.j.c.Journal.Folder), data, 0o666)
}
