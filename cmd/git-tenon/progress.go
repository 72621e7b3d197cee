package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"git-tenon/engine/text"
)

// progress keeps a terminal's last line on what is running. What ends before the
// first tick is never shown, so a quick hook stays silent.
type progress struct {
	out *printer

	mu      sync.Mutex
	running []*activity
	ticker  *time.Timer
	drawn   bool
}

type activity struct {
	label string
	begun time.Time
	shown bool
}

const tick = 200 * time.Millisecond

func (p *progress) start(label string) (ended func(passed bool)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	task := &activity{label: label, begun: time.Now()}
	if p.running = append(p.running, task); p.ticker == nil {
		p.ticker = time.AfterFunc(tick, p.draw)
	}
	return func(passed bool) {
		defer p.pause()()
		p.running = slices.DeleteFunc(p.running, func(a *activity) bool { return a == task })
		if task.shown {
			p.out.line("%s %s %s", p.out.mark(passed), label, p.out.took(time.Since(task.begun)))
		}
	}
}

// pause clears the line, and keeps it clear until resume is called.
func (p *progress) pause() (resume func()) {
	p.mu.Lock()
	if p.drawn {
		_, _ = io.WriteString(p.out, "\r\x1b[K")
		p.drawn = false
	}
	return p.mu.Unlock
}

func (p *progress) draw() {
	defer p.pause()()
	if len(p.running) == 0 {
		p.ticker = nil
		return
	}
	labels := make([]string, len(p.running))
	for i, task := range p.running {
		labels[i], task.shown = task.label, true
	}
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || width < 20 {
		width = 80
	}
	line := fmt.Sprintf("%s running %s", time.Since(p.running[0].begun).Truncate(time.Second), strings.Join(labels, ", "))
	_, _ = io.WriteString(p.out, string(p.out.dim(text.Cut(line, width-1))))
	p.drawn = true
	p.ticker.Reset(tick)
}

func (p *printer) mark(passed bool) styled {
	if passed {
		return p.green("✓")
	}
	return p.red("✗")
}

func (p *printer) took(d time.Duration) styled { return p.dim(fmt.Sprintf("(%.1fs)", d.Seconds())) }
