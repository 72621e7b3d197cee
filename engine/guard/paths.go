package guard

import (
	"slices"
	"strings"

	"git-tenon/engine/pattern"
	"git-tenon/engine/text"
)

// The types of the guards that limit where a step may write.
const (
	AllowedPaths   = "allowed-paths"
	ProtectedPaths = "protected-paths"
)

func allowedPaths() Type {
	return Type{Name: AllowedPaths, Doc: "this visit touched only these paths", Required: []string{"paths"}, check: checkPaths}
}

func protectedPaths() Type {
	return Type{Name: ProtectedPaths, Doc: "this visit touched none of these paths", Required: []string{"paths"}, check: checkPaths}
}

// Listed matches the guard's paths.
func (s Spec) Listed(change string) pattern.Set { return pattern.Covering(s.Paths, change) }

// Forbidden returns those of paths that the guard does not let a step touch.
func Forbidden(spec Spec, change string, paths []string) []string {
	if spec.Type != AllowedPaths && spec.Type != ProtectedPaths {
		return nil
	}
	listed := spec.Listed(change)
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return listed.Match(name) == (spec.Type == AllowedPaths) })
}

func checkPaths(spec Spec, at Situation) (*Blocker, error) {
	touched, err := at.Touched()
	forbidden := Forbidden(spec, at.Change, touched)
	if len(forbidden) == 0 {
		return nil, err
	}
	var listed []string
	for _, p := range pattern.NewSet(spec.Paths, at.Change) {
		listed = append(listed, p.String())
	}
	rule := "may touch only"
	if spec.Type == ProtectedPaths {
		rule = "must not touch"
	}
	const mostNamed = 20
	var words []string
	for _, name := range forbidden[:min(len(forbidden), mostNamed)] {
		words = append(words, at.Pathspec(name))
	}
	return block("step %s %s %s, and changes %s", at.step(), rule, text.Paths(listed), text.Paths(forbidden)).
		WithHint("leave them out with git restore --staged -- %s; if they are committed, revert that", strings.Join(words, " ")), err
}
