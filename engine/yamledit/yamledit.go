// Package yamledit owns changing a YAML file as its author would: whatever an
// edit does not touch keeps its bytes, comments and blank lines included. It
// imports engine/fault, engine/lines and engine/yamlfile.
package yamledit

import (
	"bytes"
	"encoding/json"
	"strings"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// Path leads to a value by keys and, in lists, by positions written in digits.
type Path []string

// Edit is one change to a file.
type Edit struct {
	// Op is one of:
	//
	//	set     the value at Path, making the mappings that lead there
	//	insert  into a list, before the position that Path ends in
	//	remove  the value at Path, if there is one
	//	move    the value at Path, so that it ends up at To
	Op    string          `json:"op"`
	Path  Path            `json:"path"`
	To    Path            `json:"to"`
	Value json.RawMessage `json:"value"`
}

// File is a parsed file with the edits made so far.
type File struct {
	text     string
	document *yaml.Node
	layout   layout
	// touched has every node that an edit changed, and all nodes above those.
	touched map[*yaml.Node]bool
	retyped []retyping
}

const byteOrderMark = "\ufeff"

// Parse reads a file whose top level is a mapping. Its errors are yamlfile's.
func Parse(name, text string) (*File, error) {
	// This also bounds the size, and what aliases expand to.
	if err := (yamlfile.Options{AllowUnknown: true}).Decode(name, []byte(text), &struct{}{}).Err(); err != nil {
		return nil, err
	}
	plain := strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	f := &File{text: text, document: &yaml.Node{}, touched: map[*yaml.Node]bool{}}
	if err := yaml.Unmarshal([]byte(plain), f.document); err != nil {
		return nil, err
	}
	if len(f.document.Content) == 0 || f.root().Kind != yaml.MappingNode {
		f.document = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}, HeadComment: strings.TrimSpace(plain)}
	}
	f.layout = layOut(f.root(), plain)
	return f, nil
}

func (f *File) root() *yaml.Node { return f.document.Content[0] }

// Text returns the file with its edits, in its own line endings.
func (f *File) Text() (string, error) {
	if len(f.touched) == 0 {
		return f.text, nil
	}
	// A layout that lines cannot follow costs its spacing, and never its meaning.
	for _, printed := range []func() (string, error){f.retype, f.splice, f.encodeAll} {
		text, err := printed()
		if err != nil || !f.means(text) {
			continue
		}
		if strings.HasPrefix(f.text, byteOrderMark) {
			text = byteOrderMark + text
		}
		return KeepEndings(f.text, text), nil
	}
	return "", fault.New("cannot-edit", "this edit cannot be written into the file as it is laid out").WithHint("make it in the YAML")
}

// means reports whether text holds exactly the edited values.
func (f *File) means(text string) bool {
	var document yaml.Node
	return yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) == 1 && bytes.Equal(appendJSON(nil, document.Content[0]), f.JSON())
}

func encode(node *yaml.Node) (string, error) {
	var out strings.Builder
	// yaml.v3 would spell a merge key with its tag.
	walk(node, func(n *yaml.Node) {
		if n.Tag == "!!merge" {
			n.Tag = ""
		}
	})
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(node); err != nil {
		return "", err
	}
	err := encoder.Close()
	return out.String(), err
}

func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}
