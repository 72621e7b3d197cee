package chain

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"
)

// key is one key of a mapping. It need not be written while it has its default value.
type key struct{ name, tag, value, byDefault string }

func (s DraftStep) keys() []key {
	return []key{
		{"name", "!!str", s.Name, ""},
		{"kind", "!!str", string(s.Kind), ""},
		{"ref", "!!str", s.Ref, ""},
		{"required", "!!bool", strconv.FormatBool(s.Required), "true"},
		{"pass_output", "!!bool", strconv.FormatBool(s.PassOutput), "false"},
		{"output", "!!str", string(cmp.Or(s.Output, Inherit)), string(Inherit)},
		{"timeout_s", "!!int", strconv.Itoa(s.TimeoutS), "0"},
	}
}

// over writes the draft over a file's text, keeping its comments and its key order.
func (d Draft) over(old []byte) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), &doc); err != nil {
		return nil, err
	}
	if len(doc.Content) == 0 {
		doc = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	top := doc.Content[0]
	set(top, key{"name", "!!str", d.Name, ""})
	set(top, key{"description", "!!str", d.Description, ""})
	steps := valueOf(top, "steps")
	before := steps.Content
	steps.Kind, steps.Content = yaml.SequenceNode, nil
	for _, step := range d.Steps {
		node := &yaml.Node{Kind: yaml.MappingNode}
		if i := step.Origin - 1; i >= 0 && i < len(before) && before[i].Kind == yaml.MappingNode && !slices.Contains(steps.Content, before[i]) {
			node = before[i]
		}
		for _, k := range step.keys() {
			set(node, k)
		}
		steps.Content = append(steps.Content, node)
	}

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&doc), encoder.Close()); err != nil {
		return nil, err
	}
	if bytes.Contains(old, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return out.Bytes(), nil
}

func indexOf(mapping *yaml.Node, name string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// valueOf returns a key's value, adding the key if need be.
func valueOf(mapping *yaml.Node, name string) *yaml.Node {
	if indexOf(mapping, name) < 0 {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, &yaml.Node{})
	}
	return mapping.Content[indexOf(mapping, name)+1]
}

func set(mapping *yaml.Node, k key) {
	switch at := indexOf(mapping, k.name); {
	case at >= 0 && mapping.Content[at+1].Kind == yaml.ScalarNode && mapping.Content[at+1].Value == k.value:
	case k.value != k.byDefault:
		node := valueOf(mapping, k.name)
		node.Kind, node.Tag, node.Value, node.Style = yaml.ScalarNode, k.tag, k.value, 0
	case at >= 0:
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
	}
}
