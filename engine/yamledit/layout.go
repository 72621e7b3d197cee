package yamledit

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// layout says which lines of the file belong to which value. Both maps are keyed
// by the value's node.
type layout struct {
	// lines is the file, and comments has each line's comment.
	lines, comments []string

	entries map[*yaml.Node]*entry
	blocks  map[*yaml.Node]*block
}

// entry is one key with its value, or one item of a list.
type entry struct {
	// key is empty for an item.
	key string
	// gap has the blank lines before it, and comments what lies between those and its lines.
	gap, comments, lines []string
	// indent is the column of its key or dash, and line the number of its first line.
	indent, line int
}

// block is a collection whose entries each start a line.
type block struct {
	// head is what comes before the entries, such as the key, and tail what comes after.
	head, tail []string
	indent     int
	// first is the entry that came first, and spacing the gap that the others had.
	first   *yaml.Node
	spacing []string
}

func layOut(root *yaml.Node, text string) layout {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	l := layout{lines: lines, comments: commentsOf(lines), entries: map[*yaml.Node]*entry{}, blocks: map[*yaml.Node]*block{}}
	l.divide(root, lines, 1)
	return l
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#")
}

// values lists a collection's values, each with its key or with nil.
func values(node *yaml.Node) (keys, list []*yaml.Node) {
	if node.Kind != yaml.MappingNode {
		return make([]*yaml.Node, len(node.Content)), node.Content
	}
	for pair := range slices.Chunk(node.Content, 2) {
		keys, list = append(keys, pair[0]), append(list, pair[1])
	}
	return keys, list
}

// starts finds the line on which each entry of a collection begins. It returns
// nil for one that is not a line to an entry.
func starts(node *yaml.Node, lines []string, firstLine int) []int {
	if node.Style&yaml.FlowStyle != 0 {
		return nil
	}
	var found []int
	keys, list := values(node)
	for i, value := range list {
		at := value.Line - firstLine
		if keys[i] != nil {
			at = keys[i].Line - firstLine
		}
		if at < 0 || at >= len(lines) {
			return nil
		}
		for keys[i] == nil && at >= 0 && !strings.HasPrefix(strings.TrimSpace(lines[at]), "-") {
			at--
		}
		switch {
		case at < 0, keys[i] != nil && indentOf(lines[at]) != keys[i].Column-1:
			return nil
		case i > 0 && (at <= found[i-1] || indentOf(lines[at]) != indentOf(lines[found[0]])):
			return nil
		}
		found = append(found, at)
	}
	return found
}

// divide shares lines, which begin at firstLine of the file, among node's entries.
func (l layout) divide(node *yaml.Node, lines []string, firstLine int) {
	begins := starts(node, lines, firstLine)
	if begins == nil {
		return
	}
	b := &block{indent: indentOf(lines[begins[0]])}
	// Comments right above an entry are its own; deeper ones are the previous entry's.
	end, top := begins[0], 0
	if l.entries[node] != nil {
		top = 1 // that line has the key or the dash
	}
	for end > top && isComment(lines[end-1]) {
		end--
	}
	b.head = lines[:end]
	keys, list := values(node)
	for i, value := range list {
		lead := lines[end:begins[i]]
		for end = append(begins, len(lines))[i+1]; end-1 > begins[i]; end-- {
			if last := lines[end-1]; !isBlank(last) && last != "..." && (!isComment(last) || indentOf(last) > b.indent) {
				break
			}
		}
		for keepsBlanks(value) && end < len(lines) && isBlank(lines[end]) {
			end++
		}
		blanks := slices.IndexFunc(append(slices.Clone(lead), "end"), func(line string) bool { return !isBlank(line) })
		e := &entry{gap: lead[:blanks], comments: lead[blanks:], lines: lines[begins[i]:end], indent: b.indent, line: firstLine + begins[i]}
		l.entries[value] = e
		inner := slices.Clone(e.lines)
		if keys[i] != nil {
			e.key = keys[i].Value
		} else {
			inner[0] = strings.Replace(inner[0], "-", " ", 1) // the item's first key may share this line
		}
		l.divide(value, inner, e.line)
		if i == 1 {
			b.spacing = e.gap
		}
	}
	b.first, b.tail = list[0], lines[end:]
	l.blocks[node] = b
}

// keepsBlanks reports whether the blank lines after a value are part of it, as after |+.
func keepsBlanks(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && strings.HasSuffix(node.Value, "\n\n")
}

// Lines gives the first and last line of each value that starts a line in the
// parsed file, down to depth, by its path joined with slashes.
func (f *File) Lines(depth int) map[string][2]int {
	lines := map[string][2]int{}
	var visit func(node *yaml.Node, prefix string, depth int)
	visit = func(node *yaml.Node, prefix string, depth int) {
		keys, list := values(node)
		for i, value := range list {
			path := prefix + strconv.Itoa(i)
			if keys[i] != nil {
				path = prefix + keys[i].Value
			}
			if e := f.layout.entries[value]; e != nil && depth > 0 {
				lines[path] = [2]int{e.line, e.line + len(e.lines) - 1}
				visit(value, path+"/", depth-1)
			}
		}
	}
	visit(f.root(), "", depth)
	return lines
}
