package journal

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"git-tenon/engine/text"
)

// A part is a generated stretch of a Markdown file. Stored text has only its
// opening line; the folder has that, the content and a closing line.
type part struct {
	name string
	// heading introduces the part in a file that has lost its opening line.
	heading string
	write   func(*page)
}

func (p part) opening() string { return "<!-- tenon:" + p.name + " -->\n" }
func (p part) closing() string { return "<!-- /tenon:" + p.name + " -->\n" }

// normalize undoes what editors do to a text as they save it.
func normalize(s string) string {
	s = text.Plain(s)
	if s != "" && !strings.HasSuffix(s, "\n") {
		return s + "\n"
	}
	return s
}

// cutLine is strings.Cut at a whole line, with whatever white space around it.
func cutLine(s, line string) (before, after string, found bool) {
	at, wanted := 0, strings.TrimSpace(line)
	for have := range strings.Lines(s) {
		if strings.TrimSpace(have) == wanted {
			return s[:at], s[at+len(have):], true
		}
		at += len(have)
	}
	return s, "", false
}

// withOpenings adds the parts that a stored text has no place for.
func withOpenings(stored string, parts []part) string {
	stored = normalize(stored)
	for _, p := range parts {
		if _, _, found := cutLine(stored, p.opening()); !found {
			stored += "\n## " + p.heading + "\n\n" + p.opening()
		}
	}
	return stored
}

// expand fills in the parts of a stored text.
func expand(stored string, parts []part, content func(part) string) string {
	var file strings.Builder
	parts, stored = slices.Clone(parts), withOpenings(stored, parts)
	for line := range strings.Lines(stored) {
		i := slices.IndexFunc(parts, func(p part) bool { return strings.TrimSpace(line)+"\n" == p.opening() })
		if i < 0 {
			file.WriteString(line)
			continue
		}
		for _, piece := range []string{parts[i].opening(), content(parts[i]), parts[i].closing()} {
			file.WriteString(piece)
		}
		parts = slices.Delete(parts, i, i+1)
	}
	return file.String()
}

// collapse undoes expand, given what each part was generated with. Lines that
// somebody wrote or changed inside a part stay, and so end up just below it.
func collapse(file string, parts []part, content func(part) string) string {
	file = normalize(file)
	for _, p := range parts {
		before, rest, opened := cutLine(file, p.opening())
		if !opened {
			before, after, _ := cutLine(file, p.closing())
			file = before + after
			continue
		}
		inside, after, closed := cutLine(rest, p.closing())
		if !closed {
			continue
		}
		// A part that was pasted into this one is not to be taken apart with it.
		if slices.ContainsFunc(parts, func(other part) bool { return strings.Contains(inside, other.opening()) }) {
			file = before + p.opening() + inside + after
			continue
		}
		file = before + p.opening() + addedLines(content(p), inside) + after
	}
	return withOpenings(file, parts)
}

func addedLines(generated, edited string) string {
	left := map[string]int{}
	for line := range strings.Lines(generated) {
		left[strings.TrimSpace(line)]++
	}
	var added strings.Builder
	for line := range strings.Lines(edited) {
		key := strings.TrimSpace(line)
		if left[key]--; left[key] < 0 {
			added.WriteString(line)
		}
	}
	if strings.TrimSpace(added.String()) == "" {
		return ""
	}
	return added.String()
}

var (
	comments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })
	tagStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\*<[A-Za-z/!?]`) })
)

// Section returns what was written under a heading, without comments.
func Section(markdown, heading string) string {
	var section strings.Builder
	depth, fenced := 0, false
	for line := range strings.Lines(comments().ReplaceAllString(markdown, "")) {
		title := strings.TrimLeft(line, "#")
		level := len(line) - len(title)
		if fenced = fenced != strings.HasPrefix(line, "```"); fenced || !strings.HasPrefix(title, " ") {
			level = 0
		}
		switch {
		case depth > 0 && level > 0 && level <= depth:
			return strings.TrimSpace(section.String())
		case depth > 0:
			section.WriteString(line)
		case level > 0 && strings.EqualFold(strings.Trim(title, " \t\r\n:#"), heading):
			depth = level
		}
	}
	return strings.TrimSpace(section.String())
}

// plain keeps somebody's words from becoming HTML, or a part's opening or closing.
func plain(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '<' }) {
		return s
	}
	if s = text.Block(s); !strings.Contains(s, "<") {
		return s
	}
	return tagStart().ReplaceAllStringFunc(s, func(tag string) string {
		slashes, rest, _ := strings.Cut(tag, "<")
		return slashes + slashes + `\<` + rest
	})
}

func oneLine(s string) string {
	if !strings.ContainsAny(s, "\r\n\t") {
		return s
	}
	return strings.Join(strings.Fields(s), " ")
}

func inline(s string) string { return plain(oneLine(s)) }
func cell(s string) string   { return strings.ReplaceAll(inline(s), "|", `\|`) }

// item is text that goes on inside a list item.
func item(s string) string { return strings.ReplaceAll(plain(strings.TrimSpace(s)), "\n", "\n  ") }
