package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/text"
)

type baseline struct {
	Metrics map[string]baselineMetric `json:"metrics"`
}

type baselineMetric struct {
	Median *float64 `json:"median"`
}

func baselinePath(r *Result) string {
	return ".tenon/tests/baselines/" + r.Suite + "/" + r.Profile + ".json"
}

// Baseline returns the file that makes this run the one to compare with.
func (r Result) Baseline() (path string, data []byte, err error) {
	if r.Failure != nil {
		return "", nil, fault.New(r.Failure.Code, "suite %s %s, so no baseline is written", r.Suite, r.Failure.Message).
			WithHint("mend the cause, then: git tenon test baseline --suite %s", r.Suite).WithExit(fault.Blocked)
	}
	b := baseline{Metrics: map[string]baselineMetric{}}
	for name, value := range r.Medians {
		b.Metrics[name] = baselineMetric{&value}
	}
	data, err = json.MarshalIndent(b, "", "  ")
	return baselinePath(&r), append(data, '\n'), err
}

func (p *Plan) judgeBenchmark(s *catalog.Suite, r *Result) (problems []Problem) {
	if s.Benchmark == nil {
		return nil
	}
	record := "git tenon test baseline --suite " + s.ID
	var base baseline
	data, err := fs.ReadFile(p.work.Content, baselinePath(r))
	if err == nil {
		if err = json.Unmarshal(bytes.TrimPrefix(data, []byte(text.BOM)), &base); err == nil && len(base.Metrics) == 0 {
			err = errors.New("it has no metrics")
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []Problem{*problem(CodeBaseline, "cannot read its baseline %s: %v", baselinePath(r), err).hint("%s", record)}
	}
	var lacking []string
	for _, m := range s.Benchmark.Metrics {
		for _, excess := range Exceeded([]Bound{{m.Name, m.Min, m.Max}}, r.Medians) {
			problems = append(problems, *problem(CodeMetric, "is out of bounds: %s", excess))
		}
		before := base.Metrics[m.Name].Median
		if before == nil {
			lacking = append(lacking, m.Name)
		} else if loss := regression(*before, r.Medians[m.Name], m.Better); m.MaxRegressionPct != nil && loss > *m.MaxRegressionPct {
			problems = append(problems, *problem(CodeMetric, "regressed: %s went from %v to %s, %.1f%% worse, and the limit is %v%%",
				m.Name, *before, strings.TrimSpace(fmt.Sprint(r.Medians[m.Name], " ", m.Unit)), loss, *m.MaxRegressionPct))
		}
	}
	if p.level.RequireBaseline && len(lacking) > 0 {
		problems = append(problems, *problem(CodeBaseline, "has no baseline for %s in %s", text.List(lacking, 5), baselinePath(r)).hint("%s", record))
	}
	return problems
}

// regression is how many percent worse now is than before.
func regression(before, now float64, better string) float64 {
	loss := now - before
	if better == "higher" {
		loss = -loss
	}
	if loss <= 0 {
		return 0
	}
	// Rounded, so that 1.0 to 1.1 is 10% and not a hair more.
	return math.Round(1e8*loss/math.Abs(before)) / 1e6
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[len(sorted)/2]/2 + sorted[(len(sorted)-1)/2]/2
}

// profile names this kind of machine. Variables enter only as a digest, since the
// name is published.
func profile(c *catalog.Catalog) string {
	var traits []string
	for _, name := range slices.Sorted(slices.Values(c.ProfilesEnv)) {
		traits = append(traits, name+"="+os.Getenv(name))
	}
	if c.Profile != "coarse" {
		info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
		_, model, _ := strings.Cut(string(info), "model name")
		model, _, _ = strings.Cut(model, "\n")
		traits = append(traits, model)
	}
	name := fmt.Sprintf("%s-%s-%dc", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if len(traits) > 0 {
		name += "-" + digest(traits)[:8]
	}
	return name
}
