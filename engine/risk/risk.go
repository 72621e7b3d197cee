// Package risk owns the built-in probes, code-size and diff-risk: it turns a list
// of changed files into metrics. It imports nothing of ours.
package risk

// The probes, as a step test's direction names them.
const (
	CodeSize = "code-size"
	DiffRisk = "diff-risk"
)

// Status is what happened to a file. The empty Status means that only the path
// is known; it is judged as a modification.
type Status string

// The statuses. A rename is a deletion and an addition.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
)

// File is one changed file. Its path is relative to the repository root.
type File struct {
	Path                     string
	Status                   Status
	LinesAdded, LinesDeleted int
}

// Metric is one figure of a probe, with the paths that caused it.
type Metric struct {
	Name  string   `json:"name"`
	Value int      `json:"value"`
	Paths []string `json:"paths,omitempty"`
}

// Metrics is everything that a probe measures, in a fixed order.
type Metrics []Metric

// Values gives each metric's figure by its name.
func (ms Metrics) Values() map[string]float64 {
	values := make(map[string]float64, len(ms))
	for _, m := range ms {
		values[m.Name] = float64(m.Value)
	}
	return values
}

// Paths lists the files that caused a metric.
func (ms Metrics) Paths(name string) []string {
	for _, m := range ms {
		if m.Name == name {
			return m.Paths
		}
	}
	return nil
}

// Measure runs the probe that direction names, and reports whether there is one.
func Measure(direction string, files []File) (Metrics, bool) {
	switch direction {
	case CodeSize:
		return codeSize(tidy(files)), true
	case DiffRisk:
		return diffRisk(tidy(files)), true
	}
	return nil, false
}

func codeSize(files []File) Metrics {
	largest := Metric{Name: "largest_added_lines"}
	for _, f := range files {
		if IsCode(f.Path) && f.LinesAdded > largest.Value {
			largest.Value, largest.Paths = f.LinesAdded, []string{f.Path}
		}
	}
	return Metrics{
		count("files_changed", files, inCode(func(File) bool { return true })),
		sum("lines_added", files, func(f File) int { return f.LinesAdded }),
		sum("lines_deleted", files, func(f File) int { return f.LinesDeleted }),
		largest,
	}
}

func diffRisk(files []File) Metrics {
	return Metrics{
		count("files_changed", files, inCode(func(File) bool { return true })),
		count("auth_files", files, inCode(isAuth)),
		count("contract_files", files, inCode(isContract)),
		count("dependency_files", files, inCode(isDependency)),
		count("migration_files", files, inCode(isMigration)),
		count("deleted_tests", files, inCode(isDeletedTest)),
		count("protected_test_files", files, isProtected),
	}
}

func inCode(matches func(File) bool) func(File) bool {
	return func(f File) bool { return IsCode(f.Path) && matches(f) }
}

func count(name string, files []File, matches func(File) bool) Metric {
	m := Metric{Name: name}
	for _, f := range files {
		if matches(f) {
			m.Value, m.Paths = m.Value+1, append(m.Paths, f.Path)
		}
	}
	return m
}

func sum(name string, files []File, lines func(File) int) Metric {
	m := Metric{Name: name}
	for _, f := range files {
		if n := lines(f); n > 0 && IsCode(f.Path) {
			m.Value, m.Paths = m.Value+n, append(m.Paths, f.Path)
		}
	}
	return m
}
