package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/finding"
	"git-tenon/engine/text"
)

func reportReviewCommand() command {
	return command{
		name: "review report", args: "[<change>] <agent>", summary: "Record a reviewer's findings on the committed work",
		about: "A severity is critical, high, medium or low. A review with no findings is --clean.\n" +
			`Without a flag, JSON piped in is read: {"findings": [{"severity", "message", "path", "line"}]}.`,
		example: `review report security --finding "high: the token is logged"`,
		setup: func(flags *pflag.FlagSet) action {
			written := flags.StringArray("finding", nil, "a finding, as `severity:text`; give it once for each")
			file := flags.String("file", "", "read findings as JSON from this `file`, or from standard input for -")
			clean := flags.Bool("clean", false, "there are no findings")
			host := flags.String("host", "", "the agent `host` that ran the reviewer")
			return reporting(func(c *call, e *engine.Engine) (_ *engine.Reported, err error) {
				opts := engine.ReviewerOptions{Change: c.change, Agent: c.arg(0), Host: *host}
				switch given := flags.Changed("file") || len(*written) > 0; {
				case *clean && given:
					err = fault.New("usage", "--clean says that there are no findings, and some were given").WithHint("leave out --clean")
				case flags.Changed("file"):
					opts.Findings, err = c.readFindings(*file)
				case *clean || given:
				case isTerminal(c.stdin):
					err = finding.ErrEmpty()
				default:
					opts.Findings, err = finding.Read(c.stdin)
				}
				if err != nil {
					return nil, err
				}
				for _, one := range *written {
					opts.Findings = append(opts.Findings, finding.Parse(one))
				}
				return e.ReportReview(opts)
			}, showReported)
		},
	}
}

func (c *call) readFindings(name string) ([]finding.Finding, error) {
	from := c.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, fault.New("invalid-findings", "cannot read the findings: %w", err).WithHint("check the path after --file")
		}
		defer file.Close()
		from = file
	}
	return finding.Read(from)
}

func showReported(c *call, report *engine.Reported) {
	p, verdict := c.out, c.out.green("clean")
	if count := text.Count(len(report.Findings), "finding"); report.Blocks {
		verdict = p.red(count + ", blocking")
	} else if len(report.Findings) > 0 {
		verdict = p.yellow(count + ", not blocking")
	}
	p.line("Recorded the review by %s in step %s of %s: %s.", report.Agent, report.Step, p.bold(report.Change), verdict)
	p.findings(report.Findings)
	p.next(report.Next)
}

func (p *printer) findings(findings []finding.Finding) {
	rows := make([][]string, len(findings))
	for i, f := range findings {
		if f.Path != "" && f.Line > 0 {
			f.Message = fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
		} else if f.Path != "" {
			f.Message = f.Path + ": " + f.Message
		}
		rows[i] = []string{f.Severity, f.Message}
	}
	p.table("  ", rows)
}
