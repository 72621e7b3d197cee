package yamledit

import (
	"cmp"
	"strings"

	"git-tenon/engine/lines"
)

// KeepEndings gives edited, whose lines end in \n, the line endings of the text
// that it came from. A line that stayed or moved keeps its own, and another takes
// that of the line it replaces or follows.
func KeepEndings(original, edited string) string {
	if !strings.Contains(original, "\r\n") {
		return edited
	}
	edit, endings := lines.Compare(strings.ReplaceAll(original, "\r\n", "\n"), edited), endingsOf(original)
	moved := map[string]string{}
	for _, hunk := range edit.Hunks {
		for i := hunk.Span[0]; i < hunk.Span[1]; i++ {
			moved[edit.Old[i]] = endings[i]
		}
	}
	var out strings.Builder
	write := func(line, ending string) {
		line, ended := strings.CutSuffix(line, "\n")
		if out.WriteString(line); ended {
			out.WriteString(ending)
		}
	}
	at := 0
	keepUpTo := func(end int) {
		for ; at < end; at++ {
			write(edit.Old[at], endings[at])
		}
	}
	for _, hunk := range edit.Hunks {
		keepUpTo(hunk.Span[0])
		for i, line := range hunk.Added {
			near := max(min(at+i, hunk.Span[1]-1), 0)
			write(line, cmp.Or(moved[line], endings[near]))
		}
		at = hunk.Span[1]
	}
	keepUpTo(len(edit.Old))
	return out.String()
}

// endingsOf lists how each line ends. A last one that does not is given the ending before it.
func endingsOf(s string) []string {
	var endings []string
	ending := "\n"
	for line := range strings.Lines(s) {
		if strings.HasSuffix(line, "\r\n") {
			ending = "\r\n"
		} else if strings.HasSuffix(line, "\n") {
			ending = "\n"
		}
		endings = append(endings, ending)
	}
	return endings
}
