//go:build bench

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

var _ = register("journal", journals)

const (
	journalStories = 500
	journalEntries = 5000
)

// journals times what a Journal adds to the commit hook, how resume and adding an
// entry bear a long history, and how report grows.
func journals(b *bench) {
	for _, s := range b.sizes {
		without, empty, full := b.withChange(s), b.withChange(s), b.withChange(s)
		empty.tenon("journal", "open")
		full.tenon("journal", "open")
		fillJournal(full)
		for _, r := range []*repo{without, empty, full} {
			r.edit()
		}
		hooks := b.race(without.just("git-tenon", "hook", "pre-commit"), full.just("git-tenon", "hook", "pre-commit"))
		b.ratio("the commit hook with a full Journal", s, hooks[1].median, figure{"without one", hooks[0].median}, 1.1, 0)

		reads := b.race(full.just("git-tenon", "status"), full.just("git-tenon", "resume"))
		b.ratio("`resume`, 500 stories and 5,000 entries", s, reads[1].median, figure{"`status`", reads[0].median}, 2, 0)

		adds := b.race(empty.just("git-tenon", "journal", "decision", "One more"), full.just("git-tenon", "journal", "decision", "One more"))
		b.ratio("`journal decision` on that Journal", s, adds[1].median, figure{"an empty one", adds[0].median}, 2, 0)
	}
	reports := b.race(b.withEndedCopies(1_000).just("git-tenon", "report"), b.withEndedCopies(10_000).just("git-tenon", "report"))
	b.ratio("`report` over 10,000 ended Changes", small, reports[1].median, figure{"1,000", reports[0].median}, 11, 0)
}

func (b *bench) withChange(s size) *repo {
	r := b.clone(s)
	r.stage(".pipeline/workflows/bench.yaml", coreWorkflow)
	r.git("commit", "--quiet", "--message", "Add the Workflow")
	r.tenon("init", "work", "--workflow", "bench", "--branch", "work")
	r.stage("notes/work.txt", "A note.\n")
	r.git("commit", "--quiet", "--message", "Write the note")
	return r
}

func importCommit(stream *bytes.Buffer, ref, from string) {
	fmt.Fprintf(stream, "commit %s\ncommitter Test <test@example.com> 1700000000 +0000\ndata 0\nfrom %s\n", ref, from)
}

func importFile(stream *bytes.Buffer, name, content string) {
	fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(content), content)
}

// fillJournal writes the logs directly, as thousands of commands would take minutes.
func fillJournal(r *repo) {
	ref := r.git("for-each-ref", "--format=%(refname)", "refs/tenon/changes")
	var stream bytes.Buffer
	importCommit(&stream, ref, ref+"^0")
	const perChunk = 80
	each := journalEntries / 5
	for kind, count := range map[string]int{"story": journalStories, "decision": each, "blocker": each, "learning": each, "comment": each, "update": each} {
		var chunk strings.Builder
		for n := 1; n <= count; n++ {
			id := fmt.Sprintf("%.2s%014d", kind, n)
			says := fmt.Sprintf(`"text":"This is %s %d, in a sentence of the usual length."`, kind, n)
			if kind == "story" {
				says = fmt.Sprintf(`"story":"SHOP-%d","title":"Story %[1]d","status":"To Do"`, n)
				importFile(&stream, fmt.Sprintf("journal/text/stories/SHOP-%d.md", n), fmt.Sprintf("# SHOP-%d\n\nWhat the story is about.\n", n))
			}
			fmt.Fprintf(&chunk, `{"id":%q,"number":%d,"author":"Test <test@example.com>","time":"2026-01-09T14:30:00Z","visit":1,%s}`+"\n", id, n, says)
			if n%perChunk == 0 || n == count {
				importFile(&stream, fmt.Sprintf("journal/log/%s/%09d-%s.jsonl", kind, n, id), chunk.String())
				chunk.Reset()
			}
		}
	}
	before := r.git("rev-parse", ref+":journal")
	r.fastImport(&stream)
	stream.Reset()
	importCommit(&stream, ref, ref+"^0")
	importFile(&stream, "state.json", strings.Replace(r.git("show", ref+":state.json"), before, r.git("rev-parse", ref+":journal"), 1))
	r.fastImport(&stream)

	r.tenon("journal", "save")
	var view struct{ Stories, Decisions []struct{} }
	check(json.Unmarshal([]byte(r.tenon("journal", "show", "--json")), &view))
	files := must(os.ReadDir(filepath.Join(r.dir, "workflow", "active", "bench-work", "stories")))
	if len(view.Stories) != journalStories || len(files) != journalStories || len(view.Decisions) != each {
		log.Fatalf("the Journal has %d stories, %d files and %d decisions", len(view.Stories), len(files), len(view.Decisions))
	}
}

// withEndedCopies returns a repository with copies of one ended Change that has a Journal.
func (b *bench) withEndedCopies(count int) *repo {
	r := b.withChange(small)
	r.tenon("journal", "decision", "A decision")
	r.tenon("advance")
	r.tenon("task", "finish")
	ref := r.git("for-each-ref", "--format=%(refname)", "refs/tenon/changes")
	state, tip := r.git("show", ref+":state.json"), r.git("rev-parse", ref)
	var stream bytes.Buffer
	for n := 1; n < count; n++ {
		rename := strings.NewReplacer(ref[strings.LastIndexByte(ref, '-')+1:], fmt.Sprintf("%016x", n))
		importCommit(&stream, rename.Replace(ref), tip)
		importFile(&stream, "state.json", rename.Replace(state))
	}
	r.fastImport(&stream)
	r.git("pack-refs", "--all")
	r.tenon("init", "last", "--workflow", "bench") // a write, which saves the index
	var report struct{ Ended int }
	if check(json.Unmarshal([]byte(r.tenon("report", "--json")), &report)); report.Ended != count {
		log.Fatalf("the report covers %d ended Changes, not %d", report.Ended, count)
	}
	return r
}
