package engine

import (
	"errors"
	"os"
	"slices"
	"strings"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/guard"
	"git-tenon/engine/store"
	"git-tenon/engine/suite"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// testStanding is how the step's tests stand on the judged content, by the record alone.
type testStanding struct {
	// plan is nil where the catalog was not read, or where noCatalog says why it cannot be.
	plan      *suite.Plan
	noCatalog *Blocker
	level     suite.Verdict
	own       []StepTestStatus
}

// testBlockers says what the step's test level and its own tests still need. It
// starts nothing.
func (s *subject) testBlockers() ([]Blocker, error) {
	t, err := s.judgeTests(false)
	if err != nil {
		return nil, err
	}
	return s.blockersOf(t)
}

// judgeTests spares itself what cannot block the step, unless all is set.
func (s *subject) judgeTests(all bool) (t *testStanding, err error) {
	t = &testStanding{}
	if t.own, err = s.judgeStepTests(all); err != nil || s.CurrentStep().Test == "" && !all {
		return t, err
	}
	files, err := s.differences(s.Inherited)
	if err != nil {
		return nil, err
	}
	t.plan, err = suite.NewPlan(s.CurrentStep().Test, s.testWork(files))
	if _, invalid := errors.AsType[*yamlfile.Error](err); invalid {
		t.noCatalog = guard.Block(codeCatalogInvalid, "the test catalog is invalid\n%s", err).WithHint("correct it and commit it")
		return t, nil
	} else if fault.Is(err, catalog.CodeMissing) {
		t.noCatalog = s.missingCatalog(err)
		return t, nil
	} else if err != nil {
		return nil, err
	}
	content, err := s.contentID()
	if err != nil {
		return nil, err
	}
	results, err := store.TestResults[suite.Result](s.e.store, s.Tests.Suites, content)
	t.level = t.plan.Judge(results)
	return t, err
}

const codeCatalogInvalid = "test-catalog-invalid"

func (s *subject) missingCatalog(cause error) *Blocker {
	blocker := guard.Block(catalog.CodeMissing, "%s", cause)
	if slices.ContainsFunc(allGuards(s.CurrentStep()), func(spec guard.Spec) bool { return spec.Type == "build-head-unchanged" }) {
		return blocker.WithHint("the build is frozen and takes no new file: send the Change back, as %s shows, then run git tenon test init", s.Command("status"))
	}
	blocker.WithCommand("git tenon test init")
	if s.isCheckedOut() {
		if name := catalog.Find(os.DirFS(s.e.repo.WorkTree)); name != "" {
			blocker.WithCommand(s.e.commitCommand(name, commitCatalog))
		}
	}
	return blocker
}

func (s *subject) isCheckedOut() bool { return s.e.repo.WorkTree != "" && s.branch == s.e.repo.Branch }

func (s *subject) blockersOf(t *testStanding) ([]Blocker, error) {
	var blockers []Blocker
	var commands, optional []command.Command
	switch {
	case s.CurrentStep().Test == "":
	case t.noCatalog != nil:
		blockers = append(blockers, *t.noCatalog)
	default:
		blockers, commands = s.asBlockers(t.level.Problems), t.plan.Commands(t.level.Pending)
	}
	for _, test := range t.own {
		if test.Required {
			blockers = append(blockers, s.asBlockers(test.Problems)...)
		}
		if test.Required && test.pending() {
			commands = append(commands, test.definition.Command())
		} else if test.pending() {
			optional = append(optional, test.definition.Command())
		}
	}
	if len(commands) > 0 { // test run would start the optional ones too
		commands = append(commands, optional...)
	}
	gated, err := s.gatedTests(commands)
	return append(gated, blockers...), err
}

func (s *subject) asBlockers(problems []suite.Problem) []Blocker {
	blockers := make([]Blocker, len(problems))
	for i, p := range problems {
		blockers[i] = Blocker{Code: p.Code, Message: p.Message, Hint: strings.ReplaceAll(p.Hint, suite.RunCommand, s.Command("test run"))}
		if p.Code == suite.CodeNotRun {
			blockers[i].WithCommand(s.Command("test run"))
		}
	}
	return blockers
}

// gatedTests says which of the commands that are still to run the gate would stop.
// trust lists the checked-out branch's commands; another's reach it once test run
// has held them.
func (s *subject) gatedTests(commands []command.Command) (blockers []Blocker, err error) {
	if len(commands) == 0 || !s.isCheckedOut() {
		return nil, nil
	}
	gate, err := s.commandGate()
	if _, invalid := errors.AsType[*yamlfile.Error](err); invalid {
		return []Blocker{*guard.Block("invalid-file", "no test can run while the command rules are invalid\n%s", err).WithHint("correct them")}, nil
	} else if err != nil {
		return nil, err
	}
	var untrusted []string
	for _, c := range commands {
		script := "`" + text.Cut(strings.TrimSpace(c.Script), 80) + "`"
		switch verdict, err := gate.Judge(c); {
		case err != nil:
			return nil, err
		case verdict.Decision == command.Deny:
			blockers = append(blockers, *guard.Block(command.CodeDenied, "%s", verdict.Reason).WithHint("change the command, or the rule"))
		case verdict.Decision == command.Ask && !slices.Contains(untrusted, script):
			untrusted = append(untrusted, script)
		}
	}
	if len(untrusted) > 0 {
		held := guard.Block(command.CodeHeld, "the tests would run what nobody has trusted in this clone: %s", text.Line(text.List(untrusted, 3)))
		blockers = append(blockers, *held.WithCommand("git tenon trust"))
	}
	return blockers, nil
}
