package text

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file that an editor saved into text, going by its byte-order mark.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot read
	return string(decoded)
}

// BOM is the byte-order mark with which some editors start a UTF-8 file.
const BOM = "\ufeff"

// Plain takes off what an editor on Windows adds to UTF-8 text: the [BOM], and the
// carriage return before each line feed.
func Plain(s string) string { return strings.ReplaceAll(strings.TrimPrefix(s, BOM), "\r\n", "\n") }

// PlainMarkdown is [Plain] for Markdown, where a lone carriage return ends a line too.
func PlainMarkdown(s string) string { return strings.ReplaceAll(Plain(s), "\r", "\n") }
