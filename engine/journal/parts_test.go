package journal

import (
	"strings"
	"testing"
)

func generated(p part) string { return "made for " + p.name + "\n" }

// Whatever somebody leaves of a file, each line of theirs is stored, and storing
// the file that comes back changes nothing.
func FuzzCollapse(f *testing.F) {
	parts := []part{{name: "a", heading: "A"}, {name: "b", heading: "B"}}
	for _, seed := range []string{
		"", "top\n<!-- tenon:a -->\nmade for a\nmine\n<!-- /tenon:a -->\nend", "<!-- tenon:a -->\nunclosed\n", "x\n<!-- /tenon:b -->\ny\n",
		"\ufeff <!-- tenon:b --> \r\nmine\r\n<!-- /tenon:b -->\r\n", "<!-- /tenon:a -->\n<!-- tenon:a -->\n<!-- tenon:a -->\nz\n",
		"<!-- tenon:a -->\n<!-- tenon:b -->\nnested\n<!-- /tenon:a -->\n<!-- /tenon:b -->\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		stored := collapse(file, parts, generated)
		for line := range strings.Lines(normalize(file)) {
			line = strings.Trim(strings.TrimSpace(line), "\ufeff")
			if !strings.Contains(line, "tenon:") && !strings.HasPrefix(line, "made for ") && !strings.Contains(stored, line) {
				t.Fatalf("%q is lost from %q", line, stored)
			}
		}
		again := collapse(expand(stored, parts, generated), parts, generated)
		if bare := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\ufeff", ""); len(strings.Fields(bare.Replace(again))) > len(strings.Fields(bare.Replace(stored))) {
			t.Fatalf("%q grew to %q", stored, again)
		}
	})
}

func FuzzPlain(f *testing.F) {
	f.Add("x\n<!-- /tenon:decisions -->\n\\<script>")
	f.Add(stamp(strings.Repeat("a", 40)))
	f.Fuzz(func(t *testing.T, words string) {
		page := item(words) + "\n"
		if _, _, found := cutLine(page, part{name: "decisions"}.closing()); found {
			t.Fatalf("%q closes its part", page)
		}
		if _, commit := cutStamp(page); commit != "" {
			t.Fatalf("%q names a commit", page)
		}
	})
}

func TestSection(t *testing.T) {
	for markdown, want := range map[string]string{
		"## Root Cause\n\n<!-- a\nhint -->\n\n## Next\ntext\n":  "",
		"# T\n## root cause:\nA pool\n### Why\nLoad\n## Next\n": "A pool\n### Why\nLoad",
		"## Root Cause\n#4711 removed the lock\n":               "#4711 removed the lock",
		"## Root Cause\n```sh\n# a comment\n```\n## Next\n":     "```sh\n# a comment\n```",
	} {
		if got := Section(markdown, "Root Cause"); got != want {
			t.Errorf("Section(%q) = %q", markdown, got)
		}
	}
}
