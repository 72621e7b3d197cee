package workflow

import (
	"slices"

	"git-tenon/engine/guard"
	"git-tenon/engine/yamlfile"
)

// Schema gives the JSON Schema of a Workflow file, for editors.
func Schema() []byte {
	return yamlfile.SchemaOf[workflowYAML]("git tenon Workflow", yamlfile.Options{}).JSON()
}

func exactlyOne(keys ...string) (alternatives []*yamlfile.Schema) {
	for _, key := range keys {
		alternatives = append(alternatives, &yamlfile.Schema{Required: []string{key}})
	}
	return alternatives
}

func (workflowYAML) RefineSchema(s *yamlfile.Schema) { s.OneOf = exactlyOne("steps", "tracks") }

func (whenYAML) RefineSchema(s *yamlfile.Schema) { s.OneOf = exactlyOne("track_in", "track_not_in") }

func (*journalYAML) RefineSchema(s *yamlfile.Schema) { s.Type = []string{"boolean", "string"} }

func (step stepYAML) RefineSchema(s *yamlfile.Schema) {
	for key := range step.emptyOnly() {
		s.Properties[key] = &yamlfile.Schema{Description: "Removed; allowed only while empty.", Type: []string{"array", "null"}, MaxItems: new(0)}
	}
}

func (actionYAML) RefineSchema(s *yamlfile.Schema) {
	s.Properties["type"].Type, s.Properties["type"].Enum = []string{"string"}, yamlfile.Enum(actions()...)
}

func (guardYAML) RefineSchema(s *yamlfile.Schema) {
	s.Properties["type"].Type, s.Properties["type"].Enum = []string{"string"}, yamlfile.Enum(guardNames()...)
	for _, kind := range guard.Types() {
		then := &yamlfile.Schema{
			Required: kind.Required,
			OneOf:    exactlyOne(kind.OneOf...),
			Names:    &yamlfile.Schema{Enum: yamlfile.Enum(slices.Concat([]string{"type", "when", "enforce"}, keysOf(kind))...)},
		}
		if kind.Doc != "" {
			then.Description = "Passes when " + kind.Doc + "."
		}
		is := &yamlfile.Schema{Required: []string{"type"}, Properties: map[string]*yamlfile.Schema{"type": {Const: kind.Name}}}
		s.AllOf = append(s.AllOf, &yamlfile.Schema{If: is, Then: then})
	}
}
