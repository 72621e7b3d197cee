package install

import (
	_ "embed" // for the shim
	"path/filepath"
	"strconv"
	"strings"

	"git-tenon/engine/text"
)

//go:embed shim.sh
var shimTemplate string

const (
	nameMark   = "\n# git-tenon hook: "
	binaryMark = "\n# git-tenon binary: "

	// lefthook overwrites a script that holds its name in capitals, and renames
	// any other to <hook>.old, where the user's own hook may already be.
	lefthookNote = "\n# It stands in for LEFTHOOK's script, and may be overwritten as that would be."
)

// shim returns the script that runs the binary for the named hook.
func shim(name, binary string, overLefthook bool) string {
	note := ""
	if overLefthook {
		note = lefthookNote
	}
	return strings.NewReplacer(
		"@NAME@", name,
		"@RECORD@", strconv.Quote(binary),
		"@BINARY@", quote(filepath.ToSlash(binary)),
		"@SHOWN@", quote(text.Path(binary)),
		"@KEPT@", keptSuffix,
		"@NOTE@", note,
	).Replace(shimTemplate)
}

// quote makes one word for any /bin/sh, which text.Shell's $'…' form is not.
func quote(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// recordedBinary returns the path that a shim tries before PATH.
func recordedBinary(shim string) string {
	_, rest, _ := strings.Cut(shim, binaryMark)
	line, _, _ := strings.Cut(rest, "\n")
	path, err := strconv.Unquote(line)
	if err != nil {
		return ""
	}
	return path
}
