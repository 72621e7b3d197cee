package yamledit

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// retyping is a scalar that an edit has replaced: now is the node, and was what the file had there.
type retyping struct {
	now    *yaml.Node
	was    yaml.Node
	inFlow bool
}

// retype prints the file with each replaced scalar written over the old one. That
// is right only if nothing else was edited, and then keeps any layout whatever.
func (f *File) retype() (string, error) {
	lines := slices.Clone(f.layout.lines)
	slices.SortFunc(f.retyped, func(a, b retyping) int { return cmp.Compare(b.was.Column, a.was.Column) })
	for _, r := range f.retyped {
		if r.was.Line > len(lines) {
			continue
		}
		line := []rune(lines[r.was.Line-1])
		at := min(r.was.Column-1, len(line))
		quote := map[yaml.Style]string{yaml.SingleQuotedStyle: `'`, yaml.DoubleQuotedStyle: `"`}[r.was.Style]
		rest, found := strings.CutPrefix(string(line[at:]), quote+r.was.Value+quote)
		spelled, err := r.spell()
		if err != nil {
			return "", err
		}
		if found && !strings.Contains(spelled, "\n") {
			lines[r.was.Line-1] = string(line[:at]) + spelled + rest
		}
	}
	return strings.Join(lines, "\n") + "\n", nil
}

func (r retyping) spell() (string, error) {
	if !r.inFlow {
		text, err := encode(clone(r.now))
		return strings.TrimSuffix(text, "\n"), err
	}
	text, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{clone(r.now)}})
	return strings.TrimSuffix(strings.TrimPrefix(text, "["), "]\n"), err
}
