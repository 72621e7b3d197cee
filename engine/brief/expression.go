package brief

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'[^']*'|-?\d+(?:\.\d+)?|\.\.|[=!<>]=|\.?[\pL_][\pL\pM\d_-]*\??|\S`)
})

// reader finds the type of an expression and reports its unknown names.
// Syntax is left to the library, so it reads past whatever it does not expect.
type reader struct {
	*checker
	words []string
}

func (c *checker) read(source string) *reader { return &reader{c, word().FindAllString(source, -1)} }

func (r *reader) peek(ahead int) string {
	if ahead >= len(r.words) {
		return ""
	}
	return r.words[ahead]
}

func (r *reader) next() string {
	w := r.peek(0)
	r.words = r.words[min(1, len(r.words)):]
	return w
}

func (r *reader) accept(choices ...string) bool {
	return slices.Contains(choices, r.peek(0)) && r.next() != ""
}

// all reads what is left: the values of a when, or a loop's options.
func (r *reader) all() {
	for len(r.words) > 0 {
		if !r.accept("reversed") {
			r.skipKeyword()
			r.expression()
		}
	}
}

func (r *reader) skipKeyword() {
	if r.peek(1) == ":" {
		r.words = r.words[2:]
	}
}

func (r *reader) expression() reflect.Type {
	t := r.value()
	for {
		switch {
		case r.accept("|"):
			t = r.filter(t)
		case r.accept("==", "!=", "<", ">", "<=", ">="):
			if other := r.value(); other != nil && t != nil && other != t {
				r.comparable(t)
				r.comparable(other)
			}
			t = reflect.TypeFor[bool]()
		case r.accept("and", "or", "contains"):
			r.expression()
			return reflect.TypeFor[bool]()
		default:
			return t
		}
	}
}

// comparable refuses step == "build", which would always be false.
func (r *reader) comparable(t reflect.Type) {
	if isRecord(t) {
		r.errorf("this compares a whole %s; compare one of its fields: %s", strings.ToLower(t.Name()), text.List(names(t), 20))
	}
}

func (r *reader) value() reflect.Type {
	path := r.next()
	t := r.start(path)
	for {
		switch w := r.peek(0); {
		case len(w) > 1 && w[0] == '.' && w != "..":
			t = r.property(t, path, r.next()[1:])
			path = text.Cut(path+w, 80)
		case r.accept("["):
			if name, ok := literal(r.peek(0)); ok {
				t = r.property(t, path, name)
			} else {
				if isRecord(t) {
					r.errorf("a field of %s is chosen by a variable, which cannot be checked; write its name out", path)
				}
				t = element(t)
			}
			r.expression()
			r.accept("]")
		default:
			return t
		}
	}
}

func (r *reader) start(w string) reflect.Type {
	t, known := r.scope[w]
	switch first, _ := utf8.DecodeRuneInString(w); {
	case known:
		return t
	case w == "nil", w == "null":
	case w == "(":
		if t = r.expression(); r.accept("..") {
			r.expression()
			t = reflect.TypeFor[[]int]()
		}
		r.accept(")")
	case w == "true", w == "false", !unicode.IsLetter(first) && first != '_':
		return reflect.TypeFor[string]()
	case w == "empty", w == "blank":
		r.errorf("%s is not supported; empty text is false by itself, and a list has .size", w)
	case len(r.problems) < maxProblems:
		r.errorf("unknown variable %s; %s", yamlfile.Quote(w), r.suggest(w))
	}
	return t
}

func (r *reader) suggest(name string) string {
	variables := slices.Sorted(maps.Keys(r.scope))
	if field := text.Nearest(name, names(reflect.TypeFor[Issue]())); field != "" && (field == name || text.Nearest(name, variables) == "") {
		return `did you mean "issue.` + field + `"?`
	}
	return text.Choices(name, variables)
}

func (r *reader) property(t reflect.Type, path, name string) reflect.Type {
	choices := []string{"size"}
	switch {
	case t == nil:
		return nil
	case isRecord(t):
		if field, ok := fieldsOf(t)[name]; ok {
			return field.Type
		}
		choices = names(t)
	case name == "size":
		return reflect.TypeFor[int]()
	case t.Kind() == reflect.Slice && (name == "first" || name == "last"):
		return t.Elem()
	case t.Kind() == reflect.Slice:
		choices = []string{"first", "last", "size"}
	}
	r.errorf("unknown variable %s; %s", yamlfile.Quote(path+"."+name), text.Choices(name, choices))
	return nil
}

func (r *reader) filter(input reflect.Type) reflect.Type {
	name := r.next()
	if !slices.Contains(r.filters, name) {
		r.errorf("unknown filter %s; %s", yamlfile.Quote(name), text.Choices(name, r.filters))
	}
	var field reflect.Type
	if key, ok := literal(r.peek(1)); ok && r.peek(0) == ":" && slices.Contains([]string{"map", "where", "sort", "sort_natural", "sum"}, name) {
		field = r.property(element(input), name, key)
	}
	for more := r.accept(":"); more; more = r.accept(",") {
		r.skipKeyword()
		r.value()
	}
	switch name {
	case "first", "last":
		return element(input)
	case "compact", "concat", "default", "reverse", "slice", "sort", "sort_natural", "uniq", "where":
		return input
	case "split":
		return reflect.TypeFor[[]string]()
	case "map":
		if field == nil {
			return nil
		}
		return reflect.SliceOf(field)
	}
	return reflect.TypeFor[string]()
}

func literal(w string) (string, bool) {
	if len(w) < 2 || w[0] != '"' && w[0] != '\'' {
		return "", false
	}
	return w[1 : len(w)-1], true
}

func element(t reflect.Type) reflect.Type {
	if t == nil || t.Kind() != reflect.Slice {
		return nil
	}
	return t.Elem()
}

func names(t reflect.Type) []string { return slices.Sorted(maps.Keys(fieldsOf(t))) }
