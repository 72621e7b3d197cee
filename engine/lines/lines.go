// Package lines owns comparing texts line by line: hunks, their hash, a
// three-way merge and unified output. It imports nothing of ours.
package lines

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// MaxSize is the longest text that is compared by lines.
const MaxSize = 2 << 20

// IsText reports whether data can be compared by lines.
func IsText(data []byte) bool { return len(data) <= MaxSize && bytes.IndexByte(data, 0) < 0 }

// Span is the lines from Span[0] up to, not including, Span[1], counted from zero.
type Span [2]int

// Touches reports whether two spans overlap or meet, which git calls a conflict.
func (s Span) Touches(other Span) bool { return s[0] <= other[1] && other[0] <= s[1] }

// Hunk replaces a span of the old text.
type Hunk struct {
	Span
	Added []string
}

// Edit is what turns one text into another.
type Edit struct {
	Old   []string
	Hunks []Hunk
}

func split(s string) []string { return slices.Collect(strings.Lines(s)) }

// Compare finds the edit from before to after.
func Compare(before, after string) Edit {
	// Past this time the rest becomes one big hunk: still true, only not minimal.
	const patience = 2 * time.Second
	edit := Edit{Old: split(before)}
	at, open := 0, false
	for _, chunk := range diff.DoWithTimeout(before, after, patience) {
		chunkLines := split(chunk.Text)
		if len(chunkLines) == 0 {
			continue
		}
		if chunk.Type == diffmatchpatch.DiffEqual {
			at, open = at+len(chunkLines), false
			continue
		}
		if !open {
			edit.Hunks, open = append(edit.Hunks, Hunk{Span: Span{at, at}}), true
		}
		hunk := &edit.Hunks[len(edit.Hunks)-1]
		if chunk.Type == diffmatchpatch.DiffInsert {
			hunk.Added = append(hunk.Added, chunkLines...)
		} else {
			at += len(chunkLines)
			hunk.Span[1] = at
		}
	}
	edit.slide()
	return edit
}

// slide moves each pure insertion or removal as far down as it can go. Where it
// lands otherwise depends on the rest of the file, and so would its hash.
func (e *Edit) slide() {
	limit := len(e.Old)
	for i := len(e.Hunks) - 1; i >= 0; i-- {
		h := &e.Hunks[i]
		for ; h.Span[1] < limit; h.Span = (Span{h.Span[0] + 1, h.Span[1] + 1}) {
			next := e.Old[h.Span[1]]
			if h.Span[0] == h.Span[1] && h.Added[0] == next {
				h.Added = append(h.Added[1:], next)
			} else if len(h.Added) > 0 || e.Old[h.Span[0]] != next {
				break
			}
		}
		limit = h.Span[0]
	}
}

// Hash covers the removed and added lines, in order, and not where they stand.
func (e Edit) Hash() string {
	sum := sha256.New()
	for _, h := range e.Hunks {
		for _, line := range e.Old[h.Span[0]:h.Span[1]] {
			fmt.Fprintf(sum, "-%d %s", len(line), line)
		}
		for _, line := range h.Added {
			fmt.Fprintf(sum, "+%d %s", len(line), line)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// Spans lists the parts of the old text that the edit replaces.
func (e Edit) Spans() []Span {
	spans := make([]Span, len(e.Hunks))
	for i, h := range e.Hunks {
		spans[i] = h.Span
	}
	return spans
}

// Collide reports whether any two spans of two ascending lists touch.
func Collide(a, b []Span) bool {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Touches(b[0]):
			return true
		case a[0][1] < b[0][0]:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return false
}
