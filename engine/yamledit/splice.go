package yamledit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// splice prints the file from its own lines, encoding only the entries that are
// new or whose own value has changed.
func (f *File) splice() (string, error) {
	b := f.layout.blocks[f.root()]
	if b == nil {
		return f.encodeAll()
	}
	lines, err := f.printBlock(f.root(), b)
	return strings.Join(lines, "\n") + "\n", err
}

// encodeAll prints the file afresh. Comments that lose their place go to the top.
func (f *File) encodeAll() (string, error) {
	text, err := encode(f.document)
	return strings.Join(append(missing(f.layout.comments, strings.Split(text, "\n")), text), "\n"), err
}

// printBlock prints a collection where it stood, with its head and tail.
func (f *File) printBlock(node *yaml.Node, b *block) ([]string, error) {
	lines, err := f.printEntries(node, b)
	return slices.Concat(b.head, lines, b.tail), err
}

func (f *File) printEntries(node *yaml.Node, b *block) ([]string, error) {
	var out []string
	keys, list := values(node)
	for i, value := range list {
		old := f.layout.entries[value]
		switch {
		case i == 0:
		case old != nil && value != b.first:
			out = append(out, old.gap...)
		case keys[i] == nil || value.Kind == yaml.MappingNode:
			out = append(out, b.spacing...)
		}
		if old != nil {
			out = append(out, shift(old.comments, b.indent-old.indent)...)
		}
		lines, err := f.printEntry(keys[i], value, b.indent)
		if err != nil {
			return nil, err
		}
		out = append(out, lines...)
	}
	return out, nil
}

// printEntry prints a key with its value or, where key is nil, an item.
func (f *File) printEntry(key, value *yaml.Node, indent int) ([]string, error) {
	old, b := f.layout.entries[value], f.layout.blocks[value]
	if old != nil && (key == nil && old.key != "" || key != nil && key.Value != old.key) {
		old, b = nil, nil
	}
	switch {
	case old != nil && !f.touched[value]:
		return shift(old.lines, indent-old.indent), nil
	case old != nil && b != nil && len(value.Content) > 0:
		lines, err := f.printBlock(value, b)
		if key == nil {
			lines = withDash(lines, old.indent, len(b.head) > 0)
		}
		return shift(lines, indent-old.indent), err
	case key != nil && value.Line == 0 && value.Style&yaml.FlowStyle == 0 && len(value.Content) > 0 && value.LineComment+value.HeadComment == "":
		// A new collection may hold entries that were moved into it.
		head, err := encodeEntry(key, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, old != nil)
		if err != nil {
			return nil, err
		}
		lines, err := f.printEntries(value, &block{indent: indent + 2})
		return append(shift(head, indent), lines...), err
	}
	lines, err := encodeEntry(key, value, old != nil)
	if old != nil {
		lines = append(missing(f.layout.within(old), lines), lines...)
	}
	return shift(lines, indent), err
}

// withDash gives an item its dash back, on its head or else on its first key.
func withDash(lines []string, indent int, hasHead bool) []string {
	at := 0
	if !hasHead {
		at = slices.IndexFunc(lines, func(line string) bool { return !isBlank(line) && !isComment(line) })
	}
	if at >= 0 && indentOf(lines[at]) > indent {
		lines[at] = lines[at][:indent] + "-" + lines[at][indent+1:]
	}
	return lines
}

// encodeEntry encodes one entry. The comments around one that was in the file
// are printed from its lines, and so left out here.
func encodeEntry(key, value *yaml.Node, wasThere bool) ([]string, error) {
	holder := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{new(*value)}}
	if key != nil {
		holder = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{new(*key), new(*value)}}
	}
	for _, node := range holder.Content {
		if wasThere && node.Line != 0 || node.Kind == yaml.ScalarNode {
			node.HeadComment, node.FootComment = "", ""
		}
	}
	// yaml.v3 drops a line comment from a collection that is no longer on one line.
	if last := holder.Content[len(holder.Content)-1]; key != nil && last.Kind != yaml.ScalarNode && last.Style&yaml.FlowStyle == 0 && len(last.Content) > 0 {
		holder.Content[0].LineComment, last.LineComment = holder.Content[0].LineComment+last.LineComment, ""
	}
	text, err := encode(holder)
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n"), err
}

func shift(lines []string, by int) []string {
	shifted := make([]string, len(lines))
	for i, line := range lines {
		if shifted[i] = line[min(max(-by, 0), indentOf(line)):]; line != "" {
			shifted[i] = strings.Repeat(" ", max(by, 0)) + shifted[i]
		}
	}
	return shifted
}
