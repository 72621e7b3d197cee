package yamledit

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// commentsOf returns each line's comment, or "". yaml.v3 drops some comments, so
// it is asked only which of the signs are text: each is numbered, and looked for
// in the values.
func commentsOf(lines []string) []string {
	const mark = "\ue000"
	type sign struct{ line, at int }
	var signs []sign
	var marked strings.Builder
	for n, line := range lines {
		for at := range len(line) {
			marked.WriteByte(line[at])
			if line[at] == '#' && (at == 0 || line[at-1] == ' ' || line[at-1] == '\t') {
				marked.WriteString(mark + strconv.Itoa(len(signs)) + mark)
				signs = append(signs, sign{n, at})
			}
		}
		marked.WriteByte('\n')
	}
	comments, isText := make([]string, len(lines)), map[string]bool{}
	var document yaml.Node
	if yaml.Unmarshal([]byte(marked.String()), &document) != nil {
		return comments
	}
	walk(&document, func(node *yaml.Node) {
		for part := range strings.SplitSeq(node.Value, "#"+mark) {
			if number, _, found := strings.Cut(part, mark); found {
				isText[number] = true
			}
		}
	})
	for i, s := range slices.Backward(signs) {
		if !isText[strconv.Itoa(i)] {
			comments[s.line] = strings.TrimSpace(lines[s.line][s.at:])
		}
	}
	return comments
}

// missing returns those comments of some lines that are not in what was printed for them.
func missing(comments, printed []string) []string {
	kept := map[string]bool{"": true}
	for _, comment := range commentsOf(printed) {
		kept[comment] = true
	}
	return slices.DeleteFunc(slices.Clone(comments), func(comment string) bool { return kept[comment] })
}

// within returns the comments of an entry's own lines.
func (l layout) within(e *entry) []string { return l.comments[e.line-1:][:len(e.lines)] }

// keepComments hands the comments of a key that is about to go to its neighbour,
// unless it holds a block, whose comments go with it.
func (l layout) keepComments(mapping *yaml.Node, i int) {
	value := mapping.Content[i]
	going, b := l.entries[value], l.blocks[mapping]
	if going == nil || b == nil || l.blocks[value] != nil {
		return
	}
	comments := slices.Concat(going.comments, shift(missing(l.within(going), nil), going.indent))
	if i+2 < len(mapping.Content) && l.entries[mapping.Content[i+2]] != nil {
		next := l.entries[mapping.Content[i+2]]
		next.comments = slices.Concat(comments, next.comments)
	} else {
		b.tail = slices.Concat(comments, b.tail)
	}
}
