//go:build bench

package main

import (
	"bytes"
	"fmt"
	"log"
	"strings"
)

var _ = register("history", history)

// history measures the memory of a step that edits 50,000 files. On the small
// repository it adds most of them.
func history(b *bench) {
	const files = 50_000
	for _, s := range b.sizes {
		r := b.folder()
		r.git("clone", "--quiet", "--sparse", "--config", "maintenance.auto=false", b.generated(s), ".")
		r.tenon("init", "work", "--workflow", "simple", "--branch", "work")
		var stream bytes.Buffer
		fmt.Fprintf(&stream, "commit refs/heads/work\ncommitter Test <test@example.com> 1800000000 +0000\ndata 4\nWork\nfrom %s\n", r.git("rev-parse", "HEAD"))
		for n := range files {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata <<END\nfile %d\nedited\nEND\n", filePath(n), n)
		}
		r.fastImport(&stream)
		if out := r.tenon("document", "status"); !strings.Contains(out, filePath(files-1)) {
			log.Fatal("the step does not have its files")
		}
		for _, command := range []string{"status --json", "advance", "status --json", "review acknowledge", "task finish", "verify"} {
			_, peak := measure(r.command("git-tenon", strings.Fields(command)...))
			b.memory("`"+command+"` with 50,000 files in a step", s, peak, 200)
		}
	}
}
