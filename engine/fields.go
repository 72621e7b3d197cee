package engine

import (
	"strconv"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// Field is one field of a Change. An unset field has the empty value.
type Field struct {
	Change string `json:"change"`
	Field  string `json:"field"`
	Value  string `json:"value"`
}

// Get reads a field.
func (e *Engine) Get(name, field string) (Field, error) {
	c, err := e.find(name)
	if err != nil {
		return Field{}, err
	}
	value := c.Fields[field]
	if limit := c.RoundLimit(c.CurrentStep()); field == change.FieldMaxRounds && limit > 0 {
		value = strconv.Itoa(limit)
	}
	return Field{Change: c.Name, Field: field, Value: value}, nil
}

// Set writes a field.
func (e *Engine) Set(name, field, value string) (Field, error) {
	c, err := e.findActive(name)
	if err != nil {
		return Field{}, err
	}
	if name == "" && field == c.Name {
		return Field{}, fault.New("usage", "%s is this Change's name, so the value seems to be missing", field).
			WithHint("git tenon set %s %s <value>; for a field of that name, give the name twice", text.Shell(field), text.Shell(value))
	}
	switch field {
	case change.FieldMaxRounds:
		err = RequirePerson("change max_rounds")
	case "depends_on": // as a mere field it would look like a dependency, and hold nothing up
		err = fault.New("protected-field", "dependencies are not a field").
			WithHint("git tenon task add-dep %s %s", text.Shell(c.Name), text.Shell(value))
	}
	if err != nil {
		return Field{}, err
	}
	_, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if old, set := c.Fields[field]; set && old == value && field != change.FieldBuildSHA {
			return c.RequireActive()
		}
		return tx.Append(c, &change.Set{Field: field, Value: value})
	})
	return Field{Change: c.Name, Field: field, Value: value}, err
}
