package catalog

import (
	"io/fs"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"git-tenon/engine/pattern"
	"git-tenon/engine/suite/coverage"
	"git-tenon/engine/suite/report"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// validator adds what the struct tags cannot say.
type validator struct {
	*yamlfile.Doc
	c *Catalog
}

func (v validator) catalog() {
	services, suites := map[string]bool{}, map[string]bool{}
	for i := range v.c.Services {
		v.id(&v.c.Services[i].ID, services)
		v.service(&v.c.Services[i])
	}
	for i := range v.c.Suites {
		s := &v.c.Suites[i]
		v.id(&s.ID, suites)
		v.suite(s)
		v.outputs(s)
		v.benchmark(s)
		for j, id := range s.Services {
			if !services[id] || slices.Index(s.Services, id) < j {
				v.Errorf(&s.Services[j], "the service %s is unknown or listed twice; name each once, by its id under services", yamlfile.Quote(id))
			}
		}
	}
	v.level(Changed, &v.c.Levels.Changed)
	v.level(Full, &v.c.Levels.Full)
	plan := &v.c.Levels.Plan
	v.classes(plan.Required)
	for _, key := range []struct {
		at  any
		set bool
	}{
		{&plan.Touched, len(plan.Touched) > 0},
		{&plan.Scenarios, plan.Scenarios == "passing"},
		{&plan.Coverage, plan.Coverage != Floors{}},
		{&plan.Flaky, plan.Flaky != Flaky{}},
		{&plan.RequireBaseline, plan.RequireBaseline},
	} {
		if key.set {
			v.Errorf(key.at, "nothing runs at the level plan, so this could not be checked; move it to changed or full")
		}
	}
}

func (v validator) id(id *string, seen map[string]bool) {
	if !isName(*id, "-_.") || strings.ContainsAny((*id)[:1], "-.") || len(*id) > 64 {
		v.Errorf(id, "the id %s is not usable; start with a letter or digit, and use up to 64 of those and - _ .", yamlfile.Quote(*id))
	} else if seen[*id] {
		v.Errorf(id, "the id %q is used twice; rename one", *id)
	}
	seen[*id] = true
}

func isName(s, punctuation string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(punctuation, r)
	})
}

func (v validator) inside(cwd string, name *string) {
	if !fs.ValidPath(path.Join(".", cwd, *name)) || path.IsAbs(*name) || strings.ContainsAny(*name, `\:`) {
		v.Errorf(name, "the path %s must be relative, use /, and stay inside the repository", yamlfile.Quote(*name))
	}
}

func (v validator) suite(s *Suite) {
	v.inside("", &s.Cwd)
	for i := range s.Artifacts {
		v.inside(s.Cwd, &s.Artifacts[i])
	}
	for _, patterns := range [][]string{s.Files, s.Covers} {
		for i, source := range patterns {
			if err := pattern.Validate(source); err != nil {
				v.Errorf(&patterns[i], "%v", err)
			} else if source[0] == '!' {
				v.Errorf(&patterns[i], "a pattern cannot exclude; list what it should match")
			}
		}
	}
	v.template(&s.Select.Files, "{files}")
	v.template(&s.Select.Grep, "{pattern}")
	if len(s.Browsers) > 0 && s.Report.Format != report.Playwright {
		v.Errorf(&s.Browsers, "only a %s report says which browsers ran; use that format, or remove browsers", report.Playwright)
	}
}

func (v validator) template(template *string, placeholder string) {
	if *template != "" && !strings.Contains(*template, placeholder) {
		v.Errorf(template, "the command has no %s; add it where the selection goes", placeholder)
	} else if inQuotes(*template, placeholder) {
		v.Errorf(template, "%s is inside quotes; move it out, since it is passed as arguments and needs none", placeholder)
	}
}

func (v validator) outputs(s *Suite) {
	if !v.Has(&s.Report) {
		s.Report.Format = report.ExitCode
	}
	switch {
	case s.Report.Format == report.ExitCode && s.Report.Path != "":
		v.Errorf(&s.Report.Path, "the format exit-code reads no file; remove path, or name the file's format")
	case s.Report.Format != report.ExitCode && !s.PrintsReport():
		v.output(s, &s.Report, report.Formats(), ReportVariable)
	}
	if v.Has(&s.Coverage) {
		v.output(s, &s.Coverage, coverage.Formats(), CoverageVariable)
	}
}

func (v validator) output(s *Suite, o *Output, formats []string, variable string) {
	v.inside(s.Cwd, &o.Path)
	if !slices.Contains(formats, o.Format) {
		v.Errorf(&o.Format, "format cannot be %s; %s", yamlfile.Quote(o.Format), text.Choices(o.Format, formats))
	} else if o.Path == "" && !strings.Contains(s.Command, variable) {
		v.Errorf(&o.Path, `the key "path" is missing; add it, or have the command write to "$%s"`, variable)
	}
}

func (v validator) benchmark(s *Suite) {
	sampled := s.Report.Format == report.BenchmarkJSON
	switch {
	case s.Benchmark == nil && sampled:
		v.Errorf(&s.Report.Format, "a benchmark-json report needs the key benchmark, with its metrics")
	case s.Benchmark == nil:
	case !sampled:
		v.Errorf(s.Benchmark, "benchmark needs a report with the format benchmark-json")
	case len(s.Benchmark.Metrics) == 0:
		v.Errorf(&s.Benchmark.Metrics, "there is no metric; add one")
	default:
		for i := range s.Benchmark.Metrics {
			if m := &s.Benchmark.Metrics[i]; m.Min != nil && m.Max != nil && *m.Min > *m.Max {
				v.Errorf(m.Min, "min is above max, so nothing could pass; lower it")
			}
		}
	}
}

func (v validator) service(s *Service) {
	v.inside("", &s.Cwd)
	if strings.HasPrefix(s.Stop, "SIG") && isName(s.Stop, "") && s.Stop != "SIGTERM" {
		v.Errorf(&s.Stop, "a service is stopped with SIGTERM, then SIGKILL; write SIGTERM, or a command that stops it")
	}
	given := slices.DeleteFunc([]bool{s.Ready.URL != "", v.Has(&s.Ready.Port), s.Ready.Log != ""}, func(b bool) bool { return !b })
	if len(given) != 1 {
		v.Errorf(&s.Ready, "ready takes exactly one of url, port and log")
	}
	// The address is fetched without passing the command gate, so it stays on this machine.
	if s.Ready.URL != "" && !isLoopback(s.Ready.URL) {
		v.Errorf(&s.Ready.URL, "url must be an http or https address on localhost, 127.0.0.1 or [::1]")
	}
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || ip.IsLoopback()
}

func (v validator) level(name string, l *Level) {
	v.classes(l.Required)
	v.classes(l.Touched)
	filled := v.c.Level(name)
	measures := func(s Suite) bool {
		runs := s.Kind.In(filled.Required) || s.Kind.In(filled.Touched) || name == Full && s.Kind.Class() == Unit
		return runs && !v.c.Exempts(s.Kind) && s.Coverage.Format != ""
	}
	if l.Coverage != (Floors{}) && !slices.ContainsFunc(v.c.Suites, measures) {
		v.Errorf(&l.Coverage, "no suite that the level %s runs measures coverage; give one the key coverage, or remove these floors", name)
	}
}

func (v validator) classes(list []Kind) {
	if i := slices.Index(list, Custom); i >= 0 {
		v.Errorf(&list[i], "a custom suite runs only by name; give it another kind to have a level run it")
	}
}
