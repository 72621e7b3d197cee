package engine

import (
	"fmt"
	"strings"

	"git-tenon/engine/text"
)

// notices are what the user is told beside an answer, one line each.
type notices []string

func (n *notices) add(told []string, err error) {
	*n = append(*n, told...)
	if err == nil {
		return
	}
	explained := Explain(err)
	*n = append(*n, oneLine(explained.Message+"\n"+explained.Hint))
}

// oneLine joins a message's lines, as a notice has only one.
func oneLine(message string) string {
	return strings.Join(strings.FieldsFunc(message, func(r rune) bool { return r == '\n' }), "; ")
}

// tell prints notices for which the caller's answer has no place.
func (e *Engine) tell(told ...string) {
	for _, notice := range told {
		fmt.Fprintf(e.opts.Messages, "git tenon: %s\n", text.Line(oneLine(notice)))
	}
}

// isNews is true the first time that it sees an error, which one command may meet
// several times and work around.
func (e *Engine) isNews(err error) bool {
	_, seen := e.toldOf.LoadOrStore(err.Error(), true)
	return !seen
}
