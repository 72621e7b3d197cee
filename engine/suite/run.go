package suite

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"git-tenon/engine/command"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/suite/coverage"
	"git-tenon/engine/suite/report"
)

// run is one suite being run.
type run struct {
	runner  *Runner
	plan    *Plan
	need    Need
	permits permits
	output  io.Writer
	// scratch is a folder of its own, outside the checkout.
	scratch string
	located map[string]string
}

// attempt is what one start of the suite's command showed.
type attempt struct {
	failure  *Problem
	cases    []report.Case
	samples  map[string][]float64
	coverage *coverage.Profile
}

func (j *run) suite(ctx context.Context) (result Result, err error) {
	s, begun := j.need.Suite, time.Now()
	result = Result{Suite: s.ID, Digest: j.plan.digestOf(s), Files: j.need.Files, Filtered: j.need.Pattern != ""}
	defer func() { result.DurationMS = time.Since(begun).Milliseconds() }()
	if result.Failure = unset(s.Env); result.Failure != nil {
		return result, nil
	}
	for _, service := range j.plan.Catalog.ServicesOf(s) {
		stop, failure, err := j.serve(ctx, service)
		defer stop()
		if result.Failure = failure; failure != nil || err != nil {
			return result, err
		}
	}
	// The cases that failed in an earlier attempt; a failure with no case is the suite's.
	failedBefore := map[report.Case]bool{}
	for {
		result.Attempts++
		a, err := j.measure(ctx)
		if err != nil {
			return result, err
		}
		if a.failure == nil || result.Attempts > s.Retries {
			return result, j.conclude(&result, a, failedBefore)
		}
		failed := slices.DeleteFunc(a.cases, func(c report.Case) bool { return c.Status != report.Failed })
		if len(failed) == 0 {
			failed = []report.Case{{Name: s.ID, Status: report.Failed}}
		}
		for _, c := range failed {
			failedBefore[c] = true
		}
	}
}

func unset(env catalog.Env) *Problem {
	for _, name := range env.Needed {
		if _, set := os.LookupEnv(name); !set {
			return problem(CodeEnv, "needs the variable %s, which is not set", name).hint("%s=<value> %s", name, RunCommand)
		}
	}
	return nil
}

// measure starts the command once, or for a benchmark as often as it asks.
func (j *run) measure(ctx context.Context) (a attempt, err error) {
	b := j.need.Suite.Benchmark
	if b == nil {
		return j.start(ctx)
	}
	samples := map[string][]float64{}
	for i := range b.Warmup + max(b.Runs, 1) {
		if a, err = j.start(ctx); err != nil || a.failure != nil {
			return a, err
		}
		for _, m := range b.Metrics {
			if len(a.samples[m.Name]) == 0 {
				return attempt{failure: problem(CodeMetric, "wrote a report in which the metric %s is missing", m.Name)}, nil
			} else if i >= b.Warmup {
				samples[m.Name] = append(samples[m.Name], a.samples[m.Name]...)
			}
		}
	}
	a.samples = samples
	return a, nil
}

func (j *run) start(ctx context.Context) (a attempt, err error) {
	s := j.need.Suite
	c, args := j.need.command()
	opts := j.runner.options(j.output, time.Duration(s.TimeoutS)*time.Second)
	opts.Args = args
	var reportFile, coverageFile *outputFile
	defer func() { err = errors.Join(err, reportFile.close(), coverageFile.close()) }()
	if reportFile, err = j.expect(s.Report, catalog.ReportVariable, &opts); err != nil {
		return a, err
	}
	if coverageFile, err = j.expect(s.Coverage, catalog.CoverageVariable, &opts); err != nil {
		return a, err
	}
	if s.PrintsReport() {
		printed, err := reportFile.root.Create(reportFile.name)
		if err != nil {
			return a, err
		}
		defer printed.Close()
		if opts.Output = printed; s.Report.Format != report.GoJSON {
			opts.Output = io.MultiWriter(printed, j.output)
		}
	}
	ended, err := j.permits[c.ID()].Run(ctx, opts)
	if err != nil {
		return a, err
	}
	a.failure = j.readReport(&a, reportFile, ended)
	// A selection's coverage says nothing about the project's.
	if a.failure == nil && coverageFile != nil && len(args) == 0 {
		a.failure = coverageFile.read("coverage file", func(r io.Reader) (err error) {
			a.coverage, err = coverage.Read(s.Coverage.Format, r)
			return err
		})
	}
	return a, nil
}

// expect makes way for an output, and tells the command through variable where it goes.
func (j *run) expect(o catalog.Output, variable string, opts *command.Options) (*outputFile, error) {
	dir, name := j.scratch, variable
	if o.Format == "" || o.Format == report.ExitCode {
		return nil, nil
	} else if o.Path != "" {
		dir, name = j.runner.Root, path.Join(j.need.Suite.Cwd, o.Path)
	}
	whole, err := filepath.Abs(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	opts.Env = append(opts.Env, variable+"="+whole)
	file, err := expectFile(dir, name)
	if err == nil && o.Path == "" {
		file.shown = "$" + variable
	}
	return file, err
}

// readReport passes a run only if its exit status and its report both do.
func (j *run) readReport(a *attempt, file *outputFile, ended command.Result) *Problem {
	s := j.need.Suite
	var unread *Problem
	if file != nil {
		unread = file.read("report", func(r io.Reader) (err error) {
			if s.Benchmark != nil {
				a.samples, err = report.Samples(r)
			} else {
				a.cases, err = report.Read(s.Report.Format, r, j.output)
			}
			return err
		})
	}
	var failed Names
	ran := map[string]bool{}
	for i := range a.cases {
		c := &a.cases[i]
		if c.File = j.shorten(c.File); c.Status == report.Failed {
			failed.add(c.ID())
		} else if c.Status != report.Skipped {
			ran[c.Browser] = true
		}
	}
	if !ended.Passed() && failed.Count == 0 && s.PrintsReport() && s.Report.Format == report.GoJSON {
		_, _ = io.WriteString(j.output, ended.Tail) // the only place that has the cause
	}
	switch {
	case failed.Count > 0 && !ended.TimedOut:
		return problem(CodeFailed, "failed: %s", failed)
	case !ended.Passed() && unread != nil:
		return problem(unread.Code, "%s and %s", ended.Ending(), unread.Message)
	case unread != nil:
		return unread
	case file != nil && len(ran) == 0 && j.need.Pattern != "":
		return problem(CodeNoCases, "executed no test case that matches, and %s", ended.Ending()).hint("try another pattern")
	case file != nil && s.Benchmark == nil && len(ran) == 0 && !ended.TimedOut:
		return problem(CodeNoCases, "executed no test case, and %s", ended.Ending()).
			hint("add a test, or %s", exemption(s.Kind))
	case !ended.Passed():
		return problem(CodeFailed, "%s", ended.Ending())
	}
	for _, browser := range s.Browsers {
		if !ran[browser] {
			return problem(CodeNoCases, "executed no test case in the browser %s", browser)
		}
	}
	return nil
}
