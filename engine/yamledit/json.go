package yamledit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/fault"
)

// JSON returns the file's values in their order, with aliases written out.
func (f *File) JSON() json.RawMessage { return appendJSON(nil, f.root()) }

func appendJSON(out []byte, node *yaml.Node) []byte {
	switch node = resolve(node); node.Kind {
	case yaml.MappingNode:
		out = append(out, '{')
		for pair := range slices.Chunk(pairs(node), 2) {
			out = append(appendJSON(append(appendString(out, resolve(pair[0]).Value), ':'), pair[1]), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range node.Content {
			out = append(appendJSON(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	}
	var on bool
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return append(out, "null"...)
	case tag == "!!bool" && node.Decode(&on) == nil:
		return strconv.AppendBool(out, on)
	case tag == "!!int" && json.Valid([]byte(node.Value)) && len(node.Value) < 16:
		return append(out, node.Value...)
	}
	// Other numbers stay text, or a keyword 1.10 would come back as 1.1.
	return appendString(out, node.Value)
}

func appendString(out []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return append(out, quoted...)
}

func stringNode(s string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
}

func fromJSON(value json.RawMessage) (*yaml.Node, error) {
	if !json.Valid(value) {
		return nil, fault.New("usage", "the edit has no value")
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	return nextNode(decoder), nil
}

// nextNode reads valid JSON. A list of plain values goes on one line.
func nextNode(decoder *json.Decoder) *yaml.Node {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case string:
		return stringNode(token)
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(token)}
	case json.Delim:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for decoder.More() {
			node.Content = append(node.Content, nextNode(decoder))
		}
		_, _ = decoder.Token()
		if token == '[' {
			node.Kind = yaml.SequenceNode
			if !slices.ContainsFunc(node.Content, func(item *yaml.Node) bool { return item.Kind != yaml.ScalarNode }) {
				node.Style = yaml.FlowStyle
			}
		}
		return node
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
}
