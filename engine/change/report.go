package change

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// FindingSeverities lists how grave a finding can be, the mildest first.
func FindingSeverities() []string { return []string{"low", "medium", "high", "critical"} }

// Gravity ranks a severity. It is negative for anything else.
func Gravity(severity string) int { return slices.Index(FindingSeverities(), severity) }

// MaxHeadline is how many characters of a report's gravest finding the state keeps.
const MaxHeadline = 200

// Report is what a reviewer found in the work of one visit.
type Report struct {
	Visit string `json:"visit"`
	Agent string `json:"agent"`
	Host  string `json:"host,omitempty"`
	Work  Mark   `json:"work"`
	// Findings names the blob that lists them, and Count says how many it has.
	Findings string `json:"findings"`
	Count    int    `json:"count,omitempty"`
	// Worst and Headline are the severity and the first words of the gravest.
	Worst    string `json:"worst,omitempty"`
	Headline string `json:"headline,omitempty"`
}

// FiledReport is a [Report] as the state keeps it.
type FiledReport struct {
	Stamp
	Report
}

// Type implements [Payload].
func (*Report) Type() string { return "review-report" }

// Summary implements [Payload].
func (p *Report) Summary() string {
	return fmt.Sprintf("Report the review by %s (%s)", p.Agent, text.Count(p.Count, "finding"))
}

// Attachments implements [Attacher].
func (p *Report) Attachments() map[string]string {
	return map[string]string{SeenPath: p.Work.Snapshot, "reviewers/" + url.QueryEscape(p.Agent) + ".json": p.Findings}
}

func (p *Report) apply(f fold) error {
	reviewer, unknown := f.Reviewer(f.plan, p.Agent)
	if err := cmp.Or(f.RequireVisit(p.Visit), unknown, requireBlob(p.Findings), requireBlob(p.Work.Snapshot)); err != nil {
		return err
	}
	if p.Count < 0 || (p.Count > 0) != (Gravity(p.Worst) >= 0) || text.Cut(p.Headline, MaxHeadline) != p.Headline || len(p.Host) > MaxName {
		return fault.New("invalid-event", "the report by %s is malformed", p.Agent)
	}
	if !HostFits(reviewer, p.Host) {
		return fault.New("wrong-host", "reviewer %s must run on the agent host %s, and this report is from %s", p.Agent, reviewer.Host, cmp.Or(p.Host, "no known host")).
			WithHint("run it there, and report with --host %s", text.Shell(reviewer.Host)).WithExit(fault.Blocked)
	}
	f.Seen = p.Work
	put(&f.Visit.Skills.Reports, p.Agent, FiledReport{Stamp: f.event.Stamp, Report: *p})
	return nil
}

// HostFits reports whether a reviewer may run on host.
func HostFits(reviewer workflow.Reviewer, host string) bool {
	name := func(host string) string { return strings.Replace(strings.ToLower(host), "claude-code", "claude", 1) }
	return slices.Contains([]string{"", "any", name(host)}, name(reviewer.Host))
}

// Reviewer returns a reviewer of the current step.
func (s *State) Reviewer(plan *workflow.Plan, agent string) (workflow.Reviewer, error) {
	var agents []string
	for _, reviewer := range plan.Step(s.Step).Reviewers {
		if reviewer.Agent == agent {
			return reviewer, nil
		}
		agents = append(agents, reviewer.Agent)
	}
	hint := "it has none; see what it does need: git tenon status " + text.Shell(s.Name)
	if len(agents) > 0 {
		hint = text.Choices(agent, agents)
	}
	return workflow.Reviewer{}, fault.New("unknown-reviewer", "step %s has no reviewer %q", s.Step, text.Cut(agent, 80)).WithHint("%s", hint)
}
