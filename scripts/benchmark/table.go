//go:build bench

package main

import (
	"fmt"
	"io"
	"log"
	"runtime"
	"strings"
	"time"
)

// table collects the figures, each beside its target.
type table struct {
	rows   []string
	missed bool
	// appendix has figures that have no target.
	appendix string
}

// figure is a named median to compare with.
type figure struct {
	name string
	time time.Duration
}

// ratio adds a row that is met when ours is at most limit times the reference,
// plus slack.
func (t *table) ratio(scenario string, s size, ours time.Duration, reference figure, limit float64, slack time.Duration) {
	target := fmt.Sprintf("≤ %gx", limit)
	if slack > 0 {
		target += " + " + millis(slack)
	}
	t.row(float64(ours) <= limit*float64(reference.time)+float64(slack), scenario, s.name, millis(ours),
		reference.name+" "+millis(reference.time), fmt.Sprintf("%.2fx", float64(ours)/float64(reference.time)), target)
}

// aside adds a row that has no target.
func (t *table) aside(scenario string, s size, took time.Duration) {
	t.add(scenario, s.name, millis(took), "", "", "", "")
}

// memory adds a row that is met when the peak stays under limit megabytes.
func (t *table) memory(scenario string, s size, peak int64, limit float64) {
	used := float64(peak) / 1e6
	t.row(used < limit, scenario, s.name, fmt.Sprintf("%.1f MB", used), "", "", fmt.Sprintf("< %g MB", limit))
}

// row adds any row: scenario, repository, ours, beside, ratio and target.
func (t *table) row(met bool, cells ...string) {
	verdict := "yes"
	if !met {
		verdict, t.missed = "**no**", true
	}
	t.add(append(cells, verdict)...)
}

// add also shows the row at once, as a later group may fail.
func (t *table) add(cells ...string) {
	row := "| " + strings.Join(cells, " | ") + " |"
	log.Print(row)
	t.rows = append(t.rows, row)
}

func (t *table) print(w io.Writer, caption string) {
	fmt.Fprintln(w, "| Scenario | Repository | git tenon | Beside | Ratio | Target | Met |")
	fmt.Fprintln(w, "| --- | --- | ---: | --- | ---: | --- | --- |")
	fmt.Fprintf(w, "%s\n\n%s%s\n", strings.Join(t.rows, "\n"), t.appendix, caption)
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func (b *bench) machine() string {
	r := b.folder()
	return fmt.Sprintf("Medians of %d interleaved runs on %s/%s with %d cores; %s, lefthook %s, %s. Small is %s; large is %s.",
		b.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(),
		r.git("version"), r.run("lefthook", "version"), r.run("prek", "--version"), small, large)
}
