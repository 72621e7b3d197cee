package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-tenon/engine/text"
)

func fieldNonempty() Type {
	return Type{
		Name:     "field-nonempty",
		Doc:      "the field has a value",
		Required: []string{"field"},
		check: func(spec Spec, at Situation) (*Blocker, error) {
			if strings.TrimSpace(at.Field(spec.Field)) != "" {
				return nil, nil
			}
			return block("field %s is not set", spec.Field).WithCommand(at.Command("set", spec.Field) + " <value>"), nil
		},
	}
}

func fieldEquals() Type {
	return Type{
		Name:     "field-equals",
		Doc:      "the field has exactly this value",
		Required: []string{"field", "value"},
		check: func(spec Spec, at Situation) (*Blocker, error) {
			if at.Field(spec.Field) == spec.Value {
				return nil, nil
			}
			return block("%s, and must be %q", describeField(spec.Field, at), spec.Value).
				WithCommand(at.Command("set", spec.Field, spec.Value)), nil
		},
	}
}

func fieldIn() Type {
	return Type{
		Name:     "field-in",
		Doc:      "the field has one of these values",
		Required: []string{"field", "values"},
		check: func(spec Spec, at Situation) (*Blocker, error) {
			if slices.Contains(spec.Values, at.Field(spec.Field)) {
				return nil, nil
			}
			quoted := make([]string, len(spec.Values))
			for i, value := range spec.Values {
				quoted[i] = strconv.Quote(value)
			}
			return block("%s, and must be one of %s", describeField(spec.Field, at), text.List(quoted, 20)).
				WithCommand(at.Command("set", spec.Field) + " <value>"), nil
		},
	}
}

func describeField(field string, at Situation) string {
	if value := at.Field(field); value != "" {
		return fmt.Sprintf("field %s is %q", field, text.Cut(value, 60))
	}
	return fmt.Sprintf("field %s is not set", field)
}
