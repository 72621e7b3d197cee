//go:build bench

package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"path/filepath"
	"strings"
)

var _ = register("scale", scale)

// scale times what must not slow down as Changes and events pile up. The size of
// the repository plays no part, so it uses the small one.
func scale(b *bench) {
	one, changes, events, listed := b.atWork(), b.atWork(), b.atWork(), b.atWork()
	changes.addChanges(9_999)
	events.addEvents(9_998)
	listed.addChanges(999)
	for _, r := range []*repo{one, changes, events, listed} {
		r.git("pack-refs", "--all")
		r.tenon("set", "ready", "yes") // a write saves the index, as everyday use would have
	}
	listed.tenon("fsck")

	for _, args := range [][]string{{"hook", "pre-commit"}, {"status"}} {
		times := b.race(one.just("git-tenon", args...), changes.just("git-tenon", args...), events.just("git-tenon", args...))
		name, alone := "`"+strings.Join(args, " ")+"`", figure{"with one", times[0].median}
		b.ratio(name+" with 10,000 Changes", small, times[1].median, alone, 1.2, 0)
		b.ratio(name+" with 10,000 events", small, times[2].median, alone, 1.2, 0)
	}

	lists := b.race(listed.just("git-tenon", "list"), listed.just("git", "for-each-ref", "--format=%(subject)", "refs/tenon/changes"))
	b.ratio("`list` of 1,000 active Changes", small, lists[0].median, figure{"`git for-each-ref`", lists[1].median}, 3, 0)

	b.idleSync(one, "one Change")
	b.idleSync(listed, "1,000 Changes")
}

// idleSync compares with git exchanging the same refs by itself.
func (b *bench) idleSync(r *repo, with string) {
	hub := filepath.Join(b.folder().dir, "hub.git")
	r.git("clone", "--quiet", "--bare", ".", hub)
	r.git("remote", "add", "hub", hub)
	r.tenon("sync", "hub")
	if out := r.tenon("sync", "hub"); !strings.Contains(out, "Up to date") {
		log.Fatalf("sync has not settled:\n%s", out)
	}
	times := b.race(r.just("git-tenon", "sync", "hub"),
		r.just("git", "fetch", "--quiet", "hub", "+refs/tenon/changes/*:refs/tenon/remotes/hub/changes/*"),
		r.just("git", "push", "--quiet", "hub", "refs/tenon/changes/*"))
	b.ratio("`sync` with nothing to do, "+with, small, times[0].median, figure{"`git fetch` + `git push`", times[1].median + times[2].median}, 1.5, 0)
}

// atWork returns a clone with one Change, whose guard a staged file meets.
func (b *bench) atWork() *repo {
	r := b.clone(small)
	r.stage(".pipeline/workflows/bench.yaml", coreWorkflow)
	r.git("commit", "--quiet", "--message", "Configure")
	r.tenon("init", "work", "--workflow", "bench", "--branch", "work")
	r.stage("notes/work.txt", "A note.\n")
	return r
}

// changeRef returns the ref of the current branch's Change.
func (r *repo) changeRef() string {
	key, _, _ := strings.Cut(r.git("config", "branch."+r.git("branch", "--show-current")+".tenonChange"), " ")
	return "refs/tenon/changes/" + key
}

// addChanges copies the one Change under other names, ids and branches. Starting
// that many by `init` would take minutes.
func (r *repo) addChanges(n int) {
	ref := r.changeRef()
	id, tip, tree := ref[len(ref)-16:], r.git("rev-parse", "HEAD"), r.git("rev-parse", ref+"^{tree}")
	visit := func(id string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(id+"\x00init\x00"+tip)))[:16] }
	event, state := r.git("show", ref+":event.json"), r.git("show", ref+":state.json")
	var stream bytes.Buffer
	for i := range n {
		name, newID := fmt.Sprint("change", i), fmt.Sprintf("%016x", i)
		copied := strings.NewReplacer(`"work-`+id, `"`+name+"-"+newID, `: "work"`, `: "`+name+`"`, id, newID, visit(id), visit(newID))
		writeEvent(&stream, "refs/tenon/changes/"+name+"-"+newID, "M 040000 "+tree+` ""`+"\n", copied.Replace(event), copied.Replace(state))
	}
	r.fastImport(&stream)
}

// addEvents sets one field again and again.
func (r *repo) addEvents(n int) {
	r.tenon("set", "count", "first")
	ref := r.changeRef()
	event, state := r.git("show", ref+":event.json"), r.git("show", ref+":state.json")
	_, id, _ := strings.Cut(event, `"id": "`)
	stream := bytes.NewBufferString("reset " + ref + "\nfrom " + ref + "^0\n")
	for i := range n {
		copied := strings.NewReplacer(`"first"`, fmt.Sprintf(`"%d"`, i), id[:16], fmt.Sprintf("%016x", i))
		writeEvent(stream, ref, "", copied.Replace(event), copied.Replace(state))
	}
	r.fastImport(stream)
}

func writeEvent(stream *bytes.Buffer, ref, base, event, state string) {
	fmt.Fprintf(stream, "commit %s\ncommitter Test <test@example.com> 1700000000 +0000\ndata <<END\nAn event\nEND\n%s", ref, base)
	fmt.Fprintf(stream, "M 100644 inline event.json\ndata <<END\n%s\nEND\nM 100644 inline state.json\ndata <<END\n%s\nEND\n", event, state)
}

func (r *repo) fastImport(stream *bytes.Buffer) {
	cmd := r.command("git", "fast-import", "--quiet")
	cmd.Stdin = stream
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("git fast-import: %v\n%s", err, out)
	}
}
