package yamlfile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Schema is the part of JSON Schema (draft 7, which editors know best) that we use.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []*string          `json:"enum,omitempty"`
	Const       string             `json:"const,omitempty"`
	Minimum     *float64           `json:"minimum,omitempty"`
	Maximum     *float64           `json:"maximum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	MaxItems    *int               `json:"maxItems,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	// Additional is false or a *Schema.
	Additional  any                `json:"additionalProperties,omitempty"`
	Names       *Schema            `json:"propertyNames,omitempty"`
	OneOf       []*Schema          `json:"oneOf,omitempty"`
	AllOf       []*Schema          `json:"allOf,omitempty"`
	If          *Schema            `json:"if,omitempty"`
	Then        *Schema            `json:"then,omitempty"`
	Definitions map[string]*Schema `json:"definitions,omitempty"`
}

// Refiner is implemented by a type that has more to say than its tags can.
type Refiner interface{ RefineSchema(*Schema) }

// SchemaOf describes the files that decode into T.
func SchemaOf[T any](title string, options Options) *Schema {
	g := generator{options, map[string]*Schema{}}
	root := g.inline(reflect.TypeFor[T](), field{})
	root.Dialect, root.Title, root.Definitions = "http://json-schema.org/draft-07/schema#", title, g.definitions
	return root
}

// JSON gives the schema as an indented file.
func (s *Schema) JSON() []byte {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		panic(err) // only a Refiner that sets Additional wrongly can cause this
	}
	return append(data, '\n')
}

// Enum gives the value of [Schema.Enum] for these words.
func Enum(words ...string) []*string {
	var enum []*string
	for _, word := range words {
		enum = append(enum, &word)
	}
	return enum
}

type generator struct {
	Options
	definitions map[string]*Schema
}

// item describes what a list or map holds. Named structs are defined once, which
// also ends the recursion of a type that holds itself.
func (g generator) item(t reflect.Type, f field) *Schema {
	if t.Kind() != reflect.Struct || t.Name() == "" {
		return g.inline(t, f)
	}
	name := strings.TrimSuffix(t.Name(), "YAML")
	if g.definitions[name] == nil {
		g.definitions[name] = &Schema{}
		g.definitions[name] = g.inline(t, f)
	}
	return &Schema{Ref: "#/definitions/" + name}
}

func (g generator) inline(t reflect.Type, f field) *Schema {
	s := &Schema{}
	switch {
	case t.Kind() == reflect.Pointer:
		return g.inline(t.Elem(), f)
	case t == reflect.TypeFor[yaml.Node](), reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()):
	case t.Kind() == reflect.Struct:
		s = g.object(t)
	case t.Kind() == reflect.Map:
		s.Type, s.Additional = []string{"object"}, g.item(t.Elem(), f)
	case t.Implements(reflect.TypeFor[ordered]()):
		s.Type, s.Additional = []string{"object"}, g.item(t.Elem().Field(1).Type, f)
	case t.Kind() == reflect.Slice:
		s.Type, s.Items = []string{"array"}, g.item(t.Elem(), f)
	case t.Kind() == reflect.String && len(f.enum) > 0:
		s.Type, s.Enum = []string{"string"}, Enum(f.enum...)
	case t.Kind() == reflect.String:
		s.Type = []string{"string", "number", "boolean"}
	case t.Kind() == reflect.Bool:
		s.Type = []string{"boolean"}
	case reflect.Zero(t).CanFloat():
		s.Type, s.Minimum, s.Maximum = []string{"number"}, f.min, f.max
	default:
		s.Type, s.Minimum, s.Maximum = []string{"integer"}, f.min, f.max
	}
	if refiner, ok := reflect.New(t).Interface().(Refiner); ok {
		refiner.RefineSchema(s)
	}
	return s
}

func (g generator) object(t reflect.Type) *Schema {
	s := &Schema{Type: []string{"object"}, Properties: map[string]*Schema{}}
	if !g.AllowUnknown {
		s.Additional = false
	}
	for _, f := range slices.DeleteFunc(fieldsOf(t), func(f field) bool { return f.hidden }) {
		property := g.inline(t.FieldByIndex(f.index).Type, f)
		property.Description = f.doc
		if f.required {
			s.Required = append(s.Required, f.key)
		} else if property.Type != nil {
			property.Type = append(property.Type, "null")
			if property.Enum != nil {
				property.Enum = append(property.Enum, nil)
			}
		}
		s.Properties[f.key] = property
	}
	return s
}
