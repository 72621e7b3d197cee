package agentsetup

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Our Markdown ends in a stamp with the hash of the text before it. That tells
// text which nobody has edited, whichever version wrote it, from the user's.
const (
	blockStart = "<!-- git tenon: begin -->"
	stampStart = "<!-- git tenon: end "
)

const instructions = blockStart + `
## git tenon

Work in this repository follows a process that ` + "`git tenon`" + ` enforces.

- Begin with ` + "`git tenon status`" + `. It names the step, what blocks it and the commands to run next.
- Use the step's skills in order, each between ` + "`git tenon skill start <id>` and `git tenon skill done <id>`" + `.
- Only committed work counts. When a commit or a push is blocked, mend the cause; never skip the hooks.
- Leave ` + "`review acknowledge`, `trust` and `set max_rounds`" + ` to a person.
`

func stamped(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s\n%s%x -->\n", text, stampStart, sum[:6])
}

func isUnedited(text string) bool {
	text = strings.ReplaceAll(strings.TrimPrefix(text, bom), "\r\n", "\n")
	body, _, _ := strings.Cut(text, "\n"+stampStart)
	return strings.TrimSpace(stamped(body)) == strings.TrimSpace(text)
}

func replaceSkill(with string) edit {
	return func(old string) (string, error) {
		if old != "" && !isUnedited(old) {
			return "", errEdited
		}
		return withEndingsOf(old, with), nil
	}
}

// cutBlock returns what surrounds our block, which takes its last line ending with it.
func cutBlock(text string) (before, after string, found bool, err error) {
	before, rest, found := strings.Cut(text, blockStart)
	if !found {
		return text, "", false, nil
	}
	_, stamp, _ := strings.Cut(rest, stampStart)
	_, after, _ = strings.Cut(stamp, "\n")
	if !isUnedited(text[len(before) : len(text)-len(after)]) {
		return "", "", true, errEdited
	}
	return before, after, true, nil
}

func addBlock(old string) (string, error) {
	before, after, found, err := cutBlock(old)
	if !found && old != "" {
		before += withEndingsOf(old, "\n")
	}
	return before + withEndingsOf(old, stamped(instructions)) + after, err
}

func removeBlock(old string) (string, error) {
	before, after, found, err := cutBlock(old)
	// The line ending that addBlock put first goes too, unless it now parts two lines.
	if shorter := strings.TrimSuffix(before, withEndingsOf(old, "\n")); found && (after == "" || strings.HasSuffix(shorter, "\n")) {
		before = shorter
	}
	return before + after, err
}
