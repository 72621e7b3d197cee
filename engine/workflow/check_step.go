package workflow

import (
	"path"
	"slices"
	"strings"

	"git-tenon/engine/yamlfile"
)

// worker is a skill, an executor or a reviewer.
type worker struct {
	id        *string
	dependsOn []string
}

func (c checker) workers(step *Step) {
	of := func(skills []Skill) (list []worker) {
		for i := range skills {
			list = append(list, worker{&skills[i].ID, skills[i].DependsOn})
		}
		return list
	}
	var reviewers []worker
	for i := range step.Reviewers {
		reviewers = append(reviewers, worker{&step.Reviewers[i].Agent, step.Reviewers[i].DependsOn})
	}
	c.dependencies(of(step.Skills), "skill")
	c.dependencies(of(step.Executors), "executor")
	c.dependencies(reviewers, "reviewer")
}

func (c checker) dependencies(list []worker, what string) {
	if len(list) > maxWorkers {
		c.Errorf(list[maxWorkers].id, "this is over the limit of %d %ss a step; split the step", maxWorkers, what)
		return
	}
	var ids []string
	byID := map[string]worker{}
	unique := c.unique(what)
	for _, w := range list {
		if plugin, name, ok := strings.Cut(*w.id, ":"); !ok || !isName(plugin) || !isName(name) {
			c.name(w.id, what+" name")
		}
		unique(w.id)
		if _, taken := byID[*w.id]; !taken {
			ids, byID[*w.id] = append(ids, *w.id), w
		}
	}
	done := map[string]bool{}
	var visit func(w worker, trail []string)
	visit = func(w worker, trail []string) {
		trail = append(trail, *w.id)
		for i, id := range w.dependsOn {
			if done[id] || !c.oneOf(&w.dependsOn[i], what+" in depends_on:", ids) {
				continue
			}
			if start := slices.Index(trail, id); start >= 0 {
				c.Errorf(w.id, "depends_on has a cycle: %s -> %s; remove one of these, or write depends_on: [] on a skill that needs no earlier one", strings.Join(trail[start:], " -> "), id)
				continue
			}
			visit(byID[id], trail)
		}
		done[*w.id] = true
	}
	for _, id := range ids {
		if !done[id] {
			visit(byID[id], nil)
		}
	}
}

// IsProbe reports whether the test is built in, and so starts no command.
func (t StepTest) IsProbe() bool { return ProbeMetrics(t.Direction) != nil }

// ProbeMetrics lists the metrics of a built-in probe, and is nil for any other direction.
func ProbeMetrics(direction string) []string {
	switch direction {
	case "code-size":
		return []string{"files_changed", "lines_added", "lines_deleted", "largest_added_lines"}
	case "diff-risk":
		return []string{"files_changed", "auth_files", "contract_files", "dependency_files", "migration_files", "deleted_tests", "protected_test_files"}
	}
	return nil
}

func (c checker) tests(step *Step) {
	var ids []string
	unique := c.unique("test id")
	for i := range step.Tests {
		test := &step.Tests[i]
		if i == maxWorkers {
			c.Errorf(&test.ID, "this is over the limit of %d tests a step; move some to the test catalog", maxWorkers)
			return
		}
		ids = append(ids, test.ID)
		c.name(&test.ID, "test id")
		unique(&test.ID)
		c.test(test)
	}
	for _, reviewer := range step.Reviewers {
		for i := range reviewer.ReadsTests {
			c.oneOf(&reviewer.ReadsTests[i], "test of this step in reads_tests:", ids)
		}
	}
}

func (c checker) test(test *StepTest) {
	switch {
	case !test.IsProbe() && strings.TrimSpace(test.Command) == "":
		c.Errorf(&test.Command, "test %s has no command; add one, or write direction: code-size or diff-risk", yamlfile.Quote(test.ID))
	case test.IsProbe() && test.ExitCode != 0:
		c.Errorf(&test.ExitCode, "%s is built in and has no exit code; bound its metrics instead", test.Direction)
	}
	for _, file := range []*string{&test.Cwd, &test.MetricsPath} {
		if clean := path.Clean(*file); path.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") || strings.ContainsAny(clean, `\:`) {
			c.Errorf(file, "%s is not inside the repository; write a relative path with /", yamlfile.Quote(*file))
		}
	}
	for i := range test.Metrics {
		metric := &test.Metrics[i]
		if test.IsProbe() {
			c.oneOf(&metric.Name, test.Direction+" metric", ProbeMetrics(test.Direction))
		}
		switch {
		case !c.Has(&metric.Min) && !c.Has(&metric.Max):
			c.Errorf(&metric.Max, "metric %s has no bound; add min or max", yamlfile.Quote(metric.Name))
		case metric.Min != nil && metric.Max != nil && *metric.Min > *metric.Max:
			c.Errorf(&metric.Max, "max is below min, so nothing would pass; swap them")
		}
	}
}
