//go:build bench

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
)

// size is the shape of a generated repository.
type size struct {
	name           string
	files, commits int
	// flat puts all files in one folder.
	flat bool
}

var (
	small = size{name: "small", files: 200, commits: 200}
	large = size{name: "large", files: 100_000, commits: 5_000}
)

func (s size) String() string { return fmt.Sprintf("%d files and %d commits", s.files, s.commits) }

// pick returns the target that goes with the size.
func (s size) pick(forSmall, forLarge float64) float64 {
	if s == small {
		return forSmall
	}
	return forLarge
}

// generated returns a bare repository of that size from the user's cache, making
// it on first use. Change the folder's name whenever the content changes.
func (b *bench) generated(s size) string {
	cache := filepath.Join(must(os.UserCacheDir()), "git-tenon", "bench")
	path := filepath.Join(cache, fmt.Sprintf("v2-%d-%d-%t.git", s.files, s.commits, s.flat))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	log.Printf("generating %s", s)
	check(os.MkdirAll(cache, 0o755))
	r := b.folder()
	r.dir = must(os.MkdirTemp(cache, "draft"))
	r.git("init", "--quiet", "--bare")

	cmd := r.command("git", "fast-import", "--quiet")
	cmd.Stderr = os.Stderr
	stdin := must(cmd.StdinPipe())
	check(cmd.Start())
	stream := bufio.NewWriter(stdin)
	writeHistory(stream, s)
	check(stream.Flush())
	check(stdin.Close())
	check(cmd.Wait())
	check(os.Rename(r.dir, path))
	return path
}

// writeHistory adds every file in the first commit and edits three in each later one.
func writeHistory(w io.Writer, s size) {
	for commit := range s.commits {
		fmt.Fprintf(w, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata <<END\nCommit %d\nEND\n",
			1_700_000_000+commit*60, commit)
		edits := 3
		if commit == 0 {
			edits = s.files
		}
		for i := range edits {
			file := (i + commit*7919) % s.files // a prime, to scatter the edits
			fmt.Fprintf(w, "M 100644 inline %s\ndata <<END\nfile %d\nversion %d\nEND\n", s.path(file), file, commit)
		}
	}
}

func (s size) path(n int) string {
	if s.flat {
		return fmt.Sprintf("src/f%d.txt", n)
	}
	return filePath(n)
}

func filePath(n int) string { return fmt.Sprintf("src/d%02d/e%02d/f%d.txt", n/2000, n/50%40, n) }
