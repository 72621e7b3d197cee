package yamledit

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// An edit changes the one place that it names. Where that place is shared through
// an anchor, an alias or a merge key, the sharing is first written out.

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isMerge(key *yaml.Node) bool { return key.Value == "<<" && key.Style == 0 }

// pairs lists a mapping's keys and values in turn, those that it merges in last.
func pairs(mapping *yaml.Node) []*yaml.Node {
	var own, merged []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch value := resolve(pair[1]); {
		case !isMerge(pair[0]):
			own = append(own, pair...)
		case value.Kind == yaml.MappingNode:
			merged = append(merged, pairs(value)...)
		case value.Kind == yaml.SequenceNode:
			for _, item := range value.Content {
				if item = resolve(item); item.Kind == yaml.MappingNode {
					merged = append(merged, pairs(item)...)
				}
			}
		}
	}
	if len(merged) == 0 {
		return own
	}
	has := map[string]bool{}
	var all []*yaml.Node
	for pair := range slices.Chunk(append(own, merged...), 2) {
		if !has[pair[0].Value] {
			has[pair[0].Value], all = true, append(all, pair...)
		}
	}
	return all
}

// clone copies a value without its anchors and comments, which stay with the original.
func clone(node *yaml.Node) *yaml.Node {
	node = resolve(node)
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		copied.Content = append(copied.Content, clone(child))
	}
	return copied
}

func (f *File) expand(alias *yaml.Node) {
	comment := alias.LineComment
	*alias = *clone(alias)
	if alias.Kind == yaml.ScalarNode || alias.Style&yaml.FlowStyle != 0 {
		alias.LineComment = comment
	} else {
		alias.HeadComment = comment
	}
	f.touched[alias] = true
}

// own makes node one that can be changed without changing any other place.
func (f *File) own(node *yaml.Node) {
	if node.Kind == yaml.AliasNode {
		f.expand(node)
	} else if node.Anchor != "" {
		f.expandWhere(f.root(), func(n *yaml.Node) bool { return n.Alias == node })
	}
	f.touched[node] = true
}

// ownKey writes out what a mapping merges in, if key comes from there.
func (f *File) ownKey(mapping *yaml.Node, key string) {
	at := place(mapping, "<<")
	if mapping.Kind != yaml.MappingNode || at < 0 {
		return
	}
	if place(&yaml.Node{Kind: yaml.MappingNode, Content: pairs(&yaml.Node{Content: mapping.Content[at-1 : at+1]})}, key) < 0 {
		return
	}
	f.layout.keepComments(mapping, at)
	all := pairs(mapping)
	for i := len(mapping.Content) - 2; i < len(all); i++ {
		all[i] = clone(all[i])
	}
	mapping.Content = all
}

// expandDangling writes out the aliases whose anchor is gone or now comes later.
func (f *File) expandDangling() {
	anchors := map[string]*yaml.Node{}
	f.expandWhere(f.root(), func(n *yaml.Node) bool {
		if n.Anchor != "" {
			anchors[n.Anchor] = n
		}
		return n.Kind == yaml.AliasNode && anchors[n.Value] != n.Alias
	})
}

// expandWhere shows every node to chosen, in the file's order.
func (f *File) expandWhere(node *yaml.Node, chosen func(*yaml.Node) bool) (changed bool) {
	if chosen(node) {
		f.expand(node)
		return true
	}
	for _, child := range node.Content {
		if f.expandWhere(child, chosen) {
			changed, f.touched[node] = true, true
		}
	}
	return changed
}
