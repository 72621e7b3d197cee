package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/risk"
	"git-tenon/engine/suite"
	"git-tenon/engine/text"
)

func testCommands() []command {
	return []command{
		{
			name: "test run", args: "[<change>]", summary: "Run the tests that the step needs and that are not yet green",
			about:   "They run on the branch's last commit, and a result counts for that content only.\nIt exits 2 if a test still blocks the step.",
			example: "test run --suite web --grep 'signs in'",
			setup: func(flags *pflag.FlagSet) action {
				var opts engine.TestOptions
				flags.StringVar(&opts.Suite, "suite", "", "run the suite or step test with this `id`, needed or not")
				flags.StringVar(&opts.Grep, "grep", "", "run only that suite's cases that match `pattern`, which satisfies no level")
				return reporting(func(c *call, e *engine.Engine) (*engine.TestsRun, error) {
					opts.Change = c.change
					return e.RunTests(opts)
				}, showTestsRun)
			},
		},
		{
			name: "test status", args: "[<change>]", summary: "Say why each suite is needed, and how it stands", example: "test status --suite web",
			setup: func(flags *pflag.FlagSet) action {
				id := flags.String("suite", "", "show only the suite or step test with this `id`")
				return reporting(func(c *call, e *engine.Engine) (*engine.TestReport, error) { return e.TestStatus(c.change, *id) }, showTests)
			},
		},
		{
			name: "test init", summary: "Draft the test catalog",
			about:   "It reads go.mod, package.json, pyproject.toml and Cargo.toml, and never replaces a\ncatalog that somebody has edited.",
			example: "test init",
			setup: func(flags *pflag.FlagSet) action {
				noTests := flags.Bool("no-tests", false, "say that the project has no tests")
				return reporting(func(_ *call, e *engine.Engine) (*engine.TestFile, error) { return e.DraftCatalog(*noTests) }, showTestFile)
			},
		},
		{
			name: "test baseline", summary: "Run a benchmark in the working tree, and write its baseline", example: "test baseline --suite speed",
			setup: func(flags *pflag.FlagSet) action {
				id := flags.String("suite", "", "the benchmark suite's `id`")
				return reporting(func(_ *call, e *engine.Engine) (*engine.TestFile, error) {
					if *id == "" {
						return nil, fault.New("usage", "git tenon test baseline needs a suite").WithHint("git tenon test baseline --suite <id>")
					}
					return e.RecordBaseline(*id)
				}, showTestFile)
			},
		},
		probeCommand(risk.CodeSize, "Count the code that a Change adds and deletes"),
		probeCommand(risk.DiffRisk, "Count the risky files that a Change touches"),
	}
}

func probeCommand(direction, summary string) command {
	return command{
		name: "test " + direction, args: "[<change>]", summary: summary, example: "test " + direction + " --json",
		setup: noFlags(reporting(func(c *call, e *engine.Engine) (*engine.Probed, error) { return e.Probe(c.change, direction) }, showProbe)),
	}
}

func showProbe(c *call, probed *engine.Probed) {
	var rows [][]string
	for _, metric := range probed.Details {
		rows = append(rows, []string{metric.Name, strconv.Itoa(metric.Value), text.Paths(metric.Paths)})
	}
	c.msg.notices(probed.Notices...)
	c.out.table("", rows)
}

func showTestFile(c *call, file *engine.TestFile) {
	if len(file.Suites) == 0 {
		c.out.line("Wrote %s.", file.Path)
	} else {
		c.out.line("Wrote %s, for %s: %s.", file.Path, text.Count(len(file.Suites), "suite"), strings.Join(file.Suites, ", "))
	}
	c.out.notices(file.Notices...)
	c.out.next(file.Next)
}

func showTestsRun(c *call, run *engine.TestsRun) {
	if len(run.Ran) == 0 && run.OK {
		c.msg.line("Nothing had to run.")
	}
	showTests(c, &run.TestReport)
}

func showTests(c *call, report *engine.TestReport) {
	p := c.out
	c.msg.notices(report.Notices...)
	p.line("%s, step %s, test level %s", p.bold(report.Change), report.Step, report.Level)
	var rows [][]string
	for _, status := range report.Suites {
		rows = append(rows, suiteRow(status))
	}
	for _, test := range report.Tests {
		rows = append(rows, stepTestRow(test))
	}
	p.table("  ", rows)
	if report.OK {
		return
	}
	p.heading("Blocked by")
	p.blockers(report.Blockers)
}

func suiteRow(status suite.Status) []string {
	state, why := strings.ReplaceAll(status.State, "-", " "), status.Reason
	if !status.Needed && status.Result == nil {
		state = "not needed"
	}
	if status.Result != nil && status.Result.Summary() != "" {
		why = status.Result.Summary() + "; " + why
	}
	return []string{status.Suite, string(status.Class), state, why}
}

func stepTestRow(test engine.StepTestStatus) []string {
	kind := "step test"
	if !test.Required {
		kind = "optional"
	}
	var figures []string
	for _, name := range slices.Sorted(maps.Keys(test.Metrics)) {
		if value := test.Metrics[name]; value != 0 || !test.BuiltIn {
			figures = append(figures, fmt.Sprint(name, " ", strconv.FormatFloat(value, 'f', -1, 64)))
		}
	}
	return []string{test.Test, kind, strings.ReplaceAll(test.State, "-", " "), strings.Join(figures, ", ")}
}
