package main

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/journal"
	"git-tenon/engine/text"
)

func reportCommand() command {
	return command{
		name: "report", args: "[<change>]", summary: "Show time per step, gates, rework and time to resolution",
		about:   "Without a name it covers every Change, active or ended. --incident is about one bug:\nthe one named, or this branch's.",
		example: "report --workflow development",
		setup: func(flags *pflag.FlagSet) action {
			workflow := flags.String("workflow", "", "only the Changes of this `workflow`")
			asCSV := flags.Bool("csv", false, "print CSV, a row for each step of each Change")
			incident := flags.Bool("incident", false, "give a bug's timeline, root cause and updates, for its post-mortem")
			figures := func(c *call, e *engine.Engine) (*journal.Report, error) {
				return e.Report(engine.ReportOptions{Change: c.change, Workflow: *workflow, Progress: c.msg.reportProgress})
			}
			return func(c *call) error {
				switch {
				case *asCSV && (c.json || *incident), *incident && *workflow != "":
					return fault.New("usage", "--csv goes with neither --json nor --incident, and --incident not with --workflow").WithHint("git tenon help report")
				case *incident:
					return reporting(func(c *call, e *engine.Engine) (*engine.JournalView, error) { return e.Incident(c.change) }, showJournal)(c)
				case *asCSV:
					return reporting(figures, showReportCSV)(c)
				}
				return reporting(figures, showReport)(c)
			}
		},
	}
}

// reportProgress keeps one line up to date, and clears it at the end.
func (p *printer) reportProgress(done, total int) {
	if p.terminal && done < total {
		fmt.Fprintf(p, "\rReading Changes: %d of %d", done, total)
	} else if p.terminal {
		fmt.Fprintf(p, "\r%40s\r", "")
	}
}

func showReport(c *call, report *journal.Report) {
	p := c.out
	c.msg.leftOut(report.Unreadable)
	if len(report.Changes) == 0 {
		p.line("There are no Changes to report on. Start one with git tenon init <change>.")
		return
	}
	p.line("%s: %d active, %d ended", p.bold(text.Count(len(report.Changes), "Change")), report.Active, report.Ended)
	p.line("Gates: %d passed, %d failed. Rework rounds: %d.", report.GatesPassed, report.GatesFailed, report.ReworkRounds)
	if report.MeanResolution != nil {
		p.line("Mean time to resolution: %s, over %s.", journal.Duration(*report.MeanResolution), text.Count(report.Resolved, "bug"))
	}
	const barWidth = 20
	longest := int64(1)
	for _, step := range report.Steps {
		longest = max(longest, step.MeanSeconds)
	}
	rows := [][]string{{"WORKFLOW", "STEP", "VISITS", "PASSED", "FAILED", "REWORK", "TOTAL", "MEAN"}}
	for _, s := range report.Steps {
		rows = append(rows, []string{
			planName(s.Workflow, &s.Track), s.Step, strconv.Itoa(s.Visits), strconv.Itoa(s.GatesPassed), strconv.Itoa(s.GatesFailed), strconv.Itoa(s.ReworkRounds),
			journal.Duration(s.Seconds), journal.Duration(s.MeanSeconds), strings.Repeat("█", int((s.MeanSeconds*barWidth+longest-1)/longest)),
		})
	}
	p.line("")
	p.table("", rows)
}

func (p *printer) leftOut(unreadable []string) {
	if len(unreadable) > 0 {
		p.notices("left out as unreadable: " + text.List(unreadable, 5) + "; git tenon fsck says why")
	}
}

func showReportCSV(c *call, report *journal.Report) {
	c.msg.leftOut(report.Unreadable)
	rows := [][]string{strings.Fields("change title workflow track state severity step visits seconds gates_passed gates_failed rework_rounds time_to_resolution_seconds")}
	for _, change := range report.Changes {
		resolution := ""
		if change.Resolution != nil {
			resolution = fmt.Sprint(*change.Resolution)
		}
		for _, s := range change.Steps {
			rows = append(rows, []string{
				csvText(change.Change), csvText(change.Title), csvText(s.Workflow), csvText(s.Track), csvText(string(change.State)), csvText(change.Severity), csvText(s.Step),
				fmt.Sprint(s.Visits), fmt.Sprint(s.Seconds), fmt.Sprint(s.GatesPassed), fmt.Sprint(s.GatesFailed), fmt.Sprint(s.ReworkRounds), resolution,
			})
		}
	}
	_ = csv.NewWriter(c.out).WriteAll(rows) // see printer.flush
}

// csvText keeps a spreadsheet from taking a cell for a formula.
func csvText(s string) string {
	s = text.Line(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
