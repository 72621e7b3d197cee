// Package yamlfile owns the strict reading of users' YAML into typed structs, and
// the JSON Schema of those structs. It imports engine/fault and engine/text.
//
// These struct tags steer both:
//
//	yaml:"key"       the key; a field without it is left alone; ",inline" lifts a struct's keys
//	doc:"..."        its description in the schema
//	required:"true"  it must be given, and not as empty text
//	enum:"a,b"       the allowed values, also of a list's items
//	min:"1" max:"9"  the range of a number
//	hidden:"true"    it is read, but neither suggested nor in the schema
//
// A field may be a string, bool, number, struct, pointer, slice, map with string
// keys, [Map], yaml.Node (kept as written) or yaml.Unmarshaler. An absent or null
// key leaves its field as it was, so defaults can be filled in beforehand.
package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/text"
)

// Options relax [Decode].
type Options struct {
	// AllowUnknown skips keys that the struct does not have.
	AllowUnknown bool
	// LineOffset is the number of the file's lines that come before the data.
	LineOffset int
}

// Map is a mapping that keeps its order, and whose keys and values have positions.
// Each key declares something, so a null value is refused, not dropped.
type Map[T any] []Entry[T]

// Entry is one key of a [Map].
type Entry[T any] struct {
	Key   string
	Value T
}

type ordered interface{ ordered() }

func (Map[T]) ordered() {}

// Retired is implemented by a struct that once had more keys.
type Retired interface {
	// RemovedKeys says, for each such key, what to write in its place.
	RemovedKeys() map[string]string
}

// Decode fills the struct that into points to, as far as data allows. The caller
// adds its own findings to the returned Doc, and then asks it for [Doc.Err].
func Decode(file string, data []byte, into any) *Doc { return Options{}.Decode(file, data, into) }

// Decode is the package's [Decode] under these options.
func (o Options) Decode(file string, data []byte, into any) *Doc {
	doc := &Doc{file: file, offset: o.LineOffset, places: map[any]place{}, seen: map[Problem]bool{}}
	if root := doc.parse(data); root != nil {
		d := decoder{Doc: doc, allowUnknown: o.AllowUnknown, fields: map[reflect.Type][]field{}}
		d.value(root, reflect.ValueOf(into).Elem(), field{key: "the file"})
		doc.unreadable = doc.Failed(into)
	} else {
		doc.unreadable = true
	}
	if len(doc.problems) > 0 {
		doc.blamePasting(string(data))
	}
	return doc
}

// blamePasting names what text copied from a web page or a chat brings along, in
// place of the problems that merely follow from it.
func (d *Doc) blamePasting(source string) {
	const noBreak = "\u00a0"
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(source, text.BOM)) {
		number++
		var cause string
		switch key, value, _ := strings.Cut(strings.TrimLeft(line, " -"), ":"); {
		case strings.HasPrefix(line, "```"):
			cause = "this is a Markdown code fence; remove the ``` lines"
		case strings.HasPrefix(key, noBreak), strings.HasPrefix(value, noBreak) && !strings.ContainsAny(key, ` #"'`):
			cause = "this line has a no-break space (U+00A0), which YAML does not take for a space; replace each with a plain one"
		default:
			continue
		}
		d.problems, d.unreadable = nil, true
		d.report(number, 1, cause)
		return
	}
}

// parse returns the only document, or nil after reporting why there is none.
func (d *Doc) parse(data []byte) *yaml.Node {
	if len(data) > MaxSize {
		d.report(1, 1, tooLarge)
		return nil
	}
	var root *yaml.Node
	for stream := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := stream.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}
		case errors.Is(err, io.EOF):
			if !d.aliasesAreBounded(root) {
				return nil
			}
			return root
		case err != nil:
			d.syntaxError(err)
			return nil
		case isNull(document.Content[0]):
		case root != nil:
			d.report(document.Line, document.Column, "a second YAML document starts here; remove the --- line, or move the document to a file of its own")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

// syntaxError recovers the line from yaml.v3's message, which has no column.
func (d *Doc) syntaxError(err error) {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(cause, "line "); ok {
		number, after, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		cause = after
		// Its scanner counts lines from 1, but its parser from 0.
		for _, expected := range []string{"key", "'-'", "','", "node content", "<document start>"} {
			if strings.HasPrefix(cause, "did not find expected "+expected) {
				line++
			}
		}
	}
	fix := "check the indentation, brackets and quotes from this line on"
	switch {
	case strings.Contains(cause, "UTF-"), strings.Contains(cause, "control characters"):
		fix = "save the file as UTF-8 text"
	case strings.Contains(cause, "tab character"), strings.Contains(cause, "cannot start any token"):
		fix = "indent with spaces, not tabs, and quote a value that starts with @, ` or %"
	case strings.Contains(cause, "anchor"), strings.Contains(cause, "alphabetic or numeric"):
		fix = "define an &anchor before its *alias, and quote a value that starts with * or &"
	case strings.Contains(cause, "mapping values"):
		fix = `check the indentation, and quote a value that contains ": "`
	}
	d.report(line, 1, "not valid YAML: "+cause+"; "+fix)
}
