package brief

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/osteele/liquid/parser"
	"github.com/osteele/liquid/render"

	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// defaultBody is the prompt of a Brief that has only settings; [Brief.Prompt] adds the rest.
const defaultBody = `Work on {{ change }}{% if issue.title and issue.title != change.name %}: {{ issue.title }}{% endif %}. The step is {{ step }}.
{{ issue.description }}`

// Render fills in the body. Values are data: Liquid inside them is not evaluated.
func (b *Brief) Render(vars Vars) (string, error) {
	var prompt strings.Builder
	problems := b.attempt(func() error {
		engine := newEngine()
		root, err := b.compile(engine)
		if err != nil {
			return err
		}
		engine.meterLoops(root)
		return render.Render(root, &prompt, bind(reflect.ValueOf(vars)).(record), engine.Config)
	})
	if len(problems) == 0 && prompt.Len() > maxPrompt {
		problems = append(problems, b.problem(b.bodyLine, "the prompt is over the limit of 8 MiB; shorten its loops or its inputs"))
	}
	if len(problems) > 0 {
		return "", invalid(problems...)
	}
	return strings.TrimSpace(prompt.String()) + "\n", nil
}

func (b *Brief) location() parser.SourceLoc {
	return parser.SourceLoc{Pathname: FileName, LineNo: b.bodyLine}
}

func (b *Brief) compile(engine *engine) (render.Node, error) {
	if strings.TrimSpace(b.Body) == "" {
		return engine.Compile(defaultBody, b.location())
	}
	return engine.Compile(b.Body, b.location())
}

// attempt turns the library's error into a problem. It panics on some
// templates, such as one with a number too large for an int.
func (b *Brief) attempt(work func() error) (problems []yamlfile.Problem) {
	report := func(line int, message string) {
		message, _, _ = strings.Cut(message, "\n")
		problems = append(problems, b.problem(line, "%s", text.Line(text.Cut(message, 300))))
	}
	defer func() {
		if cause := recover(); cause != nil {
			report(b.bodyLine, fmt.Sprint("the body cannot be evaluated: ", cause))
		}
	}()
	if located, ok := errors.AsType[parser.Error](work()); ok {
		_, message, _ := strings.Cut(strings.TrimSuffix(located.Error(), " in "+FileName), ": ")
		report(max(located.LineNumber(), b.bodyLine), message)
	}
	return problems
}
