//go:build bench

package main

import (
	"bytes"
	"fmt"
	"log"
	"strings"
)

var _ = register("verify", verify)

// verify times the merge gate on a finished Change of 200 commits.
func verify(b *bench) {
	for _, s := range b.sizes {
		r := b.clone(s)
		r.tenon("init", "work", "--workflow", "simple", "--branch", "work")
		commitMany(r, s, 200)
		r.tenon("advance")
		r.tenon("review", "acknowledge")
		r.tenon("task", "finish")
		if out := r.tenon("verify"); !strings.Contains(out, "Passed: 200 commits") {
			log.Fatalf("verify did not judge the Change:\n%s", out)
		}
		times := b.race(r.just("git-tenon", "verify"), r.just("git", "log", "--name-status", "main..work"))
		if s == large {
			b.ratio("`verify` of 200 commits", s, times[0].median, figure{"`git log --name-status`", times[1].median}, 3, 0)
		}
	}
}

// commitMany adds commits of three edited files each to the branch work.
func commitMany(r *repo, s size, count int) {
	var stream bytes.Buffer
	for n := range count {
		fmt.Fprintf(&stream, "commit refs/heads/work\ncommitter Test <test@example.com> %d +0000\ndata <<END\nWork %d\nEND\n", 1_800_000_000+n, n)
		if n == 0 {
			fmt.Fprintf(&stream, "from %s\n", r.git("rev-parse", "HEAD"))
		}
		for i := range 3 {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata <<END\nwork %d\nEND\n", filePath((n*7919+i)%s.files), n)
		}
	}
	r.fastImport(&stream)
	r.git("reset", "--quiet", "--hard")
}
