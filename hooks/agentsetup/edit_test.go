package agentsetup

import (
	"encoding/json"
	"strings"
	"testing"
)

// roundTrip checks that adding is idempotent, keeps CRLF, and is undone exactly.
func roundTrip(t *testing.T, add, remove edit, old string) string {
	t.Helper()
	added, err := add(old)
	if err != nil || added == old {
		t.Fatalf("adding to %q gave %q, %v", old, added, err)
	}
	if again, err := add(added); again != added {
		t.Errorf("adding to %q again gave %q, %v", added, again, err)
	}
	if strings.Contains(old, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
		t.Errorf("mixed line endings in %q", added)
	}
	if back, err := remove(added); back != old {
		t.Errorf("removing gave %q, %v; want %q", back, err, old)
	}
	return added
}

func TestSettingsRoundTrip(t *testing.T) {
	for _, old := range []string{
		"", `{"a":1}`, "{\n\t\"a\": 1\n}\n", bom + "{\r\n  \"a\": {}\r\n}\r\n",
		`{"hooks": {"Stop": [], "SessionStart": [ {"hooks": [{"type": "prompt"}]} ]} , "b": null}`,
	} {
		added := roundTrip(t, addHooks, removeHooks, old)
		if !json.Valid([]byte(strings.TrimPrefix(added, bom))) || strings.Count(added, hookCommand) != len(subscriptions()) {
			t.Errorf("adding to %q gave %q", old, added)
		}
	}
}

func TestSettingsOfAnotherShapeAreRefused(t *testing.T) {
	for _, old := range []string{"[]", "{", "{} // note", `{"hooks": []}`, `{"hooks": {"PreToolUse": {}}}`} {
		if added, err := addHooks(old); err == nil {
			t.Errorf("adding to %q gave %q", old, added)
		}
	}
}

func TestBlockRoundTrip(t *testing.T) {
	for _, old := range []string{"", "No line ending", "# Title\n", "# Title\n\n", bom + "# Title\r\n\r\nText\r\n"} {
		roundTrip(t, addBlock, removeBlock, old)
	}
}

func TestUneditedTextOfAnotherVersionIsReplaced(t *testing.T) {
	if got, err := replaceSkill("new\n")(withEndingsOf("\r\n", stamped("old\n"))); got != "new\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := addBlock("a\n" + stamped(blockStart+"\nold\n") + "b\n"); got != "a\n"+stamped(instructions)+"b\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"hooks": {"PreToolUse": [{"hooks": [{"command": "git-tenon hook agent"} , 1]}]}, "a": 1}`)
	f.Fuzz(func(t *testing.T, old string) {
		for _, apply := range []edit{addHooks, removeHooks} {
			if got, err := apply(old); err == nil && strings.TrimSpace(got) != "" && !json.Valid([]byte(strings.TrimPrefix(got, bom))) {
				t.Errorf("%q became %q", old, got)
			}
		}
	})
}
