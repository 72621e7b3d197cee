package journal

import (
	"cmp"
	"fmt"
	"strings"

	"git-tenon/engine/text"
)

// MaxBriefing is the longest text of a [Briefing], in bytes.
const MaxBriefing = 3200

// Briefing is what someone who picks up the work needs. Each text is shortened.
type Briefing struct {
	Focus     string `json:"focus"`
	Role      string `json:"role"`
	Iteration int    `json:"iteration"`
	// Unmet are the first conditions that the step still needs, and Next the commands to run.
	Unmet []string `json:"unmet"`
	Next  []string `json:"next"`
	// Blockers are the latest of OpenBlockers.
	Blockers     []string `json:"blockers"`
	OpenBlockers int      `json:"open_blockers"`
	Story        string   `json:"story"`
	Decisions    []string `json:"decisions"`
	Folder       string   `json:"folder"`
	// Text has all of it, safe for a terminal.
	Text string `json:"text"`
}

type briefingLine struct{ label, value string }

// briefer builds the fields and the text together.
type briefer struct {
	page
	lines []briefingLine
}

const longestLine = 700

func (b *briefer) say(label, value string) string {
	if value = text.CutBytes(text.Line(oneLine(strings.TrimSpace(value))), longestLine); value != "" {
		b.lines = append(b.lines, briefingLine{label, value})
	}
	return value
}

func (b *briefer) sayEach(label string, values []string, total int) []string {
	said := []string{}
	for _, value := range values {
		said = append(said, b.say(label, value))
	}
	if total > len(values) {
		b.say(label, fmt.Sprintf("and %d more", total-len(values)))
	}
	return said
}

// Brief sums the Journal up, given its open blockers and any unsaved edits.
func (j *Journal) Brief(unmet, next []string, open []*Entry, unsaved []Edit) (Briefing, error) {
	b, c, step := &briefer{page: page{Journal: j}}, j.c, j.c.CurrentStep()
	p, manifest := &b.page, on(j.TextWith(ManifestFile, unsaved))(&b.page)
	out := Briefing{Iteration: p.past().Iteration(step.ID), Folder: Place(c.State)}

	b.say("Change", fmt.Sprintf("%s (%s, %s, branch %s) %s", c.Name, strings.TrimSpace(c.Workflow+" "+c.Journal.Severity), c.Status, c.Branch, c.Title))
	out.Focus = b.say("Focus", fmt.Sprintf("step %d of %d, %s: %s, iteration %d", c.Plan.Index(step.ID)+1, len(c.Plan.Steps), step.ID, step.Label, out.Iteration))
	b.say("Focus", Section(manifest, FocusHeading))
	if c.IsActive() {
		out.Role = b.say("Role", step.Role)
		b.say("To do", step.Prompt)
		b.say("To do", Section(manifest, NextHeading))
	}
	if story := on(j.CurrentStory())(p); story != nil {
		out.Story = story.Key
		b.say("Story", fmt.Sprintf("%s (%s) %s", story.Key, story.Status, story.Title))
		for _, note := range last(story.Notes, 1) {
			b.say("Story", note.Type+": "+note.Text)
		}
	}
	out.OpenBlockers, out.Blockers = len(open), b.sayEach("Blocker", describe(last(open, 4), func(e *Entry) string { return e.ShortID() + " " + e.Text }), len(open))
	out.Decisions = b.sayEach("Decision", describe(on(j.Latest(Decision, 4))(p), func(e *Entry) string { return e.Text + " — " + e.By() }), 0)
	for _, update := range on(j.Latest(Update, 1))(p) {
		b.say("Update", update.Text)
	}
	b.say("Folder", out.Folder)
	out.Unmet = b.sayEach("Unmet", unmet[:min(len(unmet), 3)], len(unmet))
	out.Next = b.sayEach("Next", next[:min(len(next), 3)], 0)
	out.Text = b.fit()
	return out, b.err
}

func describe(entries []*Entry, one func(*Entry) string) (texts []string) {
	for _, entry := range entries {
		texts = append(texts, one(entry))
	}
	return texts
}

// fit shortens the longest lines until the text is within its limit, so that none is left out.
func (b *briefer) fit() string {
	for limit := longestLine; ; limit = limit * 9 / 10 {
		var out strings.Builder
		for _, line := range b.lines {
			fmt.Fprintf(&out, "%-9s %s\n", line.label+":", text.CutBytes(line.value, limit))
		}
		if out.Len() <= MaxBriefing {
			return out.String()
		}
	}
}

// TextWith is [Journal.Text] after edits.
func (j *Journal) TextWith(name string, edits []Edit) (string, error) {
	edited := ""
	for _, edit := range edits {
		if edit.File == name {
			edited = edit.Text
		}
	}
	stored, err := j.Text(name)
	return cmp.Or(edited, stored), err
}
