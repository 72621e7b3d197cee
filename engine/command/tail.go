package command

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"git-tenon/engine/text"
)

// tailSize is how much of a command's output is kept.
const tailSize = 64 << 10

// LastLines shortens output to the end that is worth showing beside a failure.
func LastLines(output string) string {
	const most, widest = 30, 500
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(output, "\r\n", "\n"), "\n"), "\n")
	if len(lines) > most {
		lines = append([]string{"…"}, lines[len(lines)-most:]...)
	}
	for i, line := range lines {
		lines[i] = text.Cut(line, widest)
	}
	return strings.Join(lines, "\n")
}

// tail passes output on and keeps its end.
type tail struct {
	pipe    *os.File
	live    io.Writer
	writing *sync.Mutex // shared by a command's tails
	err     error       // the first from live, which is then left alone
	kept    []byte
	total   int64
}

// drain reads the pipe until its end or its deadline. It calls stop once live has failed.
func (t *tail) drain(stop func(error)) {
	buffer := make([]byte, 512) // most commands say little
	for {
		n, err := t.pipe.Read(buffer)
		if t.add(buffer[:n]); t.err != nil {
			stop(t.err)
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			// A slow live writer may have used up the time: take what the pipe still holds.
			const largestPipe = 1 << 20
			buffer = make([]byte, largestPipe)
			_ = t.pipe.SetReadDeadline(time.Now().Add(linger))
			n, _ = t.pipe.Read(buffer)
			t.add(buffer[:n])
		}
		if err != nil {
			return
		}
		if n == len(buffer) && n < tailSize {
			buffer = make([]byte, tailSize)
		}
	}
}

func (t *tail) add(p []byte) {
	if t.live != nil && t.err == nil && len(p) > 0 {
		t.writing.Lock()
		_, t.err = t.live.Write(p)
		t.writing.Unlock()
	}
	t.total += int64(len(p))
	if len(t.kept) > 4*tailSize {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailSize:]...)
	}
	t.kept = append(t.kept, p...)
}

// text returns the end of the output, from a whole character, and whether there was more.
func (t *tail) text() (string, bool) {
	if t.total <= tailSize {
		return string(t.kept), false
	}
	end := t.kept[len(t.kept)-tailSize:]
	for i := 1; i < utf8.UTFMax && !utf8.RuneStart(end[0]); i++ {
		end = end[1:]
	}
	return string(end), true
}
