package command

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxScript is about what Linux lets one argument hold.
	maxScript = 128 << 10
	// maxWrapping bounds wrappers within wrappers.
	maxWrapping = 12
)

// Call is one simple command of a script. It has no words where the script only
// assigns, redirects or cannot be read.
type Call struct {
	Words []Word
	// Assigns holds the NAME=value pairs that it sets.
	Assigns []string
	// Doubt says why the words do not tell all that it does; "" when they do.
	Doubt string
}

// Program is the name of what the call starts, without folder, case or ".exe".
func (c Call) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return programName(c.Words[0].Text)
}

// brief names the call within a sentence.
func (c Call) quoted() string { return quoted(strings.ReplaceAll(join(c.Words), unknown, "…")) }

// Calls returns every simple command that script could run, wherever it stands. A
// wrapper such as sudo or sh -c is followed by what it wraps. A call may come twice.
func Calls(script string) []Call {
	w := walker{seen: map[string]bool{}, budget: 4 * maxScript}
	w.script(script)
	return w.calls
}

type walker struct {
	calls  []Call
	seen   map[string]bool
	depth  int
	budget int // bytes left to parse, which keeps nested scripts linear
}

func (w *walker) doubt(why string) { w.calls = append(w.calls, Call{Doubt: why}) }

// script reads src both ways, since sh may be either shell and they disagree:
// ((x)) is arithmetic in bash and runs x in dash.
func (w *walker) script(src string) {
	if w.seen[src] {
		return
	}
	w.seen[src] = true
	if w.budget -= len(src); len(src) > maxScript || w.budget < 0 {
		w.doubt(fmt.Sprintf("it is too long to judge (the limit is %d KiB)", maxScript>>10))
		return
	}
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangPOSIX} {
		// A shell runs the lines before a syntax error, so those count too. They are
		// walked afterwards because a here-document is read after its statement.
		var stmts []*syntax.Stmt
		for stmt, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(shallow{strings.NewReader(src)}) {
			if err != nil {
				w.doubt("it cannot be parsed: " + err.Error())
			}
			if stmt != nil {
				stmts = append(stmts, stmt)
			}
		}
		for _, stmt := range stmts {
			syntax.Walk(stmt, w.visit)
		}
	}
}

// shallow feeds the parser until it has recursed too far. It has no limit of its own,
// and 128 KiB of "(" would take a gigabyte of stack.
type shallow struct{ source io.Reader }

func (s shallow) Read(p []byte) (int, error) {
	const maxFrames = 5000
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("it is nested too deeply")
	}
	return s.source.Read(p)
}

func (w *walker) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		if simple, ok := node.Cmd.(*syntax.CallExpr); ok {
			call := Call{Assigns: readAssigns(simple.Assigns)}
			for _, arg := range simple.Args {
				call.Words = append(call.Words, readWord(arg))
			}
			w.call(call, hereText(node.Redirs))
		}
	case *syntax.DeclClause:
		w.calls = append(w.calls, Call{Words: []Word{{Text: node.Variant.Value}}, Assigns: readAssigns(node.Args), Doubt: setsVariable})
	case *syntax.Redirect:
		if touchesFile(node) {
			w.doubt("it redirects to or from a file")
		}
	case *syntax.ParamExp:
		if node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
			w.doubt(setsVariable)
		}
	case *syntax.WordIter, *syntax.CoprocClause:
		w.doubt(setsVariable)
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.TestClause:
		w.doubt("it evaluates an expression, which can set variables")
	}
	return true
}

const setsVariable = "it sets a variable"

// call records a call and whatever it wraps. stdin is its here-document, if any.
func (w *walker) call(call Call, stdin string) {
	switch {
	case len(call.Assigns) > 0:
		call.Doubt = setsVariable
	case len(call.Words) > 0 && call.Words[0].Dynamic:
		call.Doubt = "its program is known only when it runs"
	}
	w.calls = append(w.calls, call)
	if len(call.Words) == 0 {
		return
	}
	if w.depth++; w.depth > maxWrapping {
		w.doubt("it is nested too deeply to judge")
	} else {
		w.unwrap(call.Program(), call.Words[1:], stdin)
	}
	w.depth--
}

// evaluate reads words that a program joins and gives to a shell.
func (w *walker) evaluate(words ...Word) {
	if slices.ContainsFunc(words, isDynamic) {
		w.doubt("it runs text that is known only when it runs")
	}
	w.script(join(words))
}

func readAssigns(assigns []*syntax.Assign) []string {
	var pairs []string
	for _, assign := range assigns {
		pair := readWord(assign.Value).Text
		if assign.Name != nil {
			pair = assign.Name.Value + "=" + pair
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func hereText(redirects []*syntax.Redirect) string {
	for _, redirect := range slices.Backward(redirects) {
		if redirect.Op == syntax.WordHdoc {
			return readWord(redirect.Word).Text
		}
		if redirect.Hdoc != nil {
			return readWord(&syntax.Word{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: redirect.Hdoc.Parts}}}).Text
		}
	}
	return ""
}

func touchesFile(redirect *syntax.Redirect) bool {
	target := readWord(redirect.Word).Text
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return false
	case syntax.DplIn, syntax.DplOut:
		return strings.Trim(target, "0123456789") != "" && target != "-"
	default:
		return target != "/dev/null"
	}
}
