package brief

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/osteele/liquid/filters"
	"github.com/osteele/liquid/parser"
	"github.com/osteele/liquid/render"
	"github.com/osteele/liquid/tags"
	"github.com/osteele/liquid/values"
)

const (
	maxPrompt = 8 << 20
	maxTime   = 10 * time.Second
	// maxWork counts the bytes that a template handles; a loop's round and a
	// list's item count for some bytes too.
	maxWork   = 64 << 20
	roundWork = 256
	itemWork  = 16
)

// engine is Liquid without files and with a budget, good for one rendering.
// The library cannot be interrupted, so loops, filters and output each pay as they go.
type engine struct {
	render.Config
	filters  []string
	work     float64
	deadline time.Time
}

func newEngine() *engine {
	e := &engine{Config: render.NewConfig(), deadline: time.Now().Add(maxTime)}
	tags.AddStandardTags(&e.Config)
	filters.AddStandardFilters(e)
	e.SetAutoEscapeReplacer(e)
	for _, name := range []string{"include", "render"} {
		e.AddTag(name, func(string) (func(io.Writer, render.Context) error, error) {
			return nil, fmt.Errorf("a Brief cannot %s files; paste the text in", name)
		})
	}
	return e
}

func (e *engine) spend(work float64) error {
	if e.work += work; e.work > maxWork || time.Now().After(e.deadline) {
		return errors.New("runaway template: it handles over 64 MiB or runs for over 10 seconds; shorten its loops")
	}
	return nil
}

// WriteString sees the output of every {{ }}, also inside a capture.
func (e *engine) WriteString(w io.Writer, s string) (int, error) {
	if err := e.spend(float64(len(s))); err != nil {
		return 0, err
	}
	return io.WriteString(w, s)
}

// AddFilter registers a filter that pays before it allocates.
func (e *engine) AddFilter(name string, filter any) {
	e.filters = append(e.filters, name)
	e.Config.AddFilter(name, func(input any, args ...any) (any, error) {
		if err := e.spend(filterWork(name, input, args)); err != nil {
			return nil, err
		}
		if input == nil && name == "date" {
			return nil, nil // rather than the year 1
		}
		return values.Call(reflect.ValueOf(filter), append([]any{input}, args...))
	})
}

var hugeWidth = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[-_^#:0]*[1-9]\d{3}`) })

func filterWork(name string, input any, args []any) float64 {
	switch work := weigh(input); {
	case name == "replace" && len(args) == 2:
		if s, ok := input.(string); ok && args[0] != nil {
			return work + float64(strings.Count(s, fmt.Sprint(args[0])))*weigh(args[1])
		}
		return work * (1 + weigh(args[1]))
	case name == "join":
		return work + work/itemWork*weigh(args)
	case name == "date" && hugeWidth().MatchString(fmt.Sprint(args...)):
		return maxWork + 1
	default:
		return work + weigh(args)
	}
}

func weigh(value any) float64 {
	switch value := value.(type) {
	case string:
		return float64(len(value))
	case values.Range:
		return math.Abs(float64(value.Len())) * itemWork
	}
	var weight float64
	if v := reflect.ValueOf(value); v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		for _, item := range v.Seq2() {
			weight += itemWork + weigh(item.Interface())
		}
	}
	return weight
}

// meterLoops starts each loop's body with a tag that pays for one round, and
// returns the size of the source under node.
func (e *engine) meterLoops(node render.Node) (size int) {
	switch node := node.(type) {
	case *render.SeqNode:
		for _, child := range node.Children {
			size += e.meterLoops(child)
		}
	case *render.BlockNode:
		size = len(node.Source) + e.meterLoops(&render.SeqNode{Children: node.Body})
		for _, clause := range node.Clauses {
			size += e.meterLoops(clause)
		}
		if isLoop(node.Name) {
			node.Body = slices.Insert(node.Body, 0, e.toll(roundWork+size, node.SourceLoc))
		}
	case *render.RawNode:
		size = len(fmt.Sprint(node)) // its text is not exported
	case *render.TrimNode:
	default:
		size = len(node.SourceText())
	}
	return size
}

func (e *engine) toll(work int, at parser.SourceLoc) render.Node {
	e.AddTag("toll", func(string) (func(io.Writer, render.Context) error, error) {
		return func(io.Writer, render.Context) error { return e.spend(float64(work)) }, nil
	})
	node, _ := e.Compile("{% toll %}", at) // a constant that compiles
	return node
}

func isLoop(tag string) bool { return tag == "for" || tag == "tablerow" }
