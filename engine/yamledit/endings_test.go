package yamledit

import "testing"

func TestKeepEndings(t *testing.T) {
	const mixed = "a\r\nb\nc\r\nd\n"
	for name, c := range map[string]struct{ original, edited, want string }{
		"unchanged":          {mixed, "a\nb\nc\nd\n", mixed},
		"replaced":           {mixed, "a\nB\nC\nd\n", "a\r\nB\nC\r\nd\n"},
		"added":              {mixed, "0\na\nb\n1\nc\n2\nd\n", "0\r\na\r\nb\n1\nc\r\n2\r\nd\n"},
		"removed":            {mixed, "b\nc\n", "b\nc\r\n"},
		"moved":              {mixed, "b\nc\nd\na\n", "b\nc\r\nd\na\r\n"},
		"emptied":            {mixed, "", ""},
		"an open last line":  {"a\r\nb", "A\nb", "A\r\nb"},
		"after an open line": {"a\r\nb", "a\nb\nc\n", "a\r\nb\r\nc\r\n"},
	} {
		if got := KeepEndings(c.original, c.edited); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
