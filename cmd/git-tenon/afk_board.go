package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"git-tenon/engine/afk"
	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
)

// runBoard prints a line for each event and, on a terminal, keeps a table of the runs below them.
type runBoard struct {
	out  *printer
	live bool

	mu   sync.Mutex
	runs map[string]boardRow
	// drawn is how many lines the table has on the screen.
	drawn, ended int
	tick         *time.Timer
}

type boardRow struct {
	afk.Event
	since time.Time
}

func newRunBoard(out *printer) *runBoard {
	return &runBoard{out: out, live: out.terminal && os.Getenv("TERM") != "dumb", runs: map[string]boardRow{}}
}

func (b *runBoard) report(event afk.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	clock := b.out.dim(time.Now().Format(time.TimeOnly))
	first, rest, _ := strings.Cut(event.Message, "\n")
	if event.Change == "" {
		b.out.line("%s %s", clock, b.out.yellow(first))
	} else {
		b.out.line("%s %s [%s] %s: %s", clock, b.out.bold(event.Change), event.Step, event.State, first)
	}
	b.out.block("    ", rest)

	if event.Ended {
		b.ended++
	}
	if event.State == runlog.Running || event.State == runlog.Retrying {
		b.runs[event.Change] = boardRow{event, time.Now()}
	} else {
		delete(b.runs, event.Change)
	}
	b.draw()
}

func (b *runBoard) erase() {
	if b.drawn > 0 {
		fmt.Fprintf(b.out, "\x1b[%dF\x1b[J", b.drawn)
		b.tick.Stop()
	}
	b.drawn = 0
}

func (b *runBoard) draw() {
	if !b.live || len(b.runs) == 0 {
		return
	}
	rows := [][]string{{"CHANGE", "STEP", "STATE", "FOR", "DETAIL"}}
	for _, name := range slices.Sorted(maps.Keys(b.runs)) {
		run := b.runs[name]
		rows = append(rows, []string{name, run.Step, string(run.State), time.Since(run.since).Round(time.Second).String(), run.Message})
	}
	var table bytes.Buffer
	(&printer{Writer: &table}).table("", rows)
	_, height, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || height < 3 {
		height = 24
	}
	// A line that wrapped or scrolled away could not be erased, so wrapping is off meanwhile.
	lines := slices.Collect(strings.Lines(table.String()))
	b.drawn = min(len(lines), height-2)
	fmt.Fprintf(b.out, "\x1b[?7l%s\x1b[?7h", text.Block(strings.Join(lines[:b.drawn], "")))
	b.tick = time.AfterFunc(time.Second, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.erase()
		b.draw()
	})
}

func (b *runBoard) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	b.live = false
}
