package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/change"
)

// The state names a Change's branch, but `git branch -m` does not tell us. It does
// carry the branch's config along, so branch.<name>.tenonChange holds the Change's
// key and the branch that the state named when the setting was made. A setting
// made for another branch than the state now names is out of date.
const bindingName = "tenonchange"

func bindingKey(branch string) string { return "branch." + branch + "." + bindingName }

func bindingValue(key, branch string) string { return key + " " + branch }

// Bindings maps the branches that have a setting to the keys of their Changes.
func (s *Store) Bindings() (map[string]string, error) {
	config, err := s.repo.Config()
	bindings := config.Subsections("branch", bindingName)
	for branch, value := range bindings {
		bindings[branch], _, _ = strings.Cut(value, " ")
	}
	return bindings, err
}

// Renames knows the branches that this clone has renamed under their Changes.
type Renames map[string]string

// Renames reads them from the config.
func (s *Store) Renames() (Renames, error) {
	config, err := s.repo.Config()
	renames := Renames{}
	settings := config.Subsections("branch", bindingName)
	// `git branch -c` copies the setting to just below it, and leaves the Change where it was.
	for _, setting := range slices.Backward(config) {
		branch := strings.TrimSuffix(strings.TrimPrefix(setting.Key, "branch."), "."+bindingName)
		if _, named, _ := strings.Cut(setting.Value, " "); setting.Key == bindingKey(branch) && settings[named] != setting.Value {
			renames[setting.Value] = branch
		}
	}
	return renames, err
}

// Local returns the name that the branch which a Change's state names has here.
func (r Renames) Local(key, named string) string { return cmp.Or(r[bindingValue(key, named)], named) }

// Keys lists the Changes whose branches may have been renamed.
func (r Renames) Keys() (keys []string) {
	for value := range r {
		key, _, _ := strings.Cut(value, " ")
		keys = append(keys, key)
	}
	return keys
}

// LocalBranch is [Renames.Local] for one Change.
func (s *Store) LocalBranch(key, named string) (string, error) {
	config, err := s.repo.Config()
	if err != nil || config.Get(bindingKey(named)) == bindingValue(key, named) {
		return named, err
	}
	renames, err := s.Renames()
	return renames.Local(key, named), err
}

// Rebind makes the config agree with the state: one setting while the Change is
// active and its branch is here, and none after.
func (s *Store) Rebind(c *Change) error {
	config, err := s.repo.Config()
	if err != nil {
		return err
	}
	branch, err := s.LocalBranch(c.Key, c.Branch)
	if err != nil {
		return err
	}
	bindings, err := s.Bindings()
	if err != nil {
		return err
	}
	for _, other := range slices.Sorted(maps.Keys(bindings)) {
		if bindings[other] == c.Key && (other != branch || !c.IsActive()) {
			if err := s.repo.UnsetConfig(bindingKey(other)); err != nil {
				return err
			}
		}
	}
	value := bindingValue(c.Key, c.Branch)
	if !c.IsActive() || config.Get(bindingKey(branch)) == value {
		return nil
	}
	if tip, err := s.repo.Resolve("refs/heads/" + branch); err != nil || tip == "" && branch != s.repo.Branch {
		return err
	}
	// A Change from another clone does not push this clone's own off its branch.
	if own, err := s.boundTo(branch); err != nil || own != nil && own.Key != c.Key {
		return err
	}
	return s.repo.SetConfig(bindingKey(branch), value)
}

// ActiveOn returns the active Changes of a branch. There is more than one only
// when several clones started one there.
func (s *Store) ActiveOn(branch string) ([]*Change, error) {
	if c, err := s.boundTo(branch); c != nil || err != nil {
		return []*Change{c}, err
	}
	rows, err := s.rowsOn(branch)
	if err != nil {
		return nil, err
	}
	return s.loadOpen(rows)
}

// Current returns a branch's active Change, or else the last that ended there,
// or else nil.
func (s *Store) Current(branch string) (*Change, error) {
	if c, err := s.boundTo(branch); c != nil || err != nil {
		return c, err
	}
	rows, err := s.rowsOn(branch)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return s.pick(rows, fmt.Sprintf("are on branch %s", branch), "move one away: git tenon task bind <id> <branch>")
}

// boundTo is the quick way, which reads no index.
func (s *Store) boundTo(branch string) (*Change, error) {
	config, err := s.repo.Config()
	key, _, bound := strings.Cut(config.Get(bindingKey(branch)), " ")
	if err != nil || !bound {
		return nil, err
	}
	c, err := s.Load(key)
	if err != nil || c == nil || !c.IsActive() {
		return nil, err
	}
	if local, err := s.LocalBranch(key, c.Branch); err != nil || local != branch {
		return nil, err
	}
	return c, nil
}

func (s *Store) rowsOn(branch string) ([]Row, error) {
	x, err := s.index()
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, row := range x.having(branch) {
		if row.Branch != branch {
			continue
		}
		if local, err := s.LocalBranch(row.Key, row.Branch); err != nil {
			return nil, err
		} else if local == branch {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// ActiveAmong returns the active Changes that are on one of the branches or have
// one of the ids.
func (s *Store) ActiveAmong(branches, ids []string) ([]*Change, error) {
	x, err := s.index()
	if err != nil {
		return nil, err
	}
	bindings, err := s.Bindings()
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, word := range slices.Concat(branches, ids) {
		wanted[word] = true
		if key, bound := bindings[word]; bound {
			wanted[key] = true
		}
	}
	// A search costs a pass over the index, and parsing it some tens of passes.
	var rows []Row
	if len(wanted) > 30 {
		rows = x.rows()
	} else {
		for word := range wanted {
			rows = append(rows, x.having(word)...)
		}
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !wanted[row.Branch] && !wanted[row.ID] && !wanted[row.Key] })
	return s.loadOpen(slices.Compact(byName(rows)))
}

// FewOpenBranches lists every branch by which [Store.ActiveAmong] could find a Change,
// or returns nil if they may be too many for a command line.
func (s *Store) FewOpenBranches() ([]string, error) {
	const few = 50
	x, err := s.index()
	if err != nil || strings.Count(string(x), "\t"+string(change.Active)+"\t") > few {
		return nil, err
	}
	bindings, err := s.Bindings()
	branches := slices.Collect(maps.Keys(bindings))
	for _, row := range x.open() {
		branches = append(branches, row.Branch)
	}
	if branches = slices.Compact(slices.Sorted(slices.Values(branches))); len(branches) > few {
		return nil, err
	}
	return branches, err
}

func (s *Store) loadOpen(rows []Row) ([]*Change, error) {
	var changes []*Change
	for _, row := range rows {
		if !row.IsOpen() {
			continue
		}
		c, err := s.mustLoad(row.Key)
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}
