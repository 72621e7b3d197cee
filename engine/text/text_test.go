package text

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"git-tenon/engine/testenv"
)

func FuzzEscaping(f *testing.F) {
	for _, seed := range []string{"plain", "\x1b[2J", "a\nb", "\xff", "\u202eevil", "\u009b1m", `"quoted"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if shown := Line(s); !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Errorf("%q is shown as %q", s, shown)
		}
		if strings.HasPrefix(s, "/") {
			return
		}
		stored, err := json.Marshal(RawPath(s))
		var back RawPath
		if err != nil || json.Unmarshal(stored, &back) != nil || back != RawPath(s) {
			t.Errorf("%q came back from %s as %q", s, stored, string(back))
		}
	})
}

func TestShellWordsPasteBack(t *testing.T) {
	bash := testenv.Need(t, "bash")
	for _, word := range []string{"", "plain/文.md", "it's", "$(exit 1) `x` *", "a\\b\n'c\x1b", "~", "\xff"} {
		out, err := exec.Command(bash, "-c", "printf %s "+Shell(word)).Output()
		if err != nil || string(out) != word {
			t.Errorf("%q, quoted as %s, came back as %q (%v)", word, Shell(word), out, err)
		}
	}
}
