package suite

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/suite/coverage"
	"git-tenon/engine/suite/report"
	"git-tenon/engine/suite/scenario"
)

// conclude boils the last attempt down to what is stored.
func (j *run) conclude(result *Result, a attempt, failedBefore map[report.Case]bool) error {
	result.Failure, result.Mapped = a.failure, j.mapped(a.cases)
	flaky := map[string]report.Case{}
	for _, c := range a.cases {
		switch c.Status {
		case report.Failed:
			result.Failed.add(c.ID())
		case report.Skipped:
			result.Skipped++
		case report.Flaky:
			flaky[c.ID()] = c
			fallthrough
		case report.Passed:
			result.Passed++
		}
	}
	if a.failure != nil {
		return nil
	}
	for c := range failedBefore {
		flaky[c.ID()] = c
	}
	isNew := j.newness()
	for _, id := range slices.Sorted(maps.Keys(flaky)) {
		if result.Flaky.add(id); isNew(flaky[id]) {
			result.NewFlaky.add(id)
		}
	}
	if len(a.samples) > 0 {
		result.Profile, result.Medians = profile(j.plan.Catalog), map[string]float64{}
		for name, samples := range a.samples {
			result.Medians[name] = median(samples)
		}
	}
	if a.coverage == nil {
		return nil
	}
	result.Coverage = a.coverage.Totals
	if len(a.coverage.Files) == 0 || j.plan.work.ChangedLines == nil {
		return nil
	}
	changed, err := j.plan.work.ChangedLines()
	result.Coverage[coverage.ChangedLines] = j.changedCoverage(a.coverage, changed)
	return err
}

// newness tells whether a case is in a file of the Change. One whose report names no
// file is taken to be, unless the Change leaves all the suite's test files alone.
func (j *run) newness() func(report.Case) bool {
	s, work := j.need.Suite, j.plan.work
	unsure := len(s.Files) == 0 || slices.ContainsFunc(work.Changed, s.Patterns(s.Files, work.Change).Match)
	return func(c report.Case) bool {
		if file := j.locate(c.File); file != "" {
			return slices.Contains(work.Changed, file)
		}
		return unsure
	}
}

// mapped finds how each test of the test plan ended.
func (j *run) mapped(cases []report.Case) map[string]report.Status {
	// Runners join groups with a mark or a space, and go test writes spaces as _.
	plain := strings.NewReplacer(report.Separator, " ", "_", " ").Replace
	wanted := map[string][]scenario.Test{}
	for _, test := range j.plan.mapping.Tests {
		wanted[plain(test.Name)] = append(wanted[plain(test.Name)], test)
	}
	if len(wanted) == 0 {
		return nil
	}
	outcomes := map[string]report.Status{}
	for _, c := range cases {
		for name := c.Name; name != ""; _, name, _ = strings.Cut(name, report.Separator) {
			for _, test := range wanted[plain(name)] {
				if j.isIn(c, test.File) {
					outcomes[test.String()] = worse(outcomes[test.String()], c.Status)
				}
			}
		}
	}
	return outcomes
}

// isIn reports whether a case can be in the file that the test plan gives.
func (j *run) isIn(c report.Case, file string) bool {
	s := j.need.Suite
	if located := j.locate(c.File); located != "" || c.File == file {
		return c.File == file || endsIn(located, file)
	}
	// The report names a package, a class or nothing, so the file has to exist at least.
	name := j.locate(file)
	dir := path.Dir(strings.TrimPrefix(name, path.Clean(s.Cwd)+"/"))
	return name != "" && (len(s.Files) == 0 || s.Patterns(s.Files, j.plan.work.Change).Match(name)) &&
		(s.Report.Format != report.GoJSON || dir == "." || endsIn(c.File, dir))
}

func endsIn(name, tail string) bool { return name == tail || strings.HasSuffix(name, "/"+tail) }

// changedCoverage counts the changed lines that can run.
func (j *run) changedCoverage(p *coverage.Profile, changed map[string][]int) (count coverage.Count) {
	s, change := j.need.Suite, j.plan.work.Change
	measured, extensions, folders := map[string]map[int]bool{}, map[string]bool{}, map[string]bool{}
	for name, lines := range p.Files {
		file := j.locate(name)
		for i := 0; file == "" && i < len(p.Sources); i++ {
			file = j.locate(path.Join(filepath.ToSlash(p.Sources[i]), name))
		}
		measured[file], extensions[path.Ext(name)], folders[path.Dir(file)] = lines, true, true
	}
	files, covers := s.Patterns(s.Files, change), s.Patterns(s.Covers, change)
	for name, numbers := range changed {
		lines, listed := measured[name]
		// Most tools leave out a source file that no test loads; Go leaves out only
		// those with nothing to run.
		unloaded := !listed && s.Coverage.Format != "go-cover" && extensions[path.Ext(name)] && !files.Match(name) && !isSupport(name) &&
			(covers.Match(name) || len(covers) == 0 && folders[path.Dir(name)])
		for _, number := range numbers {
			if ran, executable := lines[number]; executable || unloaded {
				count.Add(ran)
			}
		}
	}
	return count
}

// isSupport knows the tests, settings and type declarations that lie among sources.
func isSupport(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return strings.HasSuffix(name, ".d.ts") || slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec", "conftest"}, word)
	}) || strings.Contains(path.Base(name), ".config.")
}

// shorten keeps this machine's folders out of a name that will be published.
func (j *run) shorten(name string) string {
	if !filepath.IsAbs(name) {
		return name
	}
	if file := j.locate(name); file != "" {
		return file
	}
	return filepath.Base(name)
}

// locate finds the file of the checkout that a tool means by name, or "". Tools put an
// absolute folder or a module's path in front, so the longest ending that exists wins.
func (j *run) locate(name string) string {
	if j.located == nil {
		j.located = map[string]string{}
	}
	file, known := j.located[name]
	if known {
		return file
	}
	for rest := filepath.ToSlash(name); rest != "" && file == ""; _, rest, _ = strings.Cut(rest, "/") {
		for _, candidate := range []string{path.Clean(rest), path.Join(j.need.Suite.Cwd, rest)} {
			if info, err := os.Stat(filepath.Join(j.runner.Root, candidate)); err == nil && !info.IsDir() && filepath.IsLocal(candidate) {
				file = candidate
			}
		}
	}
	j.located[name] = file
	return file
}
