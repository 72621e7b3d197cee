//go:build bench

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/chromedp"
)

var _ = register("dashboard", dashboard)

// dashboard times the pages in headless Chromium, which must be on PATH. What
// linking them in costs the hook is part of the group core.
func dashboard(b *bench) {
	b.dashboardBoard()
	b.dashboardVisit()
}

func (b *bench) dashboardBoard() {
	r := b.atWork()
	r.addChanges(999)
	r.git("pack-refs", "--all")
	r.git("commit", "--quiet", "--message", "Write the note")
	r.tenon("set", "ready", "yes") // a write saves the index, as everyday use would have
	page := r.openDashboard()
	defer page.close()
	page.until(`document.querySelector(".tabs .count")?.textContent === "1,000"`)

	times := b.interleave(
		func() time.Duration {
			return page.timed(`if ((await (await import("/lib/api.js")).get("board")).cards.length !== 1000) throw "Changes are missing"`)
		},
		func() time.Duration {
			elapsed, _ := measure(r.command("git-tenon", "list"))
			return elapsed
		})
	b.ratio("the board's response, with 1,000 active Changes", small, times[0], figure{"`list`", times[1]}, 2, 0)

	var slowest time.Duration
	for round := range 2 * b.runs {
		r.stage("notes/work.txt", fmt.Sprintln(round))
		r.git("commit", "--quiet", "--message", "Work")
		began := time.Now()
		r.tenon("transition", []string{"written", "back"}[round%2])
		page.until(fmt.Sprintf(`document.querySelectorAll("[data-step=read] .card").length === %d`, 1-round%2))
		slowest = max(slowest, time.Since(began))
	}
	b.row(slowest <= time.Second, "from starting a transition to the screen, with 1,000 active Changes, slowest", small.name, millis(slowest), "", "", "≤ 1 s")
}

// dashboardVisit opens a Change and one of its visits. A dashboard that has not
// seen that work yet first works out its files, as `status` does.
func (b *bench) dashboardVisit() {
	few, many := b.withVisitOf(500), b.withVisitOf(50_000)
	fewPage, manyPage := few.openDashboard(), many.openDashboard()
	defer fewPage.close()
	defer manyPage.close()

	visits := b.interleave(fewPage.openVisit, manyPage.openVisit)
	b.ratio("opening a visit of 50,000 files", small, visits[1], figure{"of 500", visits[0]}, 1.2, 0)

	reopen := func(r *repo, p page) func() time.Duration {
		return func() time.Duration {
			p.leave()
			r.git("config", "bench.round", time.Now().String()) // makes the server gather the Change anew
			return p.openChange()
		}
	}
	again := b.interleave(reopen(few, fewPage), reopen(many, manyPage))
	b.ratio("opening its Change after the repository has changed", small, again[1], figure{"of 500", again[0]}, 1.2, 0)

	first := b.interleave(
		func() time.Duration {
			address, stop := many.serve("dashboard", "--no-open")
			defer stop()
			check(chromedp.Do(manyPage.ctx, chromedp.Navigate(address)))
			manyPage.until(`document.querySelector(".card")`)
			return manyPage.openChange()
		},
		func() time.Duration {
			elapsed, _ := measure(many.command("git-tenon", "status", "work"))
			return elapsed
		})
	b.ratio("opening it in a dashboard that has just started", small, first[0], figure{"`status`", first[1]}, 2, 100*time.Millisecond)
}

// withVisitOf returns a clone whose Change has left a visit that added so many files.
func (b *bench) withVisitOf(files int) *repo {
	r := b.atWork()
	r.git("commit", "--quiet", "--message", "Write the note")
	stream := bytes.NewBufferString("commit refs/heads/work\ncommitter Test <test@example.com> 1800000000 +0000\ndata 0\nfrom refs/heads/work^0\n")
	for i := range files - 1 {
		fmt.Fprintf(stream, "M 100644 inline added/%s\ndata <<END\nfile %d\nEND\n", filePath(i), i)
	}
	r.git("switch", "--quiet", "main")
	r.fastImport(stream)
	r.tenon("transition", "work", "written")
	return r
}

// interleave is [bench.race] for work that times itself. It returns the medians.
func (b *bench) interleave(works ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(works))
	for round := range warmUps + b.runs {
		for turn := range works {
			i := (round + turn) % len(works)
			times[i] = append(times[i], works[i]())
		}
	}
	medians := make([]time.Duration, len(works))
	for i := range works {
		medians[i] = median(times[i][warmUps:])
	}
	return medians
}

// page is a dashboard, open in a browser of its own.
type page struct {
	ctx   context.Context
	close func()
}

func (r *repo) openDashboard() page {
	address, stop := r.serve("dashboard", "--no-open")

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	check(chromedp.Do(ctx, chromedp.Navigate(address)))
	return page{ctx, func() {
		closeTab()
		stopBrowser()
		stop()
	}}
}

// timed runs JavaScript statements, which may await, by the page's own clock.
func (p page) timed(statements string) time.Duration {
	ctx, cancel := context.WithTimeout(p.ctx, time.Minute)
	defer cancel()
	script := `(async () => { const began = performance.now(); ` + statements + `; return performance.now() - began })()`
	elapsed := must(chromedp.Run(ctx, chromedp.Evaluate[float64](script, chromedp.EvalAwaitPromise)))
	return time.Duration(elapsed * float64(time.Millisecond))
}

// waitFor is the statement that sleeps until the page has changed so that condition holds.
func waitFor(condition string) string {
	return `while (!(` + condition + `)) await new Promise((changed) => new MutationObserver((_, observer) => changed(observer.disconnect()))
		.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true }))`
}

func (p page) until(condition string) { p.timed(waitFor(condition)) }

const diffsShown = `document.querySelector(".diff") && !document.querySelector(".loading")`

func (p page) leave() {
	p.timed(`location.hash = "#/board"; ` + waitFor(`document.querySelector(".card")`))
}

func (p page) openChange() time.Duration {
	return p.timed(`location.hash = "#/change/work"; ` + waitFor(diffsShown))
}

func (p page) openVisit() time.Duration {
	p.leave()
	p.openChange()
	return p.timed(`document.querySelectorAll(".chips button")[1].click(); await null; ` + waitFor(diffsShown))
}
