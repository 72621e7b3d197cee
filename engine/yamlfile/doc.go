package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// maxProblems ends the search in a file that is plainly something else.
const maxProblems = 500

// Problem is one thing wrong with a file. Its message holds the cause and the fix.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", text.Path(p.File), p.Line, p.Column, p.Message)
}

// Error lists a file's problems in the order of their positions.
type Error struct{ Problems []Problem }

// Error gives a line to each problem.
func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Doc knows where each decoded value was written, and collects problems. Its
// methods take a pointer into the decoded struct itself, not into a copy: to a
// field, a slice's item, a [Map]'s Key or Value, or what a pointer field points to.
type Doc struct {
	file     string
	offset   int
	places   map[any]place
	problems []Problem
	seen     map[Problem]bool
	// unreadable means nothing was decoded, so a caller's findings would be noise.
	unreadable bool
}

type place struct {
	node, key     *yaml.Node
	given, failed bool
}

// Has reports whether the file gives the value, as anything but null.
func (d *Doc) Has(value any) bool { return d.places[value].given }

// Failed reports whether the decoder refused the value or missed it.
func (d *Doc) Failed(value any) bool { return d.places[value].failed }

// Line returns the line of the value, or of the mapping that lacks it.
func (d *Doc) Line(value any) int { return d.node(value).Line + d.offset }

// Errorf adds a problem at the value, or at the mapping that lacks it. It adds
// none to a value that has [Doc.Failed], so that one slip gives one message.
func (d *Doc) Errorf(value any, format string, args ...any) {
	if !d.unreadable && !d.Failed(value) {
		d.at(d.node(value), format, args...)
	}
}

// KeyErrorf adds a problem at the key of a struct's field, if the file gives it.
func (d *Doc) KeyErrorf(field any, format string, args ...any) {
	if key := d.places[field].key; key != nil {
		d.at(key, format, args...)
	}
}

// Err returns nil, or a fault with the code invalid-file that wraps an [*Error].
func (d *Doc) Err() error {
	if len(d.problems) == 0 {
		return nil
	}
	problems := slices.Clone(d.problems)
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	if d.Full() {
		last := problems[len(problems)-1]
		last.Message = fmt.Sprintf("stopped after %d problems; fix these and try again", maxProblems)
		problems = append(problems, last)
	}
	return fault.New("invalid-file", "%w", &Error{Problems: problems})
}

// Full reports whether the Doc takes no more problems, so that looking is wasted.
func (d *Doc) Full() bool { return len(d.problems) >= maxProblems }

// Quote shows a user's value in a message, shortened.
func Quote(value string) string { return strconv.Quote(text.Cut(value, 80)) }

func (d *Doc) node(value any) *yaml.Node {
	if p, ok := d.places[value]; ok {
		return p.node
	}
	return &yaml.Node{Line: 1, Column: 1}
}

func (d *Doc) at(n *yaml.Node, format string, args ...any) {
	if !d.Full() {
		d.report(n.Line, n.Column, fmt.Sprintf(format, args...))
	}
}

func (d *Doc) report(line, column int, message string) {
	// An anchor's problem would otherwise come again with each alias.
	p := Problem{File: d.file, Line: line + d.offset, Column: column, Message: text.Line(message)}
	if !d.Full() && !d.seen[p] {
		d.seen[p] = true
		d.problems = append(d.problems, p)
	}
}
