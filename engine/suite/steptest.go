package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-tenon/engine/command"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/suite/report"
	"git-tenon/engine/text"
)

// Bound is the range in which a metric passes.
type Bound struct {
	Name string   `json:"name"`
	Min  *float64 `json:"min,omitempty"`
	Max  *float64 `json:"max,omitempty"`
}

// Excess is a metric that is outside its bound, or missing, with a nil Value.
type Excess struct {
	Bound
	Value *float64 `json:"value"`
}

func (e Excess) String() string {
	show := func(v *float64) string { return strconv.FormatFloat(*v, 'f', -1, 64) }
	switch name := text.Line(e.Name); {
	case e.Value == nil:
		return "the metric " + name + " is missing"
	case e.Min != nil && *e.Value < *e.Min:
		return fmt.Sprintf("%s is %s, below the minimum of %s", name, show(e.Value), show(e.Min))
	default:
		return fmt.Sprintf("%s is %s, above the maximum of %s", name, show(e.Value), show(e.Max))
	}
}

// Exceeded lists the bounds that the metrics do not keep.
func Exceeded(bounds []Bound, metrics map[string]float64) (excesses []Excess) {
	for _, b := range bounds {
		if value, ok := metrics[b.Name]; !ok {
			excesses = append(excesses, Excess{Bound: b})
		} else if b.Min != nil && value < *b.Min || b.Max != nil && value > *b.Max {
			excesses = append(excesses, Excess{b, &value})
		}
	}
	return excesses
}

// StepTest is a command that a step declares for itself.
type StepTest struct {
	ID       string `json:"id"`
	Script   string `json:"script"`
	Cwd      string `json:"cwd,omitempty"`
	TimeoutS int    `json:"timeout_s,omitempty"`
	// MetricsPath is relative to Cwd.
	MetricsPath string  `json:"metrics_path,omitempty"`
	ExitCode    int     `json:"exit_code,omitempty"`
	Bounds      []Bound `json:"bounds,omitempty"`
}

// StepResult is what a run of a StepTest showed. It is stored as a [Result] is.
type StepResult struct {
	Test    string   `json:"test"`
	Digest  string   `json:"digest"`
	Failure *Problem `json:"failure,omitempty"`
	// Metrics holds those that have a bound.
	Metrics map[string]float64 `json:"metrics,omitempty"`
}

// Command is what the gate is asked about.
func (t StepTest) Command() command.Command {
	return command.Command{Script: t.Script, Dir: catalog.Dir(t.Cwd), Source: "step test " + t.ID}
}

// Judge holds the test against the StepResults of the judged content, oldest first,
// and gives the metrics of the one that counts.
func (t StepTest) Judge(results []StepResult) (metrics map[string]float64, problems []Problem) {
	metrics = map[string]float64{}
	found := []*Problem{problem(CodeNotRun, "has not run on this content")}
	for _, r := range results {
		if r.Digest != digest(t) {
			continue
		}
		maps.Copy(metrics, r.Metrics)
		if found = []*Problem{r.Failure}; r.Failure == nil {
			found = nil
			for _, excess := range Exceeded(t.Bounds, r.Metrics) {
				found = append(found, problem(CodeMetric, "is out of bounds: %s", excess))
			}
		}
	}
	for _, p := range found {
		problems = append(problems, Problem{p.Code, text.Line("test " + t.ID + " " + p.Message), hintFor(p.Code)})
	}
	return metrics, problems
}

// RunStep runs a step's test. As with [Runner.Run], failing is a result.
func (r *Runner) RunStep(ctx context.Context, t StepTest) (StepResult, error) {
	err := r.admit(ctx, t.Command())
	if err != nil {
		return StepResult{}, err
	}
	var file *outputFile
	if t.MetricsPath != "" && len(t.Bounds) > 0 {
		if file, err = expectFile(r.Root, path.Join(t.Cwd, t.MetricsPath)); err != nil {
			return StepResult{}, err
		}
	}
	ended, err := r.permits[t.Command().ID()].Run(ctx, r.options(r.output(), time.Duration(t.TimeoutS)*time.Second))
	result := StepResult{Test: t.ID, Digest: digest(t), Metrics: map[string]float64{}}
	read := func(source io.Reader) error {
		samples, err := report.Samples(source)
		for _, b := range t.Bounds {
			if values := samples[b.Name]; len(values) > 0 {
				result.Metrics[b.Name] = median(values)
			}
		}
		return err
	}
	switch {
	case ended.ExitCode != t.ExitCode:
		result.Failure = problem(CodeFailed, "%s, and passes with status %d", ended.Ending(), t.ExitCode)
	case file != nil:
		result.Failure = file.read("metrics file", read)
	case len(t.Bounds) > 0 && read(strings.NewReader(lastObject(ended.Tail))) != nil:
		result.Failure = problem(CodeMetric, "printed no metrics: its last line must be a JSON object with %s", t.Bounds[0].Name)
	}
	return result, errors.Join(err, file.close())
}

// lastObject passes over other lines, since warnings on stderr arrive in the same stream.
func lastObject(output string) string {
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "{") {
			return line
		}
	}
	return ""
}
