// Package tasklist owns reading check boxes and headings out of Markdown. It
// imports only text.
package tasklist

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"git-tenon/engine/text"
)

// Task is a list item that starts with a check box.
type Task struct {
	// Text is the first line after the box, as written, Number included.
	Text string
	// Number is the label that Text starts with, such as 2.3 or T014, or "".
	Number string
	Done   bool
	// TopLevel is false for a task inside another task.
	TopLevel bool
	// Line counts from 1.
	Line int
	// Headings is the plain text of the enclosing headings, outermost first.
	Headings []string
}

var (
	boxPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[([ xX]?)\](?:\s+|$)`) })
	numberPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\**(T?\d+(?:\.\d+)*[a-z]?)[.:)*]*(?:\s|$)`)
	})
)

// Parse lists the tasks in document order. Code and HTML comments hold none.
func Parse(markdown []byte) []Task {
	source, document := parse(markdown)
	var (
		tasks        []Task
		outline      outline
		open         []ast.Node // the task items that enclose the current node
		line, offset = 1, 0
	)
	walk(document, func(node ast.Node, entering bool) {
		switch node := node.(type) {
		case *ast.Heading:
			if entering {
				outline.enter(node.Level, plainText(node, source))
			}
		case *ast.ListItem:
			if !entering {
				if len(open) > 0 && open[len(open)-1] == ast.Node(node) {
					open = open[:len(open)-1]
				}
			} else if task, start, ok := readTask(node, source); ok {
				line += bytes.Count(source[offset:start], []byte("\n"))
				offset = start
				task.Line, task.TopLevel, task.Headings = line, len(open) == 0, outline.titles
				tasks, open = append(tasks, task), append(open, node)
			}
		}
	})
	return tasks
}

// Headings lists the plain text of every heading in document order.
func Headings(markdown []byte) []string {
	source, document := parse(markdown)
	var titles []string
	walk(document, func(node ast.Node, entering bool) {
		if entering && node.Kind() == ast.KindHeading {
			titles = append(titles, plainText(node, source))
		}
	})
	return titles
}

func parse(markdown []byte) (source []byte, document ast.Node) {
	source = []byte(text.PlainMarkdown(text.Decode(markdown)))
	return source, parser.New().Parse(source)
}

func walk(root ast.Node, visit func(node ast.Node, entering bool)) {
	// Walk returns only the visitor's errors, and ours has none.
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		visit(node, entering)
		return ast.WalkContinue, nil
	})
}

// readTask also gives the offset at which the item's box starts.
func readTask(item *ast.ListItem, source []byte) (task Task, start int, ok bool) {
	block, ok := item.FirstChild().(ast.BlockNode)
	if !ok || block.Kind() != ast.KindParagraph && block.Kind() != ast.KindHeading || len(block.Source()) == 0 {
		return Task{}, 0, false
	}
	segment := block.Source()[0]
	first := strings.TrimSpace(string(source[segment.Start:segment.Stop]))
	box := boxPattern().FindStringSubmatch(first)
	if box == nil {
		return Task{}, 0, false
	}
	task = Task{Text: first[len(box[0]):], Done: strings.EqualFold(box[1], "x")}
	if number := numberPattern().FindStringSubmatch(task.Text); number != nil {
		task.Number = number[1]
	}
	return task, segment.Start, true
}

func plainText(heading ast.Node, source []byte) string {
	var out strings.Builder
	walk(heading, func(node ast.Node, entering bool) {
		if !entering {
			return
		}
		switch node := node.(type) {
		case *ast.Text:
			out.WriteString(node.Value.Value(source))
			if node.SoftLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			out.WriteString(node.Value.Value(source))
		}
	})
	return strings.TrimSpace(out.String())
}

// outline is the chain of headings above a place in the document.
type outline struct {
	levels []int
	titles []string
}

func (o *outline) enter(level int, title string) {
	keep := len(o.levels)
	for keep > 0 && o.levels[keep-1] >= level {
		keep--
	}
	o.levels = append(o.levels[:keep], level)
	// Earlier tasks share the old titles, so the capacity limit forces a copy.
	o.titles = append(o.titles[:keep:keep], title)
}
