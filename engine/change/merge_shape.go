package change

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// The values of a field's merge tag.
const (
	// tagEither never conflicts: ours wins. On a map it applies to each key.
	tagEither = "either"
	// tagUnion treats a slice as a set.
	tagUnion = "union"
	// tagTree marks the string that names the tree at [JournalPath].
	tagTree = "tree"
)

// value merges three ways by shape: structs field by field, maps key by key and
// anything else as a whole. The zero Value stands for a key that a map lacks.
func (j *joiner) value(path, tag string, bases []reflect.Value, ours, theirs reflect.Value) reflect.Value {
	unchanged := func(side reflect.Value) bool {
		return !slices.ContainsFunc(bases, func(base reflect.Value) bool { return !same(base, side) })
	}
	both := ours.IsValid() && theirs.IsValid()
	switch {
	case same(ours, theirs), unchanged(theirs):
		return ours
	case unchanged(ours):
		return theirs
	case both && ours.Kind() == reflect.Map:
		return j.keys(path, tag, orZero(bases, ours.Type()), ours, theirs)
	case tag == tagEither:
		return ours
	case both && tag == tagUnion:
		return union(orZero(bases, ours.Type()), ours, theirs)
	case both && tag == tagTree:
		return j.tree(bases, ours, theirs)
	case both && isComposite(ours.Type()):
		return j.fields(path, orZero(bases, ours.Type()), ours, theirs)
	}
	j.conflict(path, show(ours), show(theirs))
	if j.keep == Theirs {
		return theirs
	}
	return ours
}

// isComposite is false of the structs whose fields only make sense together.
func isComposite(t reflect.Type) bool {
	whole := []reflect.Type{reflect.TypeFor[Mark](), reflect.TypeFor[Stamp](), reflect.TypeFor[FiledReport](), reflect.TypeFor[time.Time]()}
	return t.Kind() == reflect.Struct && !slices.Contains(whole, t)
}

func (j *joiner) fields(path string, bases []reflect.Value, ours, theirs reflect.Value) reflect.Value {
	merged := reflect.New(ours.Type()).Elem()
	for i := range ours.NumField() {
		field := ours.Type().Field(i)
		if !field.IsExported() {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		part := func(v reflect.Value) reflect.Value { return v.Field(i) }
		part(merged).Set(j.value(below(path, name), field.Tag.Get("merge"), each(bases, part), part(ours), part(theirs)))
	}
	return merged
}

func (j *joiner) keys(path, tag string, bases []reflect.Value, ours, theirs reflect.Value) reflect.Value {
	keys := map[string]reflect.Value{}
	for _, key := range append(ours.MapKeys(), theirs.MapKeys()...) {
		keys[show(key)] = key
	}
	merged := reflect.MakeMap(ours.Type())
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		part := func(v reflect.Value) reflect.Value { return v.MapIndex(keys[name]) }
		merged.SetMapIndex(keys[name], j.value(below(path, name), tag, each(bases, part), part(ours), part(theirs)))
	}
	return merged
}

// union keeps what both sides have, and what either has that no base had.
func union(bases []reflect.Value, ours, theirs reflect.Value) reflect.Value {
	old, inOurs, inTheirs, done := setOf(bases...), setOf(ours), setOf(theirs), map[string]bool{}
	merged := reflect.Zero(ours.Type())
	for _, side := range []reflect.Value{ours, theirs} {
		for _, item := range side.Seq2() {
			if key := string(encoded(item)); !done[key] && (!old[key] || inOurs[key] && inTheirs[key]) {
				merged, done[key] = reflect.Append(merged, item), true
			}
		}
	}
	return merged
}

func setOf(lists ...reflect.Value) map[string]bool {
	set := map[string]bool{}
	for _, list := range lists {
		for _, item := range list.Seq2() {
			set[string(encoded(item))] = true
		}
	}
	return set
}

func (j *joiner) tree(bases []reflect.Value, ours, theirs reflect.Value) reflect.Value {
	merged, conflicts := j.trees(each(bases, reflect.Value.String), ours.String(), theirs.String())
	for _, conflict := range conflicts {
		j.conflict(conflict.What, conflict.Ours, conflict.Theirs)
	}
	return reflect.ValueOf(merged).Convert(ours.Type())
}

// same compares values as they are stored.
func same(a, b reflect.Value) bool { return bytes.Equal(encoded(a), encoded(b)) }

func encoded(v reflect.Value) []byte {
	if !v.IsValid() {
		return nil
	}
	data, _ := json.Marshal(v.Interface()) // our types hold nothing that JSON refuses
	return data
}

func show(v reflect.Value) string {
	switch {
	case !v.IsValid():
		return absent
	case v.Kind() == reflect.String:
		return v.String()
	}
	return string(encoded(v))
}

const absent = "(none)"

func below(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

func orZero(values []reflect.Value, t reflect.Type) []reflect.Value {
	return each(values, func(v reflect.Value) reflect.Value {
		if !v.IsValid() {
			return reflect.Zero(t)
		}
		return v
	})
}

func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
