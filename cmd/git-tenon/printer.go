package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"git-tenon/engine/text"
)

// printer writes text for people. It escapes every argument that it formats, so
// that nobody's words can drive the terminal.
type printer struct {
	io.Writer
	terminal, colour bool
	buffer           *bufio.Writer
}

// styled is text that is safe to print as it is.
type styled string

func newPrinter(w io.Writer, buffered bool) *printer {
	p := &printer{Writer: w, terminal: isTerminal(w)}
	p.colour = p.terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if buffered {
		p.buffer = bufio.NewWriterSize(w, 32<<10)
		p.Writer = p.buffer
	}
	return p
}

func isTerminal[T any](stream T) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// flush also reports any earlier write that failed.
func (p *printer) flush() error {
	if p.buffer == nil {
		return nil
	}
	return p.buffer.Flush()
}

// format is fmt.Sprintf with every argument escaped that is not a number or styled.
func (p *printer) format(format string, args ...any) styled {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case styled, int, int64, float64:
			safe[i] = arg
		default:
			safe[i] = text.Line(fmt.Sprint(arg))
		}
	}
	return styled(fmt.Sprintf(format, safe...))
}

func (p *printer) line(format string, args ...any) {
	_, _ = io.WriteString(p, string(p.format(format, args...))+"\n") // see flush
}

// block prints text of several lines, each behind indent.
func (p *printer) block(indent, s string) {
	for line := range strings.Lines(text.Block(s)) {
		p.line("%s", styled(indent+strings.TrimSuffix(line, "\n")))
	}
}

// table prints rows in aligned columns.
func (p *printer) table(indent string, rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = text.Line(cell)
		}
		_, _ = io.WriteString(w, indent+strings.Join(cells, "\t")+"\n") // a Builder does not fail
	}
	_ = w.Flush()
	// A row without its empty last cells would end the columns there, so they go only now.
	for line := range strings.Lines(aligned.String()) {
		p.line("%s", styled(strings.TrimRight(line, " \n")))
	}
}

func (p *printer) paint(code, s string) styled {
	if !p.colour {
		return styled(text.Line(s))
	}
	return styled("\x1b[" + code + "m" + text.Line(s) + "\x1b[m")
}

func (p *printer) bold(s string) styled   { return p.paint("1", s) }
func (p *printer) dim(s string) styled    { return p.paint("2", s) }
func (p *printer) red(s string) styled    { return p.paint("31", s) }
func (p *printer) green(s string) styled  { return p.paint("32", s) }
func (p *printer) yellow(s string) styled { return p.paint("33", s) }
func (p *printer) cyan(s string) styled   { return p.paint("36", s) }
