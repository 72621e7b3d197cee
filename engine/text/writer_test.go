package text

import (
	"strings"
	"testing"
)

func TestWriterIsTheSameHoweverTheOutputIsCut(t *testing.T) {
	const output, want = "\x1b[31mé\x1b[0m\r\n\x1b]0;title\a\n\tlast", "é\n\\x1b]0;title\\a\n\tlast\n"
	for cut := range len(output) {
		var got strings.Builder
		w := NewWriter(&got)
		_, _ = w.Write([]byte(output[:cut]))
		_, _ = w.Write([]byte(output[cut:]))
		if w.Flush(); got.String() != want {
			t.Errorf("cut at %d: got %q, want %q", cut, got.String(), want)
		}
	}
}
