package yamlfile

import (
	"reflect"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// field is a struct field's tags, which the decoder and the schema both follow.
type field struct {
	key, doc         string
	index            []int
	required, hidden bool
	enum             []string
	min, max         *float64
	// written is the key in the file, while the decoder is at it.
	written *yaml.Node
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if options == "inline" {
			for _, inner := range fieldsOf(f.Type) {
				inner.index = append([]int{f.Index[0]}, inner.index...)
				fields = append(fields, inner)
			}
		}
		if key == "" || key == "-" {
			continue
		}
		fields = append(fields, field{
			key:      key,
			doc:      f.Tag.Get("doc"),
			index:    f.Index,
			required: f.Tag.Get("required") == "true",
			hidden:   f.Tag.Get("hidden") == "true",
			enum:     strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			min:      bound(f.Tag.Get("min")),
			max:      bound(f.Tag.Get("max")),
		})
	}
	return fields
}

func bound(tag string) *float64 {
	if n, err := strconv.ParseFloat(tag, 64); err == nil {
		return &n
	}
	return nil
}
