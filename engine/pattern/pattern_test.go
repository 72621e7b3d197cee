package pattern

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		source, path string
		want         bool
	}{
		{"docs/{change}.md", "docs/a*.md", true},
		{"docs/{change}.md", "docs/ab.md", false},
		{"docs/*.md", "docs/.hidden.md", true},
		{"docs/*.md", "docs/deep/a.md", false},
		{"docs/**/*.md", "docs/a.md", true},
		{"docs/**", "docs/deep/a", true},
		{"docs/**", "docs-old/a", false},
		{"?.md", "文.md", true},
		{"[id]/*", "[id]/page", true},
		{"[id]/*", "i/page", false},
		{"README", "readme", false},
	} {
		if got := New(c.source, "a*").Match(c.path); got != c.want {
			t.Errorf("%s on %s: %t", c.source, c.path, got)
		}
	}
}

func TestValidate(t *testing.T) {
	for _, source := range []string{"", " ", "/etc", "C:/x", "a/../b", `a\b`, "{name}", "{a,b}", "docs/", "./a", "a//b"} {
		if Validate(source) == nil {
			t.Errorf("%q was accepted", source)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("docs/{change}/**/*.md", "a[b", "docs/a[b/x.md")
	f.Add("{change}{change}?", "{x,y}", "{x,y}{x,y}z")
	f.Fuzz(func(t *testing.T, source, change, path string) {
		if !Literal(path).Match(path) {
			t.Errorf("%q does not match itself", path)
		}
		if Validate(source) != nil {
			return
		}
		p := New(source, change)
		if root, exact := p.Root(); p.Match(path) && (!strings.HasPrefix(path, root) || exact && path != root) {
			t.Errorf("%q matches %q outside its root %q", source, path, root)
		}
	})
}
