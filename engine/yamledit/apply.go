package yamledit

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/fault"
)

// Apply makes one edit. After an error the File is not to be used.
func (f *File) Apply(edit Edit) error {
	defer f.expandDangling()
	if len(edit.Path) == 0 {
		return misfit(edit.Path)
	}
	switch edit.Op {
	case "set", "insert":
		value, err := fromJSON(edit.Value)
		if err != nil {
			return err
		}
		return f.put(edit.Path, value, edit.Op == "insert")
	case "remove":
		f.take(edit.Path)
		return nil
	case "move":
		value := f.take(edit.Path)
		if value == nil || len(edit.To) == 0 {
			return misfit(edit.Path)
		}
		parent := f.lookup(edit.To[:len(edit.To)-1])
		return f.put(edit.To, value, parent != nil && parent.Kind == yaml.SequenceNode)
	}
	return fault.New("usage", "there is no edit %q", edit.Op)
}

func misfit(path Path) error {
	return fault.New("cannot-edit", "the file has no place %q", strings.Join(path, ".")).WithHint("check that part of the YAML")
}

// place returns where a collection's Content has the value for step, or -1.
func place(node *yaml.Node, step string) int {
	switch node.Kind {
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Content) {
			return i
		}
	case yaml.MappingNode:
		for i := 0; i < len(node.Content); i += 2 {
			if node.Content[i].Value == step {
				return i + 1
			}
		}
	}
	return -1
}

// lookup returns the value at path without changing anything, or nil.
func (f *File) lookup(path Path) *yaml.Node {
	node := f.root()
	for _, step := range path {
		if node.Kind == yaml.MappingNode {
			node = &yaml.Node{Kind: yaml.MappingNode, Content: pairs(node)}
		}
		i := place(node, step)
		if i < 0 {
			return nil
		}
		node = resolve(node.Content[i])
	}
	return node
}

// open returns the collection that holds the end of path, ready to be changed:
// shared with no other part of the file, and made if it was missing.
func (f *File) open(path Path, kind yaml.Kind) (*yaml.Node, error) {
	node := f.root()
	for depth, step := range path {
		last := depth == len(path)-1
		f.own(node)
		if node.ShortTag() == "!!null" {
			node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
			if last {
				node.Kind = kind
			}
		}
		f.ownKey(node, step)
		if last {
			break
		}
		i := place(node, step)
		if i < 0 && node.Kind != yaml.MappingNode {
			return nil, misfit(path)
		} else if i < 0 {
			i = addKey(node, step, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"})
		}
		node = node.Content[i]
	}
	return node, nil
}

// addKey keeps a mapping's plain values together, before its nested ones.
func addKey(mapping *yaml.Node, key string, value *yaml.Node) int {
	at := len(mapping.Content)
	for value.Kind == yaml.ScalarNode && value.Tag != "!!null" && at > 2 && mapping.Content[at-1].Kind != yaml.ScalarNode {
		at -= 2
	}
	mapping.Content = slices.Insert(mapping.Content, at, stringNode(key), value)
	return at + 1
}

func (f *File) put(path Path, value *yaml.Node, insert bool) error {
	kind, step := yaml.MappingNode, path[len(path)-1]
	if insert {
		kind = yaml.SequenceNode
	}
	parent, err := f.open(path, kind)
	if err != nil {
		return err
	}
	if len(parent.Content) == 0 && value.Kind != yaml.ScalarNode {
		parent.Style &^= yaml.FlowStyle // [] was flow only because it was empty
	}
	switch i := place(parent, step); {
	case insert:
		at, err := strconv.Atoi(step)
		if err != nil || parent.Kind != yaml.SequenceNode || at < 0 || at > len(parent.Content) {
			return misfit(path)
		}
		if at > 0 && parent.Content[at-1].Kind == value.Kind && value.Line == 0 {
			value.Style |= parent.Content[at-1].Style & yaml.FlowStyle
		}
		parent.Content = slices.Insert(parent.Content, at, value)
	case i >= 0:
		if old := parent.Content[i]; old.Kind == yaml.ScalarNode && value.Kind == yaml.ScalarNode && old.Line > 0 {
			f.retyped = append(f.retyped, retyping{now: old, was: *old, inFlow: parent.Style&yaml.FlowStyle != 0})
		}
		f.replace(parent.Content[i], value)
	case parent.Kind == yaml.MappingNode:
		addKey(parent, step, value)
	default:
		return misfit(path)
	}
	return nil
}

// replace keeps the old value's comments and, where it fits, its style.
func (f *File) replace(old, value *yaml.Node) {
	f.own(old)
	if old.Kind == yaml.ScalarNode && value.Tag == "!!str" && old.ShortTag() == "!!str" && !strings.Contains(value.Value, "\n") {
		value.Style |= old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
	}
	if old.Kind == yaml.SequenceNode && value.Kind == yaml.SequenceNode && len(old.Content) > 0 {
		// Items that stay keep their own lines.
		spare := slices.Clone(old.Content)
		for i, item := range value.Content {
			same := func(o *yaml.Node) bool {
				return o.Kind == yaml.ScalarNode && item.Kind == o.Kind && o.Value == item.Value
			}
			if j := slices.IndexFunc(spare, same); j >= 0 {
				value.Content[i] = spare[j]
				spare = slices.Delete(spare, j, j+1)
			}
		}
		old.Content = value.Content
		return
	}
	value.HeadComment, value.LineComment, value.FootComment = old.HeadComment, old.LineComment, old.FootComment
	*old = *value
	delete(f.layout.blocks, old)
}

// take removes the value at path and returns it, or nil if there is none.
func (f *File) take(path Path) *yaml.Node {
	if f.lookup(path) == nil {
		return nil
	}
	parent, _ := f.open(path, yaml.MappingNode) // the path exists
	i := place(parent, path[len(path)-1])
	value, first := parent.Content[i], i
	if parent.Kind == yaml.MappingNode {
		first--
		f.layout.keepComments(parent, i)
	}
	parent.Content = slices.Delete(parent.Content, first, i+1)
	return value
}

// DropEmpty removes these keys, wherever they hold null or an empty list.
func (f *File) DropEmpty(keys ...string) { f.dropEmpty(f.root(), keys) }

func (f *File) dropEmpty(node *yaml.Node, keys []string) (dropped bool) {
	for i := len(node.Content) - 1; i >= 0; i-- {
		value := resolve(node.Content[i])
		empty := value.ShortTag() == "!!null" || value.Kind == yaml.SequenceNode && len(value.Content) == 0
		if node.Kind == yaml.MappingNode && i%2 == 1 && empty && slices.Contains(keys, node.Content[i-1].Value) {
			f.layout.keepComments(node, i)
			node.Content, dropped = slices.Delete(node.Content, i-1, i+1), true
			i--
		} else if f.dropEmpty(node.Content[i], keys) {
			dropped = true
		}
	}
	if dropped {
		f.touched[node] = true
	}
	if node == f.root() {
		f.expandDangling()
	}
	return dropped
}
