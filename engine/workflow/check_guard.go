package workflow

import (
	"slices"
	"strings"
	"unicode"

	"git-tenon/engine/guard"
	"git-tenon/engine/pattern"
	"git-tenon/engine/yamlfile"
)

func guardNames() []string {
	var names []string
	for _, t := range guard.Types() {
		names = append(names, t.Name)
	}
	return names
}

// keysOf lists the keys that are particular to a kind of guard.
func keysOf(kind guard.Type) []string { return slices.Concat(kind.Required, kind.OneOf, kind.Optional) }

func (c checker) guard(spec *guard.Spec) {
	if spec.Type == "nonempty-output" {
		c.Errorf(&spec.Type, "the guard %q was removed; %s", spec.Type, useGuards)
		return
	}
	kind, known := guard.Lookup(spec.Type)
	if !known {
		c.oneOf(&spec.Type, "guard type", guardNames())
		return
	}
	takes, alternatives := keysOf(kind), 0
	for _, key := range []struct {
		name  string
		value any
	}{
		{"path", &spec.Path},
		{"paths", &spec.Paths},
		{"field", &spec.Field},
		{"value", &spec.Value},
		{"values", &spec.Values},
		{"n", &spec.N},
		{"run", &spec.Run},
		{"timeout_s", &spec.TimeoutS},
		{"ref", &spec.Ref},
	} {
		switch given := c.Has(key.value); {
		case given && !slices.Contains(takes, key.name):
			c.Errorf(key.value, "a %s guard has no key %q; its keys are: %s", kind.Name, key.name, strings.Join(slices.Concat(takes, []string{"when", "enforce"}), ", "))
		case !given && slices.Contains(kind.Required, key.name):
			c.Errorf(key.value, "a %s guard needs the key %q; add it", kind.Name, key.name)
		case given:
			c.guardValue(spec, key.name)
			if slices.Contains(kind.OneOf, key.name) {
				alternatives++
			}
		}
	}
	if len(kind.OneOf) > 0 && alternatives != 1 {
		c.Errorf(spec, "a %s guard takes exactly one of %s", kind.Name, strings.Join(kind.OneOf, " and "))
	}
}

func (c checker) guardValue(spec *guard.Spec, key string) {
	switch {
	case key == "path":
		c.pattern(&spec.Path)
	case key == "paths" && len(spec.Paths) == 0:
		c.Errorf(&spec.Paths, "paths is empty; list at least one pattern")
	case key == "paths":
		for i := range spec.Paths {
			c.pattern(&spec.Paths[i])
		}
	case key == "values" && len(spec.Values) == 0:
		c.Errorf(&spec.Values, "values is empty, so nothing would pass; list at least one")
	case key == "field" && (strings.TrimSpace(spec.Field) == "" || strings.ContainsFunc(spec.Field, unicode.IsControl)):
		c.Errorf(&spec.Field, "%s is no valid field name; write one that is not empty and has no control characters", yamlfile.Quote(spec.Field))
	case key == "field" && spec.Type == "build-head-unchanged" && spec.Field != buildField:
		c.Errorf(&spec.Field, "a build is frozen only in the field %s; write that, or leave field out", buildField)
	case key == "run" && strings.TrimSpace(spec.Run) == "":
		c.Errorf(&spec.Run, "run is empty; write the command")
	case key == "ref" && strings.TrimSpace(spec.Ref) == "":
		c.Errorf(&spec.Ref, "ref is empty; write the name of a Chain")
	}
}

func (c checker) pattern(source *string) {
	if err := pattern.Validate(*source); err != nil {
		c.Errorf(source, "%s: %v", yamlfile.Quote(*source), err)
	}
}
