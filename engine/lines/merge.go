package lines

import (
	"slices"
	"strings"
)

// Merge applies both sides' edits of base. It reports false when they touch the
// same lines in different ways.
func Merge(base, ours, theirs string) (string, bool) {
	a, b := Compare(base, ours), Compare(base, theirs)
	var merged strings.Builder
	at := 0
	apply := func(h Hunk) {
		merged.WriteString(strings.Join(a.Old[at:h.Span[0]], ""))
		merged.WriteString(strings.Join(h.Added, ""))
		at = h.Span[1]
	}
	for x, y := a.Hunks, b.Hunks; len(x) > 0 || len(y) > 0; {
		switch both := len(x) > 0 && len(y) > 0; {
		case both && x[0].Span == y[0].Span && slices.Equal(x[0].Added, y[0].Added):
			y = y[1:]
		case both && x[0].Touches(y[0].Span):
			return "", false
		case len(y) == 0 || both && x[0].Span[0] < y[0].Span[0]:
			apply(x[0])
			x = x[1:]
		default:
			apply(y[0])
			y = y[1:]
		}
	}
	merged.WriteString(strings.Join(a.Old[at:], ""))
	return merged.String(), true
}
