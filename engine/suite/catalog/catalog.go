// Package catalog owns .tenon/tests/catalog.yaml: its schema, its validation, the
// commands that it names, and drafting one. It may import command, fault, pattern,
// text, yamlfile, and suite's report and coverage.
package catalog

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// Path is where a project keeps its catalog.
const Path = ".tenon/tests/catalog.yaml"

// CodeMissing is the code of the fault for a project with no catalog.
const CodeMissing = "test-catalog-missing"

// Catalog is a project's suites, and what each test level asks of them.
type Catalog struct {
	Schema        string      `yaml:"schema" required:"true" enum:"tenon-test-catalog/v1"`
	Suites        []Suite     `yaml:"suites"`
	Services      []Service   `yaml:"services"`
	Levels        Levels      `yaml:"levels" doc:"Overrides of what each test level requires."`
	Setup         string      `yaml:"setup" doc:"Prepares the checkout, once before the suites of a run."`
	Profile       string      `yaml:"profile" enum:"fine,coarse" doc:"Whether the processor model tells baselines apart (fine)."`
	ProfilesEnv   []string    `yaml:"profiles_env" doc:"Variables whose values tell baselines apart."`
	NotApplicable []Exemption `yaml:"not_applicable" doc:"Kinds of test that this project does not have."`
}

// Suite is one command that tests something. Its paths are relative to Cwd. The
// JSON form is what its digest is taken of, so it leaves out what only describes.
type Suite struct {
	ID        string     `yaml:"id" json:"id" required:"true"`
	Kind      Kind       `yaml:"kind" json:"kind" required:"true"`
	Runner    string     `yaml:"runner" json:"-" doc:"The tool's name, for readers."`
	Command   string     `yaml:"command" json:"command" required:"true"`
	Label     string     `yaml:"label" json:"-"`
	Cwd       string     `yaml:"cwd" json:"cwd,omitempty"`
	TimeoutS  int        `yaml:"timeout_s" json:"timeout_s,omitempty" min:"1" max:"86400"`
	Files     []string   `yaml:"files" json:"files,omitempty" doc:"The suite's test files."`
	Covers    []string   `yaml:"covers" json:"covers,omitempty" doc:"The files that it tests."`
	Select    Select     `yaml:"select" json:"select,omitzero"`
	Report    Output     `yaml:"report" json:"report,omitzero"`
	Coverage  Output     `yaml:"coverage" json:"coverage,omitzero"`
	Artifacts []string   `yaml:"artifacts" json:"-" doc:"What a run leaves for people to look at."`
	Env       Env        `yaml:"env" json:"env,omitzero"`
	Services  []string   `yaml:"services" json:"services,omitempty"`
	Retries   int        `yaml:"retries" json:"retries,omitempty" min:"0" max:"10"`
	Parallel  bool       `yaml:"parallel" json:"-" doc:"May run beside other parallel suites."`
	Tags      []string   `yaml:"tags" json:"-"`
	Browsers  []string   `yaml:"browsers" json:"browsers,omitempty" doc:"Playwright projects that must each run a case."`
	Benchmark *Benchmark `yaml:"benchmark" json:"benchmark,omitempty"`
}

// Select holds the commands that run part of a suite.
type Select struct {
	Files string `yaml:"files" json:"files,omitempty" doc:"A command with {files}."`
	Grep  string `yaml:"grep" json:"grep,omitempty" doc:"A command with {pattern}."`
}

// Output is a file that a suite writes. Without a Path, see [ReportVariable].
type Output struct {
	Format string `yaml:"format" json:"format" required:"true"`
	Path   string `yaml:"path" json:"path,omitempty"`
}

// The variables that name a temporary file for an [Output] with no path.
const (
	ReportVariable   = "TENON_REPORT"
	CoverageVariable = "TENON_COVERAGE"
)

// PrintsReport reports whether the command's output is its report.
func (s *Suite) PrintsReport() bool {
	return s.Report.Path == "" && !strings.Contains(s.Command, ReportVariable) &&
		(s.Report.Format == "tap" || s.Report.Format == "go-json")
}

// Benchmark says how to sample a benchmark suite, and what to ask of the medians.
type Benchmark struct {
	Runs    int      `yaml:"runs" json:"runs,omitempty" min:"1" max:"100"`
	Warmup  int      `yaml:"warmup" json:"warmup,omitempty" min:"0" max:"100"`
	Metrics []Metric `yaml:"metrics" json:"metrics" required:"true"`
}

// Metric is one figure of a benchmark.
type Metric struct {
	Name             string   `yaml:"name" json:"name" required:"true"`
	Unit             string   `yaml:"unit" json:"-"`
	Better           string   `yaml:"better" json:"-" enum:"lower,higher" doc:"The default is lower."`
	Min              *float64 `yaml:"min" json:"-"`
	Max              *float64 `yaml:"max" json:"-"`
	MaxRegressionPct *float64 `yaml:"max_regression_pct" json:"-" min:"0"`
}

// Service is a program that runs while a suite does.
type Service struct {
	ID    string `yaml:"id" json:"id" required:"true"`
	Start string `yaml:"start" json:"start" required:"true"`
	Cwd   string `yaml:"cwd" json:"cwd,omitempty"`
	Env   Env    `yaml:"env" json:"env,omitzero"`
	Stop  string `yaml:"stop" json:"stop,omitempty" doc:"SIGTERM, the default, or a command to run before that signal."`
	Ready Ready  `yaml:"ready" json:"ready" required:"true"`
}

// Ready says how to tell that a service has started.
type Ready struct {
	URL      string `yaml:"url" json:"url,omitempty"`
	Port     int    `yaml:"port" json:"port,omitempty" min:"1" max:"65535"`
	Log      string `yaml:"log" json:"log,omitempty" doc:"Text that the service prints."`
	TimeoutS int    `yaml:"timeout_s" json:"timeout_s,omitempty" min:"1" max:"86400"`
}

// Load reads the catalog of a project's content.
func Load(content fs.FS) (*Catalog, error) {
	name := Find(content)
	if name == "" {
		return nil, fault.New(CodeMissing, "tests need a catalog, and no %s is committed", Path).
			WithHint("git tenon test init").WithExit(fault.Blocked)
	}
	data, err := yamlfile.ReadFS(content, name, name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Find returns the catalog's path, or "" if there is none. One that cannot be
// looked at counts, so that reading it gives the cause.
func Find(content fs.FS) string {
	for _, name := range []string{Path, strings.TrimSuffix(Path, ".yaml") + ".yml"} {
		if _, err := fs.Stat(content, name); !errors.Is(err, fs.ErrNotExist) {
			return name
		}
	}
	return ""
}

// Parse reads a catalog, and reports all that is wrong with it at once.
func Parse(file string, data []byte) (*Catalog, error) {
	c := new(Catalog)
	doc := yamlfile.Decode(file, data, c)
	validator{doc, c}.catalog()
	if err := doc.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// Suite returns the suite with this id, or nil.
func (c *Catalog) Suite(id string) *Suite {
	if i := slices.IndexFunc(c.Suites, func(s Suite) bool { return s.ID == id }); i >= 0 {
		return &c.Suites[i]
	}
	return nil
}

// ServicesOf lists the services that a suite needs, in the order to start them.
func (c *Catalog) ServicesOf(suite *Suite) []Service {
	var services []Service
	for _, id := range suite.Services {
		services = append(services, c.Services[slices.IndexFunc(c.Services, func(s Service) bool { return s.ID == id })])
	}
	return services
}
