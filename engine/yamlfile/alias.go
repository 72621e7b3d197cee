package yamlfile

import "gopkg.in/yaml.v3"

const (
	// maxExpansion bounds the weight that aliases may add to a file.
	maxExpansion = 4 * MaxSize
	// nodeWeight is what a node counts for, besides the bytes of its text.
	nodeWeight = 8
)

// aliasesAreBounded weighs the document as if its aliases were written out,
// visiting each node once. After it, walking the document is safe.
func (d *Doc) aliasesAreBounded(root *yaml.Node) bool {
	weights := map[*yaml.Node]int{}
	added := 0
	var weigh func(n *yaml.Node) (int, bool)
	weigh = func(n *yaml.Node) (int, bool) {
		if n.Kind == yaml.AliasNode {
			weight, closed := weights[n.Alias]
			if !closed {
				d.at(n, "the alias *%s is inside its own anchor, or outside this document; write the value out", n.Value)
				return 0, false
			}
			if added += weight; added > maxExpansion {
				d.at(n, "runaway aliases: they expand the file past the limit of 4 MiB; nest fewer of them")
				return 0, false
			}
			return weight, true
		}
		total := nodeWeight + len(n.Value)
		for _, child := range n.Content {
			weight, ok := weigh(child)
			if !ok {
				return 0, false
			}
			total += weight
		}
		if n.Anchor != "" {
			weights[n] = total
		}
		return total, true
	}
	_, ok := weigh(root)
	return ok
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

type pair struct{ key, value *yaml.Node }

// pairs lists a mapping's keys, followed by those that << merges in and it lacks.
func (d *Doc) pairs(mapping *yaml.Node) []pair {
	var all []pair
	taken := map[string]bool{}
	var add func(n *yaml.Node)
	add = func(n *yaml.Node) {
		var merged []*yaml.Node
		lines := map[string]int{}
		for i := 0; i+1 < len(n.Content); i += 2 {
			key, value := resolve(n.Content[i]), n.Content[i+1]
			switch {
			case key.Kind != yaml.ScalarNode:
				d.at(key, "a key must be text, not %s; quote a value that starts with { or [", describe(key))
				continue
			case key.ShortTag() == "!!merge" && resolve(value).Kind == yaml.SequenceNode:
				merged = append(merged, resolve(value).Content...)
			case key.ShortTag() == "!!merge":
				merged = append(merged, value)
			case lines[key.Value] != 0:
				d.at(key, "duplicate key %s, first given on line %d; keep one of them", Quote(key.Value), lines[key.Value]+d.offset)
				continue
			case !taken[key.Value]:
				all = append(all, pair{key, value})
			}
			lines[key.Value], taken[key.Value] = key.Line, true
		}
		for _, source := range merged {
			if resolve(source).Kind != yaml.MappingNode {
				d.at(source, "<< merges a mapping, not %s; give it the *alias of one", describe(resolve(source)))
				continue
			}
			add(resolve(source))
		}
	}
	add(mapping)
	return all
}
