package text

import (
	"bytes"
	"io"
	"regexp"
	"sync"
)

// Writer passes a command's output on as [Block] would, a line at a time, and
// without its colours.
type Writer struct {
	to      io.Writer
	pending []byte
}

// NewWriter returns a Writer, which must be flushed.
func NewWriter(to io.Writer) *Writer { return &Writer{to: to} }

var colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// Write never fails: a closed terminal is no reason to stop the command.
func (w *Writer) Write(p []byte) (int, error) {
	const longestLine = 64 << 10
	whole := bytes.LastIndexByte(p, '\n') + 1
	if w.pending = append(w.pending, p[:whole]...); whole > 0 || len(w.pending) > longestLine {
		w.Flush()
	}
	w.pending = append(w.pending, p[whole:]...)
	return len(p), nil
}

// Flush ends the line that has been begun, if one has.
func (w *Writer) Flush() {
	if len(w.pending) == 0 {
		return
	}
	if !bytes.HasSuffix(w.pending, []byte("\n")) {
		w.pending = append(w.pending, '\n')
	}
	_, _ = io.WriteString(w.to, Block(string(colour().ReplaceAll(w.pending, nil))))
	w.pending = w.pending[:0]
}
