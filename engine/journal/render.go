package journal

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// What is generated depends on the Change's commit alone, never on the clock or
// the clone, so that any file can be made again as it once was.

// How many of the latest entries of a kind the folder shows where it would
// otherwise rewrite thousands for each new one. An archive shows all.
const (
	recent     = 50
	everything = math.MaxInt
)

// page collects one part. The first error is kept, and what follows is dropped.
type page struct {
	strings.Builder
	*Journal
	limit int
	err   error
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// on returns a function that hands a value on and leaves its error with the page.
func on[T any](value T, err error) func(*page) T {
	return func(p *page) T {
		if p.err == nil {
			p.err = err
		}
		return value
	}
}

func (p *page) past() *History {
	if history := on(p.history())(p); history != nil {
		return history
	}
	return &History{}
}

func when(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

func partsOf(name string) []part {
	if key, ok := storyKey(name); ok {
		return []part{
			{"story", "Assignment", func(p *page) { p.assignment(p.story(key)) }},
			{"iterations", "Iteration History", func(p *page) { p.iterations(p.story(key)) }},
		}
	}
	switch name {
	case ManifestFile:
		return manifestParts()
	case DecisionsFile:
		return []part{{"decisions", "Decisions", (*page).decisions}}
	}
	return nil
}

// generating calls use with the parts of a file and a way to generate them.
func (j *Journal) generating(name string, limit int, use func([]part, func(part) string) string) (string, error) {
	p := &page{Journal: j, limit: limit}
	result := use(partsOf(name), func(part part) string {
		p.Reset()
		part.write(p)
		return p.String()
	})
	return result, p.err
}

// render returns a file of the folder.
func (j *Journal) render(name string, limit int) (string, error) {
	if name == stateFile {
		return j.stateJSON(limit)
	}
	stored, err := j.Text(name)
	if err != nil {
		return "", err
	}
	return j.generating(name, limit, func(parts []part, content func(part) string) string { return expand(stored, parts, content) })
}

// Render returns a file as the folder shows it.
func (j *Journal) Render(name string) (string, error) {
	if name == stateFile {
		return j.state()
	}
	return j.render(name, recent)
}

// RenderAhead starts on state.json, which changes with every commit and takes longest.
func (j *Journal) RenderAhead() {
	go j.state() //nolint:errcheck // whoever uses the result gets the error
}

// Files lists the files of the folder.
func (j *Journal) Files() ([]string, error) {
	texts, err := j.texts()
	names := append(make([]string, 0, len(texts)+1), stateFile)
	for name := range texts {
		names = append(names, name)
	}
	slices.Sort(names)
	return names, err
}

func (p *page) story(key string) *Story {
	if story := on(p.storyIndex())(p)[key]; story != nil {
		return story
	}
	return &Story{}
}

func (p *page) assignment(s *Story) {
	p.fact("Title", s.Title)
	p.fact("Status", s.Status)
	p.fact("Assignee", s.Assignee)
}

func (p *page) fact(name, value string) {
	if value != "" {
		for _, piece := range [...]string{"- **", name, ":** ", item(value), "\n"} {
			p.WriteString(piece)
		}
	}
}

// iterations starts a new one with the work that follows feedback.
func (p *page) iterations(s *Story) {
	iteration := 0
	for i, note := range s.Notes {
		if i == 0 || note.Type == NoteDone && s.Notes[i-1].Type != NoteDone {
			iteration++
			p.line("\n### Iteration %d\n", iteration)
		}
		p.line("- **%s** (%s, %s): %s", inline(note.Type), inline(note.By()), when(note.Time), item(note.Text))
	}
}

func (p *page) decisions() {
	for _, d := range on(p.Entries(Decision))(p) {
		title, rest, _ := strings.Cut(d.Text, "\n")
		p.WriteString("\n### " + inline(title) + "\n\n")
		p.fact("Details", rest)
		p.fact("Made by", d.By()+", "+when(d.Time))
		p.fact("Story", d.Story)
		p.fact("Rationale", d.Rationale)
		p.fact("Impact", d.Impact)
	}
}

// entries lists entries, each with its author and time.
func (p *page) entries(entries []*Entry) {
	for _, e := range entries {
		about := strings.Join(slices.DeleteFunc([]string{e.Story, e.Type, e.Status, e.By(), when(e.Time)}, func(s string) bool { return s == "" }), ", ")
		p.line("- %s — _%s_", item(e.Text), inline(about))
	}
}
