package command

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Word is a shell word with its quoting removed.
type Word struct {
	Text string
	// Dynamic is set when only the running shell knows the word, or how many it makes.
	Dynamic bool
}

// unknown stands in a Word's text for an expansion. It is one itself, so that the
// word stays dynamic when eval or sh -c has it parsed again.
const unknown = "${_}"

func readWord(word *syntax.Word) Word {
	var out, bare strings.Builder
	dynamic := false
	var read func(parts []syntax.WordPart, quoted bool)
	read = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				out.WriteString(unescape(part.Value, quoted))
				if !quoted {
					bare.WriteString(part.Value)
				}
			case *syntax.SglQuoted:
				if part.Dollar {
					out.WriteString(decodeEscapes(part.Value))
					dynamic = dynamic || strings.Contains(part.Value, `\`) // shells differ on the rare escapes
				} else {
					out.WriteString(part.Value)
				}
			case *syntax.DblQuoted:
				read(part.Parts, true)
			default:
				out.WriteString(unknown)
				dynamic = true
			}
		}
	}
	if word != nil {
		read(word.Parts, false)
	}
	return Word{Text: out.String(), Dynamic: dynamic || expands(bare.String())}
}

// expands reports whether unquoted text may hold a glob, braces or a home folder.
func expands(bare string) bool {
	has := func(s string) bool { return strings.Contains(bare, s) }
	return has("*") || has("?") || has("[") && has("]") ||
		has("{") && (has(",") || has("..")) || strings.HasPrefix(bare, "~")
}

func unescape(s string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("$`\"\\", s[i+1]) >= 0) {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// decodeEscapes reads the inside of $'...'.
func decodeEscapes(s string) string {
	var out strings.Builder
	for s != "" {
		r, _, rest, err := strconv.UnquoteChar(s, '\'')
		if err != nil {
			r, rest = rune(s[0]), s[1:]
		}
		out.WriteRune(r)
		s = rest
	}
	return out.String()
}

// programName reduces the ways to spell a program, on any file system, to one.
func programName(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe")
}

func join(words []Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return strings.Join(texts, " ")
}

func isDynamic(word Word) bool { return word.Dynamic }

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// isCluster reports whether word is one or more short options, such as -rf.
func isCluster(word string) bool { return isOption(word) && word[1] != '-' }

// abbreviates reports whether word is the long option, or a beginning of it.
func abbreviates(word, option string) bool { return len(word) > 2 && strings.HasPrefix(option, word) }
