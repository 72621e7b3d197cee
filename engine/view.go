package engine

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/guard"
	"git-tenon/engine/pattern"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// These methods make a subject the [guard.View] that guards see.

func (s *subject) Command(verb string, args ...string) string {
	words := []string{"git tenon", verb}
	if s.branch != s.e.repo.Branch {
		words = append(words, text.Shell(s.Name))
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = append(words, "--")
	}
	for _, arg := range args {
		words = append(words, text.Shell(arg))
	}
	return strings.Join(words, " ")
}

func (s *subject) Pathspec(name string) string { return s.e.pathspec(name) }

// pathspec knows of a subfolder in a hook too, which git runs at the root.
func (e *Engine) pathspec(name string) string {
	if e.repo.Prefix != "" || os.Getenv("GIT_PREFIX") != "" {
		name = ":/" + name
	}
	return text.Shell(name)
}

func (s *subject) Field(name string) string { return s.Fields[name] }

func (s *subject) Content() fs.FS { return lazyContent{s} }

type lazyContent struct{ s *subject }

func (c lazyContent) Open(name string) (fs.File, error) {
	content, err := c.s.files()
	if err != nil {
		return nil, err
	}
	return content.Open(name)
}

func (s *subject) Touched() ([]string, error) {
	outcome, err := s.outcome()
	return delta.Paths(outcome.Files), err
}

func (s *subject) Wrote(wanted pattern.Pattern) (bool, error) {
	matches := func(file delta.File) bool { return file.Status != delta.Deleted && wanted.Match(string(file.Path)) }
	outcome, err := s.outcome()
	if err != nil || slices.ContainsFunc(outcome.Files, matches) {
		return err == nil, err
	}
	earlier, err := s.earlier()
	if err != nil {
		return false, err
	}
	work, err := s.work()
	if err != nil {
		return false, err
	}
	for _, file := range earlier.Written() {
		if !matches(file) {
			continue
		}
		if stands, err := work.Keeps(file); stands || err != nil {
			return stands, err
		}
	}
	return false, nil
}

func (s *subject) Stray(wanted pattern.Pattern) (guard.Stray, error) {
	repo := s.e.repo
	if repo.WorkTree == "" || s.branch != repo.Branch {
		return guard.Stray{}, nil
	}
	// Usually the file is simply not written yet, which the disk can tell without git.
	root, _ := wanted.Root()
	if _, err := os.Lstat(filepath.Join(repo.WorkTree, root)); err != nil {
		return guard.Stray{}, nil //nolint:nilerr // what cannot be seen needs no explaining
	}
	if head, err := repo.Resolve("HEAD"); err != nil || head != s.source.Tip {
		return guard.Stray{}, err
	}
	if !s.source.Staged {
		staged, err := repo.DiffIndex(s.source.Tip)
		if err != nil {
			return guard.Stray{}, err
		}
		for _, change := range staged {
			if change.New != "" && wanted.Match(change.Path) {
				return guard.Stray{Path: change.Path, Why: guard.Uncommitted}, nil
			}
		}
	}
	found, err := repo.Unstaged(root)
	if wanted.String() == "**" {
		found.Ignored = nil // any file will do, and nobody means one that is ignored
	}
	for why, paths := range [][]string{guard.Untracked: found.Untracked, guard.Ignored: found.Ignored, guard.Unstaged: found.Modified} {
		if i := slices.IndexFunc(paths, wanted.Match); i >= 0 {
			return guard.Stray{Path: paths[i], Why: guard.Why(why)}, err
		}
	}
	return guard.Stray{}, err
}

func (s *subject) Thawed() (paths []string, frozen bool, err error) {
	if s.Frozen.Snapshot == "" {
		return nil, false, nil
	}
	exempt := []string{"openspec/changes/{change}/**"}
	for i := s.Plan.Index(s.FrozenAt) + 1; i <= s.Plan.Index(s.Step); i++ {
		exempt = append(exempt, requiredOutputs(&s.Plan.Steps[i])...)
	}
	files, err := s.differences(s.Frozen)
	return slices.DeleteFunc(delta.Paths(files), pattern.NewSet(exempt, s.Name).Match), true, err
}

// allGuards lists the guards of a step and of its edges.
func allGuards(step *workflow.Step) []guard.Spec {
	specs := slices.Clone(step.Guards)
	for _, edge := range step.Transitions {
		specs = append(specs, edge.Guards...)
	}
	return specs
}

// requiredOutputs lists the patterns that a step and its edges require.
func requiredOutputs(step *workflow.Step) []string {
	var sources []string
	for _, spec := range allGuards(step) {
		if spec.Type == guard.RequiredOutput && !slices.Contains(sources, spec.Path) {
			sources = append(sources, spec.Path)
		}
	}
	return sources
}

func (s *subject) OpenDependencies() ([]string, error) {
	var open []string
	for _, key := range slices.Sorted(maps.Keys(s.Dependencies)) {
		switch other, err := s.e.store.Load(key); {
		case err != nil:
			return nil, err
		case other == nil: // not fetched, so not known to have ended
			open = append(open, s.Dependencies[key])
		case other.IsActive():
			open = append(open, other.Name)
		}
	}
	return open, nil
}
