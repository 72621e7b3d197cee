package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// IsOpen reports whether the Change is active, or might be.
func (r Row) IsOpen() bool { return r.Status == change.Active || r.Status == Unreadable }

// Rows lists all Changes by name.
func (s *Store) Rows() ([]Row, error) {
	x, err := s.index()
	return byName(x.rows()), err
}

// ActiveRows lists the Changes that have not ended, by name.
func (s *Store) ActiveRows() ([]Row, error) {
	x, err := s.index()
	return x.open(), err
}

// ActiveNamed lists those of them that have this name, in whatever case.
func (s *Store) ActiveNamed(name string) ([]Row, error) {
	x, err := s.index()
	var rows []Row
	for line := range strings.Lines(string(x)) {
		if row, ok := parseRow(line); ok && row.IsOpen() && strings.EqualFold(row.Name, name) {
			rows = append(rows, row)
		}
	}
	return byName(rows), err
}

func (x index) open() []Row {
	rows := append(x.having(string(change.Active)), x.having(string(Unreadable))...)
	rows = slices.DeleteFunc(byName(rows), func(row Row) bool { return !row.IsOpen() })
	return slices.Compact(rows)
}

func byName(rows []Row) []Row {
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Started, b.Started), cmp.Compare(a.Key, b.Key))
	})
	return rows
}

// Find loads the Change with this name, id or key. An active Change hides ended
// ones of its name, and among ended ones the latest is meant.
func (s *Store) Find(name string) (*Change, error) {
	x, err := s.index()
	if err != nil {
		return nil, err
	}
	named := func(x index) []Row {
		return slices.DeleteFunc(x.having(name), func(r Row) bool { return r.Name != name && r.ID != name && r.Key != name })
	}
	rows := named(x)
	if len(rows) == 0 {
		// Before saying no, trust the refs alone.
		anew, err := s.refresh(x)
		if err != nil {
			return nil, err
		}
		if rows = named(anew); len(rows) == 0 {
			return nil, unknownChange(name, x.rows())
		}
	}
	return s.pick(rows, fmt.Sprintf("are named %q", name), "give one another name: git tenon task rename <id> <name>")
}

func unknownChange(name string, rows []Row) error {
	err := fault.New("unknown-change", "there is no Change named %q", name)
	var names []string
	for _, row := range byName(rows) {
		names = append(names, row.Name)
	}
	if len(names) == 0 {
		return err.WithHint("there are none yet; start one with git tenon init <change>, or fetch your team's with git tenon sync")
	}
	return err.WithHint("%s", text.Choices(name, slices.Compact(names)))
}

// pick loads the one open Change among rows, or else the latest.
func (s *Store) pick(rows []Row, share, remedy string) (*Change, error) {
	open := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !row.IsOpen() })
	if len(open) > 1 {
		var ids []string
		for _, row := range byName(open) {
			ids = append(ids, fmt.Sprintf("%s (%s, on branch %s)", cmp.Or(row.ID, row.Key), row.Name, row.Branch))
		}
		return nil, fault.New("ambiguous-change", "%d active Changes %s: %s", len(open), share, strings.Join(ids, ", ")).
			WithHint("name one by its id, or %s", remedy)
	}
	if len(open) == 1 {
		return s.mustLoad(open[0].Key)
	}
	// The index has the start only to the second, so of the last few the end decides.
	last := slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(a.Started, b.Started) })
	var latest *Change
	for _, row := range rows {
		if row.Started != last.Started {
			continue
		}
		c, err := s.mustLoad(row.Key)
		if err != nil {
			return nil, err
		}
		if latest == nil || !c.Ended.Time.Before(latest.Ended.Time) {
			latest = c
		}
	}
	return latest, nil
}

func (s *Store) mustLoad(key string) (*Change, error) {
	c, err := s.Load(key)
	if c == nil && err == nil {
		return nil, damaged(key, "its ref is gone")
	}
	return c, err
}

// Reload reads c again, as it is now.
func (s *Store) Reload(c *Change) (*Change, error) { return s.mustLoad(c.Key) }
