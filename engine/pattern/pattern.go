// Package pattern owns the path patterns of guards and policy: *, **, ? and
// {change}, and nothing else. It imports nothing of ours.
package pattern

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const placeholder = "{change}"

// Validate says why source is not a pattern.
func Validate(source string) error {
	segments := strings.Split(source, "/")
	switch {
	case strings.TrimSpace(source) == "":
		return errors.New("the pattern is empty")
	case strings.Contains(source, `\`):
		return errors.New("the pattern has a backslash; separate folders with /")
	case source[0] == '/' || len(source) > 2 && source[1:3] == ":/":
		return errors.New("the pattern is absolute; start it at the repository root, without the leading /")
	case slices.Contains(segments, ".."):
		return errors.New("the pattern has a .. segment; it must stay inside the repository")
	case strings.ContainsAny(strings.ReplaceAll(source, placeholder, ""), "{}"):
		return errors.New("the pattern has a placeholder other than {change}")
	case strings.HasSuffix(source, "/"):
		return errors.New("the pattern ends in / and so matches no file; end it in /** for a whole folder")
	case slices.Contains(segments, ".") || slices.Contains(segments, ""):
		return errors.New("the pattern has an empty or . segment and so matches no file; remove that segment")
	}
	return nil
}

// Pattern matches paths that are relative to the repository root.
type Pattern struct {
	shown string
	glob  string
	// wild is where shown has its first wildcard, or -1.
	wild int
}

// New binds a valid source to a Change's name, which always stands for itself.
func New(source, change string) Pattern {
	wild := strings.IndexAny(source, "*?")
	if wild >= 0 {
		wild += strings.Count(source[:wild], placeholder) * (len(change) - len(placeholder))
	}
	parts := strings.Split(source, placeholder)
	for i, part := range parts {
		parts[i] = literal(part, `[]{}\`)
	}
	return Pattern{
		shown: strings.ReplaceAll(source, placeholder, change),
		glob:  strings.Join(parts, literal(change, `[]{}\*?`)),
		wild:  wild,
	}
}

// Literal returns the pattern that matches path and nothing else.
func Literal(path string) Pattern { return New(placeholder, path) }

func literal(s, special string) string {
	var out strings.Builder
	for i := range len(s) {
		if strings.IndexByte(special, s[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// Match reports whether the pattern matches the whole of path.
func (p Pattern) Match(path string) bool {
	// doublestar takes any two bytes that are not UTF-8 for the same character.
	root, exact := p.Root()
	if exact {
		return path == root
	}
	return strings.HasPrefix(path, root) && doublestar.MatchUnvalidated(p.glob, path)
}

// Root returns the leading segments that hold no wildcard, and whether they are
// the whole pattern. Every match is that path or lies below it.
func (p Pattern) Root() (root string, exact bool) {
	if p.wild < 0 {
		return p.shown, true
	}
	return p.shown[:max(strings.LastIndexByte(p.shown[:p.wild], '/'), 0)], false
}

// Exists reports whether anything in fsys matches.
func (p Pattern) Exists(fsys fs.FS) (bool, error) {
	if p.wild < 0 {
		file, err := fsys.Open(p.shown)
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		return true, file.Close()
	}
	err := doublestar.GlobWalk(fsys, p.glob, func(string, fs.DirEntry) error { return fs.ErrExist },
		doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	if errors.Is(err, fs.ErrExist) {
		return true, nil
	}
	return false, err
}

func (p Pattern) String() string { return p.shown }

// Set is a list of patterns of which any may match.
type Set []Pattern

// NewSet binds each source as [New] does.
func NewSet(sources []string, change string) Set {
	set := make(Set, len(sources))
	for i, source := range sources {
		set[i] = New(source, change)
	}
	return set
}

// Covering is [NewSet] for a list in which a pattern that ends in a plain name may
// be a folder, and then stands for all in it, as it does for git.
func Covering(sources []string, change string) Set {
	set := NewSet(sources, change)
	for _, source := range sources {
		if !strings.ContainsAny(path.Base(source), "*?") {
			set = append(set, New(source+"/**", change))
		}
	}
	return set
}

// Match reports whether any pattern matches path.
func (s Set) Match(path string) bool {
	return slices.ContainsFunc(s, func(p Pattern) bool { return p.Match(path) })
}
