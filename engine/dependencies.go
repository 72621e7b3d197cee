package engine

import (
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// Dependencies lists the Changes that one waits for.
type Dependencies struct {
	Change       string   `json:"change"`
	Dependencies []string `json:"dependencies"`
}

func dependenciesOf(c *store.Change) Dependencies {
	return Dependencies{Change: c.Name, Dependencies: orEmpty(slices.Sorted(maps.Values(c.Dependencies)))}
}

// AddDependency makes a Change wait for another.
func (e *Engine) AddDependency(name, otherName string) (Dependencies, error) {
	c, err := e.findActive(name)
	if err != nil {
		return Dependencies{}, err
	}
	other, err := e.store.Find(otherName)
	if err != nil {
		return Dependencies{}, err
	}
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if _, has := c.Dependencies[other.Key]; has {
			return nil
		}
		cycle, err := e.dependencyPath(other.Key, c.Key, map[string]bool{})
		if err != nil {
			return err
		}
		if cycle != nil {
			return fault.New("dependency-cycle", "that would be a cycle, in which %s waits for itself: %s", c.Name, strings.Join(append([]string{c.Name}, cycle...), " → ")).
				WithHint("depend on another Change, or break the cycle with git tenon task remove-dep")
		}
		return tx.Append(c, &change.AddDependency{Dependency: change.Dependency{Key: other.Key, Name: other.Name}})
	})
	if err != nil {
		return Dependencies{}, err
	}
	return dependenciesOf(c), nil
}

// dependencyPath names the Changes by which from waits for to, or is nil.
func (e *Engine) dependencyPath(from, to string, seen map[string]bool) ([]string, error) {
	if seen[from] {
		return nil, nil
	}
	seen[from] = true
	c, err := e.store.Load(from)
	if c == nil {
		return nil, err
	}
	if from == to {
		return []string{c.Name}, nil
	}
	for _, next := range slices.Sorted(maps.Keys(c.Dependencies)) {
		if rest, err := e.dependencyPath(next, to, seen); rest != nil || err != nil {
			return append([]string{c.Name}, rest...), err
		}
	}
	return nil, nil
}

// RemoveDependency stops a Change waiting for another, which need not be in this clone.
func (e *Engine) RemoveDependency(name, otherName string) (Dependencies, error) {
	c, err := e.findActive(name)
	if err != nil {
		return Dependencies{}, err
	}
	other, findErr := e.store.Find(otherName)
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		for _, key := range slices.Sorted(maps.Keys(c.Dependencies)) {
			if c.Dependencies[key] == otherName || findErr == nil && key == other.Key {
				return tx.Append(c, &change.RemoveDependency{Dependency: change.Dependency{Key: key, Name: c.Dependencies[key]}})
			}
		}
		err := fault.New("unknown-dependency", "%s does not depend on %q", c.Name, otherName)
		if len(c.Dependencies) == 0 {
			return err.WithHint("it has no dependencies")
		}
		return err.WithHint("%s", text.Choices(otherName, dependenciesOf(c).Dependencies))
	})
	if err != nil {
		return Dependencies{}, err
	}
	return dependenciesOf(c), nil
}
