package change

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// MaxName is the longest name in bytes. With an id and ".lock" it still fits in a file name.
const MaxName = 200

// ValidateName refuses a name that cannot be one part of a ref, a folder or a command line.
func ValidateName(name string) error {
	var why string
	switch {
	case name == "":
		why = "it is empty"
	case len(name) > MaxName:
		why = "it is longer than 200 bytes"
	case text.Line(name) != name || strings.ContainsFunc(name, unicode.IsSpace):
		why = "it has a space or a control character"
	case strings.ContainsAny(name, `/\~^:?*[`):
		why = `it has one of / \ ~ ^ : ? * [`
	case strings.Contains(name, ".."), strings.Contains(name, "@{"), name == "@":
		why = `git refuses "..", "@{" and a lone "@" in a ref`
	case name[0] == '-' || name[0] == '.':
		why = "it starts with a dash or a dot"
	case strings.HasSuffix(name, "."), strings.HasSuffix(name, ".lock"):
		why = `it ends in "." or ".lock"`
	default:
		return nil
	}
	return fault.New("invalid-name", "%q is not a valid name for a Change, which is part of a git ref: %s", text.Cut(name, 80), why).
		WithHint("use letters, digits and dashes, such as fix-login-42")
}

// MaxValue is the longest field value or title in bytes.
const MaxValue = 64 << 10

func validateValue(what, value string) error {
	switch {
	case len(value) > MaxValue:
		return fault.New("too-large", "%s is %d bytes long; the limit is 64 KiB", what, len(value)).
			WithHint("put long text in a file, commit it, and store its path")
	case !utf8.ValidString(value):
		return fault.New("invalid-value", "%s is not valid UTF-8", what).WithHint("convert it to UTF-8 first")
	}
	return nil
}
