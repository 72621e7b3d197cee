package engine

import (
	"errors"
	"os"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/finding"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// ReviewerOptions are one reviewer's report. No findings make it a clean one.
type ReviewerOptions struct {
	Change, Agent string
	// Host is the agent host that ran the reviewer. It defaults to the one whose shell this is.
	Host     string
	Findings []finding.Finding
}

// Reported reports a reviewer's recorded findings.
type Reported struct {
	Change   string            `json:"change"`
	Step     string            `json:"step"`
	Agent    string            `json:"agent"`
	Findings []finding.Finding `json:"findings"`
	// Blocks says that the findings keep the step from being left forward.
	Blocks bool     `json:"blocks"`
	Next   []string `json:"next"`
}

// ReportReview records what a reviewer of the current step found in the committed work.
func (e *Engine) ReportReview(opts ReviewerOptions) (*Reported, error) {
	found, err := finding.Tidy(opts.Findings)
	if err != nil {
		return nil, err
	}
	s, err := e.examineActive(opts.Change)
	if err != nil {
		return nil, err
	}
	reviewer, err := s.Reviewer(s.Plan, opts.Agent)
	if err != nil {
		return nil, err
	}
	report := change.Report{Visit: s.Visit.ID, Agent: opts.Agent, Host: opts.Host, Count: len(found)}
	if report.Host == "" {
		report.Host = shellHost(reviewer)
	}
	if len(found) > 0 {
		report.Worst, report.Headline = found[0].Severity, text.Cut(strings.ToValidUTF8(found[0].Message, "?"), change.MaxHeadline)
	}
	_, err = e.decide(s, func(s *subject) error { return s.requireTurn(reviewer) }, func(tx *store.Tx, s *subject) error {
		snapshot, err := s.snapshot()
		if err != nil {
			return err
		}
		if report.Work, err = tx.Mark(snapshot); err != nil {
			return err
		}
		blob, err := e.repo.WriteBlob(change.Encode(found))
		if err != nil {
			return err
		}
		report.Findings = string(blob)
		return tx.Append(s.Change, &report)
	})
	if err != nil {
		return nil, err
	}
	return &Reported{
		Change: s.Name, Step: s.Step, Agent: opts.Agent, Findings: found,
		Blocks: reviewer.Required && objects(reviewer, report), Next: []string{s.Command("status")},
	}, nil
}

// shellHost names the agent host whose shell this is. One host can start
// another, and then the reviewer's own is meant.
func shellHost(reviewer workflow.Reviewer) (host string) {
	for _, shell := range agentShells() {
		if os.Getenv(shell.variable) != "" && (host == "" || change.HostFits(reviewer, shell.host)) {
			host = shell.host
		}
	}
	return host
}

func objects(reviewer workflow.Reviewer, report change.Report) bool {
	return change.Gravity(report.Worst) >= change.Gravity(reviewer.BlockAt)
}

// standingReport returns a reviewer's report if it is about the judged work. If
// it is about other work, stale lists the paths that differ.
func (s *subject) standingReport(agent string) (report *change.Report, stale []string, err error) {
	filed, ok := s.Visit.Skills.Reports[agent]
	if !ok {
		return nil, nil, nil
	}
	files, err := s.differences(filed.Work)
	if err != nil || len(files) > 0 {
		return nil, delta.Paths(files), err
	}
	return &filed.Report, nil, nil
}

// requireTurn refuses a reviewer that lacks something it has to read first.
func (s *subject) requireTurn(reviewer workflow.Reviewer) error {
	for _, agent := range reviewer.DependsOn {
		report, _, err := s.standingReport(agent)
		if err != nil {
			return err
		} else if report != nil {
			continue
		}
		earlier, err := s.Reviewer(s.Plan, agent)
		if err != nil {
			return err
		}
		first := s.reportCommand(earlier)
		if turn, early := errors.AsType[*fault.Error](s.requireTurn(earlier)); early {
			first = turn.Hint
		}
		return fault.New(change.CodeSkillOrder, "reviewer %s comes after %s, which has not reported on this work", reviewer.Agent, agent).
			WithHint("%s", first).WithExit(fault.Blocked)
	}
	for _, id := range reviewer.ReadsTests {
		if ran, err := s.stepTestRan(id); err != nil {
			return err
		} else if !ran {
			return fault.New(change.CodeSkillOrder, "reviewer %s reads the test %s, which has not run on this content", reviewer.Agent, id).
				WithHint("%s", s.Command("test run")).WithExit(fault.Blocked)
		}
	}
	return nil
}

// stepTestRan reports whether a test of the step has a result, good or bad, for
// the judged content. A built-in probe always has.
func (s *subject) stepTestRan(id string) (bool, error) {
	if slices.ContainsFunc(s.CurrentStep().Tests, func(test workflow.StepTest) bool { return test.ID == id && test.IsProbe() }) {
		return true, nil
	}
	run, ran := s.Tests.Steps[id]
	if !ran {
		return false, nil
	}
	content, err := s.contentID()
	return run.Content == string(content), err
}

// reviewerState is for a list, which has no place for an error. The blockers have.
func (s *subject) reviewerState(reviewer workflow.Reviewer) string {
	switch report, stale, err := s.standingReport(reviewer.Agent); {
	case err != nil || len(stale) > 0:
		return skillStale
	case report != nil && objects(reviewer, *report):
		return skillBlocking
	case report != nil:
		return skillDone
	case s.requireTurn(reviewer) != nil:
		return skillWaiting
	}
	return skillReady
}

// reviewerBlockers says which required reviewers have not cleared the content.
func (s *subject) reviewerBlockers() ([]Blocker, error) {
	var blockers []Blocker
	for _, reviewer := range s.CurrentStep().Reviewers {
		if !reviewer.Required {
			continue
		}
		report, stale, err := s.standingReport(reviewer.Agent)
		switch {
		case err != nil:
			return nil, err
		case report == nil:
			blockers = append(blockers, *s.unreviewed(reviewer, stale))
		case objects(reviewer, *report):
			blockers = append(blockers, *s.objection(reviewer, report))
		}
	}
	return blockers, nil
}

func (s *subject) unreviewed(reviewer workflow.Reviewer, stale []string) *Blocker {
	blocker := guard.Block("reviewer", "reviewer %s has not reported", reviewer.Agent)
	if len(stale) > 0 {
		blocker = guard.Block("reviewer", "the report by reviewer %s is stale: %s changed since", reviewer.Agent, text.Paths(stale))
	}
	if turn, early := errors.AsType[*fault.Error](s.requireTurn(reviewer)); early && turn.Code == change.CodeSkillOrder {
		blocker.Message += "; " + strings.Replace(turn.Message, "reviewer "+reviewer.Agent, "it", 1)
		return blocker.WithCommand(turn.Hint)
	}
	return blocker.WithCommand(s.reportCommand(reviewer)).
		WithHint(`have it review the work, then record that, with --finding "<severity>: <text>" in place of --clean for each finding: %s`, s.reportCommand(reviewer))
}

func (s *subject) objection(reviewer workflow.Reviewer, report *change.Report) *Blocker {
	blocker := guard.Block("reviewer", "reviewer %s blocks at %s, and has %s; the gravest is %s: %s",
		reviewer.Agent, reviewer.BlockAt, text.Count(report.Count, "finding"), report.Worst, report.Headline)
	step := s.CurrentStep()
	if i := slices.IndexFunc(step.Transitions, func(edge workflow.Transition) bool { return s.Plan.IsReturn(step, edge) }); i >= 0 {
		return blocker.WithHint("mend that and have it review again (%s), or send the work back: %s", s.reportCommand(reviewer), s.exitCommand(step.Transitions[i]))
	}
	return blocker.WithHint("mend that, commit, and have it review again: %s", s.reportCommand(reviewer))
}

func (s *subject) reportCommand(reviewer workflow.Reviewer) string {
	command := s.Command("review report", reviewer.Agent) + " --clean"
	if change.HostFits(reviewer, "") {
		return command
	}
	return command + " --host " + text.Shell(reviewer.Host)
}
