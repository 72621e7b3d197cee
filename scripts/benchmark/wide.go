//go:build bench

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var _ = register("wide", wide)

// shape is a repository as the other groups do not have it.
type shape struct {
	name string
	size size
	// deform is applied to a configured clone, on main.
	deform func(*repo)
	// events are added to each Change after its start.
	events int
}

func shapes() []shape {
	return []shape{
		{name: "small", size: small},
		{name: "large", size: large},
		{name: "10,000 Changes", size: small, deform: manyChanges},
		{name: "10,000 events", size: small, events: 10_000},
		{name: "1,000,000 files", size: size{files: 1_000_000, commits: 200}},
		{name: "flat 50,000", size: size{files: 50_000, commits: 200, flat: true}},
		{name: "5,000 branches", size: small, deform: manyBranches},
		{name: "loose objects", size: size{files: 10_000, commits: 5_000}, deform: loosen},
		{name: "2,000 behind", size: large, deform: moveBaseOn},
	}
}

// wide times the commit hook beside the peers', and every command, on each shape.
func wide(b *bench) {
	var names []string
	var walks []*walk
	for _, sh := range shapes() {
		if !strings.Contains(sh.name, b.shape) {
			continue
		}
		log.Printf("shape %s", sh.name)
		sh.size.name = sh.name
		r := b.withPeers(sh.size, coreWorkflow)
		w := newWalk(r)
		if sh.deform != nil {
			sh.deform(r)
		}
		if sh.events > 0 {
			r.addEvents(sh.events)
		}
		r.stage("notes/work.txt", "A note.\n")
		r.git("commit", "--quiet", "--message", "Write the note")
		if sh.name != small.name && sh.name != large.name { // the group core has those
			ours, peer := b.commitCost(r, r.edit)
			b.ratio("added to `git commit`", sh.size, ours, peer, 0.5, 0)
		}
		w.connect(b.folder().dir)
		for round := range 2 * max(b.runs/10, 1) {
			w.round(round, sh.events)
		}
		w.requireEveryCommand()
		names, walks = append(names, sh.name), append(walks, w)
		check(os.RemoveAll(r.dir))
	}
	if len(walks) == 0 {
		log.Fatalf("no shape has %q in its name", b.shape)
	}
	b.appendix += matrix(names, walks)
}

func matrix(names []string, walks []*walk) string {
	ms := func(times []time.Duration) float64 { return median(times).Seconds() * 1000 }
	var out strings.Builder
	fmt.Fprintf(&out, "| ms, text / JSON | %s |\n| --- |%s\n", strings.Join(names, " | "), strings.Repeat(" ---: |", len(names)))
	for _, command := range walks[0].order {
		fmt.Fprintf(&out, "| `%s` |", command)
		for _, w := range walks {
			fmt.Fprintf(&out, " %.0f / %.0f |", ms(w.times[timing{command, false}]), ms(w.times[timing{command, true}]))
		}
		out.WriteString("\n")
	}
	return out.String() + "\n"
}

func manyChanges(r *repo) {
	r.addChanges(9_999)
	r.git("pack-refs", "--all")
	r.tenon("set", "ready", "yes") // a write saves the index, as everyday use would have
}

// manyBranches gives each a commit of its own, and leaves the refs loose.
func manyBranches(r *repo) {
	var stream bytes.Buffer
	for n := range 5_000 {
		fmt.Fprintf(&stream, "commit refs/heads/topic/%d\n%sfrom refs/heads/main~%d\nM 100644 inline topic\ndata <<END\n%d\nEND\n", n, commitHeader(n), 2+n%100, n)
	}
	r.fastImport(&stream)
}

func loosen(r *repo) {
	packs := filepath.Join(r.dir, ".git", "objects", "pack")
	check(os.Rename(packs, packs+"-old"))
	r.run("sh", "-c", `for pack in "$0"/*.pack; do git unpack-objects -q <"$pack" || exit; done`, packs+"-old")
	check(os.RemoveAll(packs + "-old"))
}

func moveBaseOn(r *repo) {
	stream := bytes.NewBufferString("reset refs/heads/main\nfrom refs/heads/main^0\n")
	for n := range 2_000 {
		fmt.Fprintf(stream, "commit refs/heads/main\n%sM 100644 inline %s\ndata <<END\nlater %d\nEND\n", commitHeader(n), r.size.path(1+n*37), n)
	}
	r.fastImport(stream)
}

func commitHeader(n int) string {
	return fmt.Sprintf("committer Test <test@example.com> %d +0000\ndata <<END\nLater %d\nEND\n", time.Now().Unix(), n)
}
