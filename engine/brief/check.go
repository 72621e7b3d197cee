package brief

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/osteele/liquid/expressions"
	"github.com/osteele/liquid/parser"

	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

const maxProblems = 50

// loopVariable is the forloop variable.
type loopVariable struct {
	Flag  bool `liquid:"first,last"`
	Count int  `liquid:"index,index0,rindex,rindex0,length"`
}

// checker follows the type of every name through the template. The library's
// own strict mode sees only the branches taken and does not name the variable.
type checker struct {
	brief   *Brief
	filters []string
	// scope has a nil type for a value about which nothing is known.
	scope map[string]reflect.Type
	// endLoop restores what each open loop has hidden.
	endLoop  []func()
	line     int
	problems []yamlfile.Problem
}

func (b *Brief) checkBody() []yamlfile.Problem {
	if line, found := tooManyUnclosed(b.Body); found {
		return []yamlfile.Problem{b.problem(b.bodyLine+line, "too many {{ or {%% are not closed; close them")}
	}
	engine := newEngine()
	c := &checker{brief: b, filters: engine.filters, scope: map[string]reflect.Type{}}
	for name, field := range fieldsOf(reflect.TypeFor[Vars]()) {
		c.scope[name] = field.Type
	}
	slices.Sort(c.filters)
	syntax := b.attempt(func() error {
		c.walk(parser.Scan(b.Body, b.location(), nil))
		_, err := b.compile(engine)
		return err
	})
	for _, problem := range syntax {
		if !slices.ContainsFunc(c.problems, func(p yamlfile.Problem) bool { return p.Line == problem.Line }) {
			c.problems = append(c.problems, problem)
		}
	}
	slices.SortStableFunc(c.problems, func(a, b yamlfile.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return c.problems
}

func (c *checker) errorf(format string, args ...any) {
	if len(c.problems) < maxProblems {
		c.problems = append(c.problems, c.brief.problem(c.line, "%s", text.Line(fmt.Sprintf(format, args...))))
	}
}

var goTemplate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-?\s*(/\*|\.\w|(if|range|with)\s)`)
})

func (c *checker) walk(tokens []parser.Token) {
	verbatim := ""
	for _, token := range tokens {
		if verbatim != "" {
			if token.Name == "end"+verbatim {
				verbatim = ""
			}
			continue
		}
		c.line = token.SourceLoc.LineNo
		if at := goTemplate().FindStringIndex(token.Source); at != nil && token.Type != parser.TagTokenType {
			c.line += strings.Count(token.Source[:at[0]], "\n")
			c.errorf("this is a Go template, and a Brief's body is Liquid; write {{ issue.title }} and {%% if attempt %%}, or quote it with {%% raw %%}")
			return
		}
		switch {
		case len(c.problems) == maxProblems:
			return
		case token.Name == "raw" || token.Name == "comment":
			verbatim = token.Name
		case token.Type == parser.TagTokenType:
			c.tag(token.Name, token.Args)
		case token.Type == parser.ObjTokenType:
			c.output(token.Args)
		default:
			c.text(token.Source)
		}
	}
	if verbatim != "" {
		c.errorf("this %s never ends; close it with {%% end%s %%}", verbatim, verbatim)
	}
}

// text catches an opening without its close, which the library would print as it is.
func (c *checker) text(source string) {
	for _, opening := range []string{"{{", "{%"} {
		if before, _, found := strings.Cut(source, opening); found {
			c.line += strings.Count(before, "\n")
			c.errorf("%s is not closed on this line; close it, or quote it with {%% raw %%}", opening)
			return
		}
	}
}

func (c *checker) output(source string) {
	if _, err := expressions.Parse(source); err != nil {
		c.errorf("%s is not a Liquid expression; correct it, or quote it with {%% raw %%}", yamlfile.Quote(source))
		return
	}
	c.read(source).expression()
}

func (c *checker) tag(name, args string) {
	switch r := c.read(args); {
	case name == "if", name == "elsif", name == "unless", name == "when":
		r.all()
	case name == "case":
		r.comparable(r.expression())
	case name == "capture":
		c.scope[r.next()] = reflect.TypeFor[string]()
	case name == "assign":
		variable := r.next()
		r.accept("=")
		c.scope[variable] = r.expression()
	case isLoop(name):
		variable := r.next()
		r.accept("in")
		item := element(r.expression())
		r.all()
		endItem, endLoop := c.hide(variable, item), c.hide("forloop", reflect.TypeFor[loopVariable]())
		c.endLoop = append(c.endLoop, func() { endLoop(); endItem() })
	case isLoop(strings.TrimPrefix(name, "end")) && len(c.endLoop) > 0:
		c.endLoop[len(c.endLoop)-1]()
		c.endLoop = c.endLoop[:len(c.endLoop)-1]
	}
}

func (c *checker) hide(name string, t reflect.Type) (restore func()) {
	hidden, existed := c.scope[name]
	c.scope[name] = t
	return func() {
		if c.scope[name] = hidden; !existed {
			delete(c.scope, name)
		}
	}
}

// tooManyUnclosed keeps the library's scanner linear. For each opening without
// a close it searches in vain: to the end of the line for {{, of the body for {%.
func tooManyUnclosed(body string) (line int, found bool) {
	lastClose := strings.LastIndex(strings.ReplaceAll(body, "%%", "  "), "%}")
	searched, at := 0, 0
	for source := range strings.Lines(body) {
		open := source[strings.LastIndex(source, "}}")+1:]
		searched += strings.Count(open, "{{") * len(open)
		if at += len(source); at > lastClose {
			open = body[max(at-len(source), lastClose):at]
			searched += strings.Count(open, "{%") * (len(body) - at + len(open))
		}
		if searched > 2*yamlfile.MaxSize {
			return line, true
		}
		line++
	}
	return 0, false
}
