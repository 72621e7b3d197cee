package text

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// RawPath is a repository path that survives JSON. git allows any bytes in a
// name and JSON only Unicode, so other names are written quoted, behind a slash
// with which no real path starts.
type RawPath string

// MarshalText implements [encoding.TextMarshaler].
func (p RawPath) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(p)) {
		return []byte(p), nil
	}
	return strconv.AppendQuote([]byte("/"), string(p)), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *RawPath) UnmarshalText(stored []byte) (err error) {
	path, quoted := strings.CutPrefix(string(stored), "/")
	if quoted {
		path, err = strconv.Unquote(path)
	}
	*p = RawPath(path)
	return err
}

// String shows the path as [Path] does.
func (p RawPath) String() string { return Path(string(p)) }
