package yamlfile

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/text"
)

type decoder struct {
	*Doc
	allowUnknown bool
	fields       map[reflect.Type][]field
}

// value decodes n into v, and records where v was written.
func (d *decoder) value(n *yaml.Node, v reflect.Value, f field) bool {
	ok := !d.Full() && d.convert(resolve(n), v, f)
	d.places[v.Addr().Interface()] = place{node: n, key: f.written, given: true, failed: !ok}
	return ok
}

func (d *decoder) convert(n *yaml.Node, v reflect.Value, f field) bool {
	switch target := v.Addr().Interface().(type) {
	case *yaml.Node:
		*target = *n
		return true
	case yaml.Unmarshaler:
		err := target.UnmarshalYAML(n)
		if err != nil {
			d.at(n, "%s: %v", f.key, err)
		}
		return err == nil
	}
	switch {
	case v.Kind() == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return d.value(n, v.Elem(), f)
	case v.Kind() == reflect.Struct:
		return d.structure(n, v, f)
	case v.Kind() == reflect.Map, v.Type().Implements(reflect.TypeFor[ordered]()):
		return d.mapping(n, v, f)
	case v.Kind() == reflect.Slice:
		return d.list(n, v, f)
	case v.Kind() == reflect.String:
		return d.text(n, v, f)
	case v.Kind() == reflect.Bool:
		return n.Kind == yaml.ScalarNode && n.Decode(v.Addr().Interface()) == nil || d.mismatch(n, f, "true or false")
	default:
		return d.number(n, v, f)
	}
}

func (d *decoder) structure(n *yaml.Node, v reflect.Value, f field) bool {
	fields := d.fieldsOf(v.Type())
	if n.Kind != yaml.MappingNode {
		for _, f := range fields {
			d.places[v.FieldByIndex(f.index).Addr().Interface()] = place{node: n, failed: true}
		}
		return d.mismatch(n, f, "a mapping with the keys "+text.List(d.keys(v.Type()), 6))
	}
	var misspelt []string
	for _, p := range d.pairs(n) {
		switch i := slices.IndexFunc(fields, func(f field) bool { return f.key == p.key.Value }); {
		case i < 0 && !d.allowUnknown && !d.Full():
			misspelt = append(misspelt, d.unknown(p.key, v))
		case i >= 0 && !isNull(p.value):
			f := fields[i]
			f.written = p.key
			d.value(p.value, v.FieldByIndex(f.index), f)
		}
	}
	for _, f := range fields {
		if target := v.FieldByIndex(f.index).Addr().Interface(); !d.Has(target) {
			explained := slices.Contains(misspelt, f.key)
			d.places[target] = place{node: n, failed: f.required || explained}
			if f.required && !explained {
				d.at(n, "the key %q is missing; add it%s", f.key, choicesOf(f))
			}
		}
	}
	return true
}

// unknown reports a key that v lacks, and returns the key that was probably meant.
func (d *decoder) unknown(key *yaml.Node, v reflect.Value) string {
	if retired, ok := v.Addr().Interface().(Retired); ok {
		if replacement, ok := retired.RemovedKeys()[key.Value]; ok {
			d.at(key, "the key %q was removed; %s", key.Value, replacement)
			return ""
		}
	}
	keys := d.keys(v.Type())
	d.at(key, "unknown key %s; %s", Quote(key.Value), text.Choices(key.Value, keys))
	return text.Nearest(key.Value, keys)
}

func (d *decoder) mapping(n *yaml.Node, v reflect.Value, f field) bool {
	if n.Kind != yaml.MappingNode {
		return d.mismatch(n, f, "a mapping (name: value)")
	}
	pairs := d.pairs(n)
	if v.Kind() == reflect.Map {
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return isNull(p.value) })
		v.Set(reflect.MakeMapWithSize(v.Type(), len(pairs)))
	} else {
		v.Set(reflect.MakeSlice(v.Type(), len(pairs), len(pairs)))
	}
	for i, p := range pairs {
		f.key = Quote(p.key.Value)
		if v.Kind() == reflect.Map {
			item := reflect.New(v.Type().Elem()).Elem()
			d.value(p.value, item, f)
			v.SetMapIndex(reflect.ValueOf(p.key.Value).Convert(v.Type().Key()), item)
		} else {
			d.value(p.key, v.Index(i).Field(0), field{key: "a key"})
			d.value(p.value, v.Index(i).Field(1), f)
		}
	}
	return true
}

func (d *decoder) list(n *yaml.Node, v reflect.Value, f field) bool {
	if n.Kind != yaml.SequenceNode {
		return d.mismatch(n, f, `a list ([a, b], or lines that start with "- ")`)
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
	f.key = "an item of " + f.key
	for i, item := range n.Content {
		d.value(item, v.Index(i), f)
	}
	return true
}

// text takes any scalar as it was written, so that `value: 1.10` stays "1.10".
func (d *decoder) text(n *yaml.Node, v reflect.Value, f field) bool {
	switch {
	case n.Kind != yaml.ScalarNode || isNull(n):
		return d.mismatch(n, f, "text (quoted, if it starts with { or [)")
	case len(n.Value) > MaxText:
		d.at(n, "%s is over the limit of 64 KiB a value; shorten it", f.key)
	case !strings.HasPrefix(n.ShortTag(), "!!"):
		d.at(n, "%s starts with !, which YAML reads as a tag; put the value in quotes", f.key)
	case len(f.enum) > 0 && !slices.Contains(f.enum, n.Value):
		d.at(n, "%s cannot be %s; %s", f.key, Quote(n.Value), text.Choices(n.Value, f.enum))
	case f.required && strings.TrimSpace(n.Value) == "":
		d.at(n, "%s is empty; give it a value", f.key)
	default:
		v.SetString(n.Value)
		return true
	}
	return false
}

func (d *decoder) number(n *yaml.Node, v reflect.Value, f field) bool {
	want := "a whole number"
	if v.CanFloat() {
		want = "a number"
	}
	var number float64
	if isNull(n) || n.Kind != yaml.ScalarNode || n.Decode(&number) != nil || math.IsNaN(number) || math.IsInf(number, 0) ||
		!v.CanFloat() && number != math.Trunc(number) {
		return d.mismatch(n, f, want)
	}
	show := func(limit *float64) string { return strconv.FormatFloat(*limit, 'f', -1, 64) }
	switch below, above := f.min != nil && number < *f.min, f.max != nil && number > *f.max; {
	case (below || above) && f.min != nil && f.max != nil:
		return d.mismatch(n, f, "from "+show(f.min)+" to "+show(f.max))
	case below:
		return d.mismatch(n, f, "at least "+show(f.min))
	case above:
		return d.mismatch(n, f, "at most "+show(f.max))
	}
	return n.Decode(v.Addr().Interface()) == nil || d.mismatch(n, f, "a smaller number")
}

// mismatch reports that n is not what f takes, and returns false.
func (d *decoder) mismatch(n *yaml.Node, f field, want string) bool {
	d.at(n, "%s must be %s, not %s", f.key, want, describe(n))
	return false
}

func (d *decoder) fieldsOf(t reflect.Type) []field {
	if _, ok := d.fields[t]; !ok {
		d.fields[t] = fieldsOf(t)
	}
	return d.fields[t]
}

func (d *decoder) keys(t reflect.Type) []string {
	var keys []string
	for _, f := range d.fieldsOf(t) {
		if !f.hidden {
			keys = append(keys, f.key)
		}
	}
	return keys
}

func choicesOf(f field) string {
	if len(f.enum) == 0 {
		return ""
	}
	return ", as one of: " + strings.Join(f.enum, ", ")
}

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "empty"
	case n.ShortTag() == "!!str":
		return "the text " + Quote(n.Value)
	default:
		return text.Cut(n.Value, 80)
	}
}
